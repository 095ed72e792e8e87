"""Choose, by empirical Bayes, the views in which each factor gets a spike-and-slab prior.

The chains hold that choice. If they drew it, a factor near the border would cross it too rarely to
converge; and near the border either prior serves.
"""

from collections.abc import Callable, Mapping

import numpy as np
from scipy.optimize import minimize
from scipy.special import gammaincc

from omicsprior._arrays import Floats
from omicsprior._engine.search.landscape import Landscape
from omicsprior._engine.search.point import Point
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._posterior.matching import best_match

_LEAST_GAIN = np.log(100)
_MOST_ODDS = 1 / 3  # a spike under denser loadings would slow the chains and gain little
_CLEAR = 5  # standard errors; without one such loading, nothing stands out
_N_VARIANCES = 48
_LEAST_SLOPE = 0.5


def sparse_choices(land: Landscape, prior: PriorArrays, point: Point) -> tuple[Floats, Floats]:
    """(views, factors) the odds of a standout, zero unless sparse; and the standouts' tau."""
    n_effects = land.design.shape[1]
    found = np.zeros((2, len(land.slabs), point.scores.shape[1]))
    for v in np.flatnonzero(prior.least_df < prior.df):
        slab, fit = land.slabs[v], point.views[v]
        predictors = np.hstack([land.design, point.scores])[slab.rows]
        level = prior.level[slab.features]
        for k, own in enumerate(predictors[:, n_effects:].T):
            size = float(own @ own) + 1e-9  # a dead factor's scores can be zero
            unexplained = own @ slab.values - own @ predictors @ fit.coefficients
            squares = (fit.loadings[k] + unexplained / size) ** 2 / level
            error = fit.noise / size / level
            if (squares > _CLEAR**2 * error).any():
                found[:, v, k] = sparse_fit(squares, error, fit.tau[k], prior, prior.least_df[v])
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
    largest = squares.max() + error.max()
    edges = np.geomspace(error.min() / 30, 10 * largest, _N_VARIANCES + 1)
    total = np.sqrt(edges[1:] * edges[:-1]) + error[:, None]
    likelihood = np.exp(-squares[:, None] / total / 2) / np.sqrt(total)

    def shares(tau: float, df: float) -> Floats:
        """Of the prior's variances, in each bin."""
        below = gammaincc(df / 2, df * tau**2 / edges[1:-1] / 2)
        return np.diff(below, prepend=0, append=1)

    def spike_and_slab(tau: float, odds: float) -> Floats:
        spike = shares(tau * np.sqrt(prior.spike_variance), prior.df)
        return (spike + odds * shares(tau, prior.df)) / (1 + odds)

    def best(
        model: Callable[[float, float], Floats], start: Floats, limits: tuple[float, float]
    ) -> tuple[float, Floats]:
        def loss(logs: Floats) -> float:
            return -np.log(likelihood @ model(*np.exp(logs)) + 1e-300).sum()

        options = {
            "initial_simplex": np.log(start) - 0.5 * np.eye(3, 2),
            "xatol": 0.1,
            "fatol": 0.3,
        }
        bounds = [(None, None), np.log(limits)]
        found = minimize(loss, np.log(start), method="Nelder-Mead", bounds=bounds, options=options)
        return found.fun, np.exp(found.x)

    dense_loss, _ = best(shares, np.array([rough_tau, min(1, prior.df)]), (least_df, prior.df))
    loss, (tau, odds) = best(
        spike_and_slab, np.array([(largest / 5) ** 0.5, 0.1]), prior.standout_odds
    )
    return (odds, tau) if dense_loss - loss > _LEAST_GAIN and odds < _MOST_ODDS else (0, 0)
