"""Choose, by empirical Bayes, the views in which each factor gets a spike-and-slab prior.

The chains hold that choice. If they drew it, a factor near the border would cross it too rarely to
converge; and near the border either prior serves.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from omicsprior._arrays import Floats
from omicsprior._engine.search.landscape import Landscape
from omicsprior._engine.search.mixtures import Mixture, loading_evidence
from omicsprior._engine.search.point import Point
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._posterior.matching import best_match

_LEAST_GAIN = np.log(100)
_MOST_ODDS = 1 / 3  # a spike under denser loadings would slow the chains and gain little
_CLEAR = 5  # standard errors; without one such loading, nothing stands out
_LEAST_SLOPE = 0.5


def sparse_choices(land: Landscape, prior: PriorArrays, point: Point) -> tuple[Floats, Floats]:
    """(views, factors) the odds of a standout, zero unless sparse; and the standouts' tau."""
    found = np.zeros((2, len(land.slabs), point.scores.shape[1]))
    certain = replace(point, covariance=0 * point.covariance)
    for v in np.flatnonzero(prior.least_df < prior.df).tolist():
        level, taus = prior.level[land.slabs[v].features], point.views[v].tau
        for k, (estimate, error) in enumerate(
            zip(*loading_evidence(land, certain, v), strict=True)
        ):
            if (estimate**2 > _CLEAR**2 * error).any():
                found[:, v, k] = sparse_fit(
                    estimate**2 / level, error / level, taus[k], prior, prior.least_df[v]
                )
    return found[0], found[1]


def placed_choices(state: Mapping[str, Floats]) -> tuple[Floats, Floats]:
    """The best mode's odds and tau, in the columns of a chain's factors.

    The chain may be in a rival mode. A factor without a match there is not sparse.
    """
    # Unlike a cosine, a slope is not lowered by the noise in the chain's loadings.
    mode = state["mode_loadings"]
    likeness = state["loadings"].T @ mode / (np.square(mode).sum(axis=0) + 1e-20)
    order, _ = best_match(likeness, np.zeros(len(likeness), int))
    matched = abs(likeness[np.arange(len(order)), order]) > _LEAST_SLOPE
    return state["sparse_odds"][:, order] * matched, state["sparse_scale"][:, order]


def sparse_fit(
    squares: Floats, error: Floats, rough_tau: float, prior: PriorArrays, least_df: float
) -> tuple[float, float]:
    """The odds and tau of a spike and slab, if it fits far better than any t; else zeros.

    The squared estimates have variances `error` about their loadings.
    """
    mixture = Mixture(squares, error)

    def spike_and_slab(tau: float, odds: float) -> Floats:
        spike = mixture.shares(tau * np.sqrt(prior.spike_variance), prior.df)
        return (spike + odds * mixture.shares(tau, prior.df)) / (1 + odds)

    dense = mixture.best_t(rough_tau, 1, (least_df, prior.df))
    start = np.array([(mixture.largest / 5) ** 0.5, 0.1])
    sparse, (tau, odds) = mixture.best(spike_and_slab, start, prior.standout_odds)
    return (odds, tau) if sparse - dense > _LEAST_GAIN and odds < _MOST_ODDS else (0, 0)
