"""Pathway probabilities under another enrichment or inclusion, from the reference's own draws."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, log_expit, logit, softmax, xlog1py, xlogy

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._model.prior_arrays import PriorArrays, log_odds_of_any
from omicsprior._model.tails import Tails
from omicsprior._posterior.draws import Draws
from omicsprior._summaries.chains import mean_mcse, pooled

MAX_PARETO_K = 0.7
MIN_WEIGHTED_DRAWS = 50
MAX_MCSE = 0.03
_FLAT = 1e-3
"""Log weights that span less than this have no tail to fit."""


@dataclass(frozen=True)
class Estimate:
    probability: float
    mcse: float
    pareto_k: float
    reliable: bool


def can_reweight(prior: PriorArrays, draws: Draws) -> bool:
    """The prior density must follow from the draws, which do not record uncertain memberships."""
    enough = draws.active.shape[0] * draws.active.shape[1] >= 2 * MIN_WEIGHTED_DRAWS
    return bool(enough and np.all(prior.chance == 1) and np.all(prior.base > 0))


@dataclass(frozen=True, eq=False)
class PriorDensity:
    """The prior of each draw's loadings and indicators, up to what all settings share."""

    prior: PriorArrays
    draws: Draws
    feature_view: Ints

    @cached_property
    def active(self) -> Bools:
        return np.concatenate(self.draws.active)

    @cached_property
    def log_density(self) -> Floats:
        """(draws,) chains pooled."""
        members = np.unique(self.prior.feature)
        active, chance = self.active, self.prior.inclusion
        total = np.zeros(len(active))
        for k in range(chance.shape[1]):
            on = active[:, :, k]
            total += self._log_loadings(members, k, on)
            total += (xlogy(on, chance[:, k]) + xlog1py(~on, -chance[:, k])).sum(1)
        return total

    def log_odds(self, g: int, k: int) -> Floats:
        """(draws,) of one indicator, given the loadings, the scales and the other indicators."""
        members = self.prior.feature[self.prior.pathway == g]
        on, sides = self.active[:, :, k].copy(), []
        for state in (True, False):
            on[:, g] = state
            sides.append(self._log_loadings(members, k, on))
        return logit(self.prior.inclusion[g, k]) + sides[0] - sides[1]

    def _log_loadings(self, features: Ints, k: int, on: Bools) -> Floats:
        draws, prior = self.draws, self.prior
        loadings = pooled(draws.loadings)[:, features, k].astype(float)
        scale, df, odds = (
            pooled(values)[:, self.feature_view[features], k]
            for values in (draws.scale, draws.df, draws.standout_odds)
        )
        square = (loadings / scale) ** 2 / prior.level[features]
        boost = prior.boost(on.T.astype(float))[features].T
        return Tails(df, odds, prior.spike_variance).log_density(square, boost, boost).sum(1)


def reweighted(old: PriorDensity, new: PriorDensity, members: tuple[int, ...], k: int) -> Estimate:
    """P(at least one of `members` is active on factor k) under the new prior.

    The lead pathway's indicator is summed out of the weights, so the answer can move even where
    that pathway is active in every draw.
    """
    active = old.active[:, list(members), k]
    before, after = old.log_odds(members[0], k), new.log_odds(members[0], k)
    state = np.where(active[:, 0], 1, -1)
    log_ratio = new.log_density - old.log_density
    log_ratio += log_expit(state * before) - log_expit(state * after)
    weights, pareto_k = importance_weights(log_ratio, _odds_step(old.prior, new.prior))
    values = np.where(active[:, 1:].any(1), 1, expit(after))
    probability = float(weights @ values)
    influence = len(weights) * weights * (values - probability)
    mcse = float(mean_mcse(influence.reshape(old.draws.active.shape[:2])))
    reliable = (
        pareto_k < min(MAX_PARETO_K, 1 - 1 / np.log10(len(weights)))
        and 1 / (weights @ weights) >= MIN_WEIGHTED_DRAWS
        and mcse <= MAX_MCSE
        # Where a prior alone makes the claim probable, only a refit shows what the data add.
        and all(log_odds_of_any(side.prior.inclusion[list(members), k]) <= 0 for side in (old, new))
    )
    return Estimate(probability, mcse, pareto_k, bool(reliable))


def importance_weights(log_ratio: Floats, step: float = 0) -> tuple[Floats, float]:
    """Weights that sum to 1, Pareto-smoothed where they are continuous, and their Pareto k.

    A change of inclusion puts the log weights on a lattice, one `step` for each active pathway.
    Ties ruin the Pareto fit, so k comes from continuous weights with the same tail.
    """
    from arviz_stats.base import array_stats

    spread = _off_lattice(log_ratio, step) if step else log_ratio
    tail = np.sort(spread)[-int(min(len(spread) / 5, 3 * np.sqrt(len(spread)))) :]
    if np.ptp(tail) < _FLAT:
        return softmax(log_ratio), 0.0
    # ArviZ takes log likelihoods, and negates them to get the weights.
    with np.errstate(all="ignore"):
        smoothed, pareto_k = array_stats.psislw(-spread)
    return softmax(log_ratio if step else smoothed), float(np.nan_to_num(pareto_k, nan=np.inf))


def _off_lattice(values: Floats, step: float) -> Floats:
    """Quantiles of the distribution whose log survival is linear between the lattice points."""
    levels, counts = np.unique(np.round((values - values.max()) / step), return_counts=True)
    at_least = np.append(np.cumsum(counts[::-1])[::-1], 0.5)
    ranks = np.arange(1, len(values) + 1)
    return step * np.interp(-np.log(ranks), -np.log(at_least), np.append(levels, 1))


def _odds_step(old: PriorArrays, new: PriorArrays) -> float:
    changed = old.inclusion != new.inclusion
    return float(abs(logit(new.inclusion[changed]) - logit(old.inclusion[changed])).max(initial=0))
