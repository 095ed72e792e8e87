"""One factor's loadings in one view, integrated out under a prior that mixes normals."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from scipy.special import gammaincc

from omicsprior._arrays import Floats
from omicsprior._engine.search.landscape import Landscape
from omicsprior._engine.search.point import Point

_N_VARIANCES = 48


def loading_evidence(land: Landscape, point: Point, view: int) -> tuple[Floats, Floats]:
    """(factors, features) each loading's estimate given the others, and its variance."""
    slab, fit, n_effects = land.slabs[view], point.views[view], land.design.shape[1]
    predictors = np.hstack([land.design, point.scores])[slab.rows]
    scores = predictors[:, n_effects:]
    gram = scores.T @ predictors
    samples = land.pattern_has_view[:, view] * land.pattern_samples
    gram[:, n_effects:] += np.tensordot(samples, point.covariance, 1)
    size = gram.diagonal(n_effects)[:, None] + 1e-9  # a dead factor's scores can be zero
    unexplained = scores.T @ slab.values - gram @ fit.coefficients
    return fit.loadings + unexplained / size, fit.noise / size


class Mixture:
    """The likelihood of squared estimates, which have variances `error` about their loadings."""

    def __init__(self, squares: Floats, error: Floats) -> None:
        self.largest = squares.max() + error.max()
        self._edges = np.geomspace(error.min() / 30, 10 * self.largest, _N_VARIANCES + 1)
        total = np.sqrt(self._edges[1:] * self._edges[:-1]) + error[:, None]
        self._likelihood = np.exp(-squares[:, None] / total / 2) / np.sqrt(2 * np.pi * total)

    def shares(self, tau: float, df: float) -> Floats:
        """Of a t's variances, in each bin."""
        below = gammaincc(df / 2, df * tau**2 / self._edges[1:-1] / 2)
        return np.diff(below, prepend=0, append=1)

    def best_t(self, tau: float, df: float, limits: tuple[float, float]) -> float:
        """The highest log likelihood under a t prior, from a start near it."""
        return self.best(self.shares, np.array([tau, df], float), limits)[0]

    def best(
        self, shares: Callable[[float, float], Floats], start: Floats, limits: tuple[float, float]
    ) -> tuple[float, Floats]:
        """The highest log likelihood, and the tau and the limited second argument that give it."""

        def loss(logs: Floats) -> float:
            return -np.log(self._likelihood @ shares(*np.exp(logs)) + 1e-300).sum()

        bounds, first = [(None, None), np.log(limits)], np.log(start)
        # On the lower limit the simplex would be flat, and could never leave it.
        first[1] = np.log(np.clip(start[1], 1.2 * limits[0], limits[1]))
        options = {"initial_simplex": first - 0.5 * np.eye(3, 2), "xatol": 0.1, "fatol": 0.3}
        found = minimize(loss, first, method="Nelder-Mead", bounds=bounds, options=options)
        return -found.fun, np.exp(found.x)
