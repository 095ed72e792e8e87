"""Replace many samples by as many rows as there are features.

Complete Gaussian data enter the likelihood only through cross-products, and the scores' prior is
unchanged by a rotation of the samples. So [X Y] can be rotated to its Cholesky factor followed by
rows of zeros, and a sweep's cost stops growing with the number of samples.
"""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy import linalg, sparse

from omicsprior._arrays import Floats, Ints
from omicsprior._model.problem import Problem
from omicsprior._threads import thread_map

_CHUNK_CELLS = 4_000_000
_CHUNK_ROWS = 500  # so that a narrow study's chunks reuse one another's memory
_LANES = 4  # not the cores, so that sums are taken in one order on any number of cores
_JITTER = 1e-9  # lets collinear features through the factorisation


@dataclass(frozen=True)
class Rows:
    """Rows for Stan, standing for the samples of one pattern."""

    values: Floats
    """The design's columns, then those of the pattern's views."""
    donor: Ints
    donor_weight: Floats
    n_hidden: int = 0


def pattern_values(
    problem: Problem, samples: Ints, views: Sequence[int], dtype: type = np.float64
) -> Floats:
    """[X Y] for samples that have all of `views`."""
    parts = [problem.views[v] for v in views]
    observed = [view.dense(np.searchsorted(view.rows, samples)) for view in parts]
    return np.hstack([problem.design[samples], *observed], dtype=dtype)


def chunks(samples: Ints, width: int) -> Iterator[Ints]:
    size = max(1, min(_CHUNK_ROWS, _CHUNK_CELLS // width))
    return (samples[start : start + size] for start in range(0, len(samples), size))


def pattern_rows(problem: Problem, samples: Ints, views: Sequence[int], *, compress: bool) -> Rows:
    """The pattern's rows: compressed if that is allowed and leaves fewer of them."""
    donor = np.zeros(len(samples), int) if problem.donor is None else problem.donor[samples]
    n_means = 0 if problem.donor is None else len(np.unique(donor))
    width = problem.design.shape[1] + sum(len(problem.views[v].features) for v in views)
    n_hidden = len(samples) - n_means - width
    if not compress or n_hidden <= problem.n_factors:
        return Rows(pattern_values(problem, samples, views), donor, np.ones(len(samples)))

    gram, sums = _cross_products(problem, samples, views, width)
    present, sizes = (part[:n_means] for part in np.unique(donor, return_counts=True))
    # One row carries each donor's mean; the contrasts that remain are free of donor effects.
    means = sums[present] / np.sqrt(sizes)[:, None]
    jitter = _JITTER * (np.diag(gram) + 1)
    if n_means:
        gram -= means.T @ means
    gram[np.diag_indices(width)] += jitter
    root = linalg.cholesky(gram.T, overwrite_a=True)
    rest = np.zeros(width + problem.n_factors, int)
    return Rows(
        values=np.vstack([means, root, np.zeros((problem.n_factors, width))]),
        donor=np.concatenate([present, rest]),
        donor_weight=np.concatenate([np.sqrt(sizes), rest]),
        n_hidden=n_hidden,
    )


def _cross_products(
    problem: Problem, samples: Ints, views: Sequence[int], width: int
) -> tuple[Floats, Floats]:
    """[X Y]'[X Y], and the sum of each donor's rows."""
    n_donors = 0 if problem.donor is None else problem.donor.max() + 1

    def add_up(lane: Ints) -> Floats:
        total = np.zeros((width + n_donors, width))
        for chunk in chunks(lane, width):
            values = pattern_values(problem, chunk, views)
            total[:width] += values.T @ values
            if problem.donor is not None:
                owner = (problem.donor[chunk], np.arange(len(chunk)))
                total[width:] += (
                    sparse.csr_array((np.ones(len(chunk)), owner), (n_donors, len(chunk))) @ values
                )
        return total

    n_lanes = min(_LANES, 1 + len(samples) * width // _CHUNK_CELLS)
    total = reduce(operator.iadd, thread_map(add_up, np.array_split(samples, n_lanes)))
    return total[:width], total[width:]
