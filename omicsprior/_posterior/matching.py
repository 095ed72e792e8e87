"""Pair the factors of two solutions by sign and permutation."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from omicsprior._arrays import Floats, Ints

_FORBIDDEN = -1e12


def cosines(first: Floats, second: Floats) -> Floats:
    """Cosine of every column of `first` with every column of `second`; zero for a zero column."""
    lengths = np.outer(np.linalg.norm(first, axis=0), np.linalg.norm(second, axis=0))
    return first.T @ second / np.where(lengths > 0, lengths, 1)


def best_match(similarity: Floats, factor_class: Ints) -> tuple[Ints, Floats]:
    """The `order` and `signs` that make the columns of `similarity` most like its rows.

    Only factors of one class may trade places.
    """
    allowed = factor_class[:, None] == factor_class
    rows, order = linear_sum_assignment(np.where(allowed, abs(similarity), _FORBIDDEN), True)
    return order, np.where(similarity[rows, order] < 0, -1.0, 1.0)
