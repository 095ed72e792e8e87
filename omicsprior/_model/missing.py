"""Which views each sample has, and which features have holes or are not Gaussian."""

import numpy as np
from scipy import sparse

from omicsprior._arrays import Bools, Ints
from omicsprior._model.problem import Problem, View


def sample_patterns(problem: Problem) -> tuple[Bools, list[Ints]]:
    """The distinct sets of observed views, as (patterns, views), and the samples of each."""
    has_view = np.zeros((problem.n_samples, len(problem.views)), bool)
    for v, view in enumerate(problem.views):
        has_view[view.rows, v] = True
    patterns, pattern = np.unique(has_view, axis=0, return_inverse=True)
    return patterns, [np.flatnonzero(pattern.ravel() == m) for m in range(len(patterns))]


def needs_latent_layer(view: View) -> Bools:
    """The features whose cells the sampler draws: all but the complete Gaussian ones."""
    if view.likelihood != "gaussian":
        return np.ones(len(view.features), bool)
    if isinstance(view.values, sparse.csr_array):
        holed = view.values.indices[np.isnan(view.values.data)]
        return np.bincount(holed, minlength=len(view.features)) > 0
    return np.isnan(view.values).any(axis=0)
