"""The sizes that can be fitted, checked before any long work."""

from typing import Any

import numpy as np

from omicsprior._engine.layout import sample_patterns
from omicsprior._inputs.matrix import cells
from omicsprior._inputs.memory import check_memory
from omicsprior._inputs.options import positive_whole_number
from omicsprior._model.problem import Problem, View

MIN_SAMPLES = 3
MAX_SAMPLES = 2_000_000
MAX_FEATURES = 200_000
MAX_FACTORS = 100
MAX_EFFECTS = 500
MAX_PATHWAYS = 50_000
DEFAULT_FACTORS = 10

_LATENT_COPIES = 5
_KEPT_DRAWS = 1_000
_COPIES_OF_DRAWS = 3


def number_of_factors(requested: Any, n_samples: int, n_features: int, n_effects: int) -> int:
    """The rank to fit. Something must be left over for the noise."""
    capacity = min(n_samples - n_effects, n_features) - 1
    if requested is None:
        requested = max(1, min(DEFAULT_FACTORS, capacity // 2))
    n_factors = positive_whole_number("n_factors", requested)
    if n_factors > capacity:
        raise ValueError(
            f"n_factors={n_factors} is more factors than {n_samples} samples and {n_features} "
            f"features can hold; the most is {capacity}."
        )
    if n_factors > MAX_FACTORS:
        raise ValueError(f"n_factors={n_factors} is past the limit of {MAX_FACTORS} factors.")
    return n_factors


def check_size(problem: Problem) -> None:
    for what, size, limit, cure in (
        ("samples", problem.n_samples, MAX_SAMPLES, "Fit a subset and project the rest"),
        ("features", problem.n_features, MAX_FEATURES, "Select fewer with `features`"),
        ("pathways", problem.n_pathways, MAX_PATHWAYS, "Use a smaller collection"),
    ):
        if size > limit:
            raise ValueError(f"{size:,} {what} are past the limit of {limit:,}. {cure}.")
    check_memory(
        chain_bytes(problem) + draw_bytes(problem),
        f"Fitting {problem.n_samples:,} samples x {problem.n_features:,} features with "
        f"{problem.n_factors} factors",
        "Select fewer features (`max_features`), fit counts as Gaussian (transform='lognorm'), "
        "or fit a subset and project the rest.",
    )


def chain_bytes(problem: Problem) -> int:
    """Memory that one running chain needs for the data."""
    if latent := sum(map(_latent_features, problem.views)):
        return 8 * problem.n_samples * (problem.n_features + (_LATENT_COPIES - 1) * latent)
    # Samples with the same views are compressed to a row for each feature and each donor.
    rows = problem.n_features + (0 if problem.donor is None else problem.donor.max() + 1)
    sizes = np.array([len(members) for members in sample_patterns(problem)[1]])
    return 8 * problem.n_features * int(np.minimum(sizes, rows).sum())


def draw_bytes(problem: Problem) -> int:
    """Memory that the draws of one fit need while they are aligned."""
    columns = problem.n_factors + problem.design.shape[1] + 1
    return 4 * _KEPT_DRAWS * _COPIES_OF_DRAWS * problem.n_features * columns


def _latent_features(view: View) -> int:
    """Features whose cells the sampler draws: all but the complete Gaussian ones."""
    if view.likelihood != "gaussian":
        return len(view.features)
    if not np.isnan(cells(view.values)).any():
        return 0
    return int(np.isnan(view.values.sum(axis=0)).sum())
