"""Mean and variance of a latent z ~ N(mean, variance), once its binary or count cell is seen."""

import numpy as np
from scipy.special import log_ndtr, wrightomega

from omicsprior._arrays import Floats

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(11)


def binary_moments(seen: Floats, mean: Floats, variance: Floats) -> tuple[Floats, Floats]:
    """The cell is 1 where z > 0: a truncated normal."""
    side, sd = 2 * seen - 1, np.sqrt(variance)
    margin = side * mean / sd
    hazard = np.exp(-(margin**2) / 2 - log_ndtr(margin)) / np.sqrt(2 * np.pi)
    return mean + side * sd * hazard, variance * (1 - hazard * (margin + hazard))


def count_moments(seen: Floats, mean: Floats, variance: Floats) -> tuple[Floats, Floats]:
    """The cell is Poisson(exp(z)): Gauss-Hermite quadrature around the mode."""
    rate = wrightomega(np.log(variance) + mean + variance * seen) / variance
    mode = mean + variance * (seen - rate)
    width = np.sqrt(variance / (1 + variance * rate))
    total, first, second = (np.zeros_like(mode) for _ in range(3))
    for node, weight in zip(_NODES, _WEIGHTS, strict=True):
        step = width * node
        mass = weight * np.exp(-rate * (np.expm1(step) - step - step**2 / 2))
        total += mass
        first += mass * step
        second += mass * step**2
    return mode + first / total, second / total - (first / total) ** 2
