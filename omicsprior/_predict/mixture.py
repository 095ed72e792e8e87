"""Averaging over posterior draws."""

from collections.abc import Iterable

import numpy as np

from omicsprior._arrays import Floats


def mixture_moments(components: Iterable[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    """Mean and standard deviation of an even mixture, from each part's mean and variance."""
    total, squares, count = np.zeros(()), np.zeros(()), 0
    for mean, variance in components:
        total, squares, count = total + mean, squares + mean**2 + variance, count + 1
    return total / count, np.sqrt(np.maximum(squares / count - (total / count) ** 2, 0))
