"""What is kept of one fit. Each factor is described by the chains of its main mode."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._summaries.chains import indicator_probability, proportion_mcse

DELTAS = (0.01, 0.05, 0.1, 0.2, 0.3, 0.5)
DIRECTIONS = ("up", "down", "mixed")


@dataclass(frozen=True, eq=False)
class Loadings:
    """Arrays are (features, factors)."""

    delta: float
    mean: Floats
    sd: Floats
    lower: Floats
    upper: Floats
    p_positive: Floats
    p_negative: Floats
    """Less than 1 - `p_positive` where a hard constraint can hold the loading at zero."""
    p_relevant: Floats
    """P(|loading| > delta)"""
    percent_beyond: Ints
    """(DELTAS, features, factors) the same at other thresholds, in whole percent."""
    rhat: Floats
    ess: Floats

    @property
    def mcse(self) -> Floats:
        """Monte Carlo error of `mean`."""
        return self.sd / np.sqrt(np.fmax(self.ess, 1))

    def probability_mcse(self, probability: Floats) -> Floats:
        """Monte Carlo error of `p_positive`, `p_relevant` or `beyond(...)`."""
        return proportion_mcse(probability, self.ess)

    def sign_probability(self, rows: list[int], factor: int, signs: Ints) -> float:
        """That all these loadings have these signs. Given the scores, they are near independent."""
        chances = np.where(signs > 0, self.p_positive[rows, factor], self.p_negative[rows, factor])
        return float(chances.prod())

    def beyond(self, delta: float) -> Floats:
        """P(|loading| > delta): counted from the draws at `self.delta` and at `DELTAS`.

        Elsewhere it is a normal approximation, held between the counts on either side.
        """
        counted = dict(zip(DELTAS, self.percent_beyond / np.float32(100), strict=True))
        counted[self.delta] = self.p_relevant
        if delta in counted:
            return counted[delta]
        below, above = [d for d in counted if d < delta], [d for d in counted if d > delta]
        return np.clip(
            normal_beyond(self.mean, self.sd, delta),
            counted[min(above)] if above else 0,
            counted[max(below)] if below else 1,
        )


def normal_beyond(mean: Floats, sd: Floats, delta: float) -> Floats:
    """P(|x| > delta) for a normal x."""
    sd = np.maximum(sd, 1e-12)
    return ndtr((mean - delta) / sd) + ndtr((-mean - delta) / sd)


@dataclass(frozen=True, eq=False)
class Pathways:
    """Arrays are (pathways, factors).

    A pair is *followed* draw by draw if its probability is at least 0.05 here or in the reference.
    """

    probability: Floats
    mcse: Floats
    bayes_factor: Floats
    """Finite, but NaN where the prior fixes the indicator."""
    prior: Floats
    chain_gap: Floats
    """The largest difference in `probability` between any two chains."""
    rhat: Floats
    """Of the indicator over all chains; NaN unless followed."""
    ess: Floats
    view: Ints
    """The view that supplies most evidence; for a pair followed in the reference, the same view."""
    direction: Ints
    """Position in `DIRECTIONS` of the way the members move in that view."""
    p_direction: Floats
    """(DIRECTIONS, pathways, factors); NaN unless followed."""
    direction_mcse: Floats
    """Monte Carlo error of the probability of `direction`; NaN unless followed."""


@dataclass(frozen=True)
class PathwayGroup:
    """A credible set: overlapping pathways of which at least one is active on the factor."""

    factor: int
    members: tuple[int, ...]
    """The lead pathway comes first. A pathway that is certain enough alone is a group of one."""
    probability: float
    mcse: float


@dataclass(frozen=True, eq=False)
class Interval:
    """Posterior mean with its Monte Carlo error, and the central 95% interval."""

    mean: Floats
    mcse: Floats
    lower: Floats
    upper: Floats


@dataclass(frozen=True, eq=False)
class Factors:
    """Arrays are (factors,). The first four are those of `Convergence`."""

    converged: Bools
    rhat: Floats
    ess: Floats
    pathway_gap: Floats
    alive: Bools
    """False if it has no clear loading and explains under 1% of every view."""
    raw_score_sd: Floats
    """Far from 1 when the prior's scale conflicts with the data."""
    size: Floats
    """Length of the posterior mean loadings."""
    size_mcse: Floats
    donor_share: Floats
    mode_confirmed: Bools
    """`Fit.mode_confirmed`, the same for every factor."""


@dataclass(frozen=True, eq=False)
class Summary:
    """Everything that is stored for every setting, and that can be read back without draws."""

    loadings: Loadings
    pathways: Pathways
    groups: tuple[PathwayGroup, ...]
    factors: Factors
    variance: Interval
    """(views, factors) shares of variance explained."""
    score_mean: Floats
    """(samples, factors)"""
    score_sd: Floats
    mode: Ints
    """(chains, factors); 0 is the main mode."""
    active: Bools
    """(chain, draw, pathways, factors)"""

    def group_probability(self, members: tuple[int, ...], factor: int) -> tuple[float, float]:
        """P(at least one of these pathways is active on the factor), and its Monte Carlo error."""
        return group_probability(self.active, self.mode, self.pathways, members, factor)


def group_probability(
    active: Bools, mode: Ints, pathways: Pathways, members: tuple[int, ...], factor: int
) -> tuple[float, float]:
    """Counted from joint draws, and never below the better estimate for a single member."""
    best = max(members, key=lambda member: pathways.probability[member, factor])
    alone = float(pathways.probability[best, factor]), float(pathways.mcse[best, factor])
    if len(members) == 1:
        return alone
    any_active = active[..., factor][..., list(members)].any(-1)[mode[:, factor] == 0]
    counted, mcse = indicator_probability(any_active)
    return max((float(counted), float(mcse)), alone)
