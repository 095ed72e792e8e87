"""Whether each factor has converged, and which chains found the same factor."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._posterior.convergence import rhat_and_ess
from omicsprior._posterior.draws import Draws
from omicsprior._posterior.fit import Convergence
from omicsprior._posterior.matching import cosines

MAX_RHAT = 1.05
MIN_ESS = 100
MAX_PATHWAY_GAP = 0.3
_SHARE = 0.99
_RIVAL_COSINE = 0.95
_BARELY_CLAIMED = (0.9, 0.96)  # up to two standard errors above the threshold, at the least ESS


type Diagnostics = tuple[Floats, Floats]
"""R-hat and bulk ESS, each (quantities, factors)."""


def judge(
    draws: Draws, view_slices: Sequence[slice], scores: Diagnostics | None = None
) -> Convergence:
    """A factor has converged when 99% of its scores, and of its loadings in each view, meet the
    limits on R-hat and ESS, and the chains agree on its pathway probabilities."""
    loading_rhat, loading_ess = rhat_and_ess(draws.loadings)
    by_view = [(loading_rhat[view], loading_ess[view]) for view in view_slices]
    groups = [scores or rhat_and_ess(draws.scores), *by_view]
    passed, ess = within_limits(groups)
    rhat = _worst([rhat for rhat, _ in groups])
    gap = np.ptp(expit(draws.log_odds).mean(axis=1), axis=0).max(axis=0, initial=0)
    converged = passed & (gap <= MAX_PATHWAY_GAP)
    return Convergence(
        converged, rhat, ess, gap, loading_rhat, loading_ess, _modes(draws, converged)
    )


def likely_pathways_have_mixed(active: Bools) -> bool:
    """Whether every indicator that a claim could rest on meets the limits itself.

    A short run can miss the long spells in which a slow indicator is off, and then overrates both
    its probability and its ESS. So one that only just makes a claim needs twice the ESS.
    """
    likely = active[:, :, active.mean(axis=(0, 1)) > 0.5]
    rhat, ess = rhat_and_ess(likely.astype(np.float32))
    needed = MIN_ESS * (1 + (np.digitize(likely.mean(axis=(0, 1)), _BARELY_CLAIMED) == 1))
    return bool(((rhat <= MAX_RHAT) & (ess >= needed)).all())


def within_limits(groups: Sequence[Diagnostics]) -> tuple[Bools, Floats]:
    """For each factor, whether 99% of every group meets both limits; and the ESS that 99% reach."""
    shares = [((rhat <= MAX_RHAT) & (ess >= MIN_ESS)).mean(axis=0) for rhat, ess in groups]
    passed: Bools = np.min(shares, axis=0) >= _SHARE
    return passed, -_worst([-ess for _, ess in groups])


def _worst(groups: Sequence[Floats]) -> Floats:
    tails = [np.quantile(part, _SHARE, axis=0, method="inverted_cdf") for part in groups]
    return np.array(tails, float).max(axis=0)


def _modes(draws: Draws, converged: Bools) -> Ints:
    modes = np.zeros((len(draws.loadings), len(converged)), np.intp)
    for k in np.flatnonzero(~converged):
        modes[:, k] = _factor_modes(draws.loadings[..., k], draws.log_density.mean(axis=1))
    return modes


def _factor_modes(loadings: Floats, log_density: Floats) -> Ints:
    """Chains are rivals when their mean loadings point apart, by more than their own spread."""
    means = loadings.mean(axis=1)
    spread = loadings.var(axis=1).sum(axis=1)
    distance = np.square(means[:, None] - means).sum(axis=2)
    alike = (cosines(means.T, means.T) > _RIVAL_COSINE) | (
        distance < (spread[:, None] + spread) / 2
    )
    _, group = connected_components(alike, directed=False)
    sizes = np.bincount(group)
    ranking = np.lexsort((-np.bincount(group, log_density) / sizes, -sizes))
    return np.argsort(ranking)[group]
