"""How much memory fitting a problem takes."""

import numpy as np

from omicsprior._model.missing import needs_latent_layer, sample_patterns
from omicsprior._model.problem import Problem

_LATENT_COPIES = 5
_KEPT_DRAWS_A_CHAIN = 250
_COPIES_OF_DRAWS = 2  # while one round's give way to the next's


def chain_bytes(problem: Problem) -> int:
    """What one running chain needs for the data."""
    return 8 * _rows(problem) * (problem.n_features + (_LATENT_COPIES - 1) * _n_latent(problem))


def chain_cells(problem: Problem) -> int:
    """The cells of the data that a chain holds, after any compression."""
    return _rows(problem) * problem.n_features


def draw_bytes(problem: Problem, chains: int = 4) -> int:
    """What the draws of one fit need at most."""
    per_factor = problem.n_features + problem.n_pathways + _rows(problem)
    values = problem.n_factors * per_factor + problem.n_features * (problem.design.shape[1] + 1)
    return 4 * chains * _KEPT_DRAWS_A_CHAIN * _COPIES_OF_DRAWS * values


def _n_latent(problem: Problem) -> int:
    return sum(int(needs_latent_layer(view).sum()) for view in problem.views)


def _rows(problem: Problem) -> int:
    if _n_latent(problem):
        return problem.n_samples
    # Samples with the same views are compressed to a row for each feature and each donor.
    most = problem.n_features + (0 if problem.donor is None else problem.donor.max() + 1)
    return int(np.minimum([len(members) for members in sample_patterns(problem)[1]], most).sum())
