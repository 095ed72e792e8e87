"""The sizes that can be fitted, checked before any long work."""

from typing import Any

from omicsprior._inputs.memory import check_memory
from omicsprior._inputs.options import positive_whole_number
from omicsprior._model.footprint import chain_bytes, chain_cells, draw_bytes
from omicsprior._model.problem import Problem

MIN_SAMPLES = 3
MAX_SAMPLES = 2_000_000
MAX_FEATURES = 200_000
MAX_FACTORS = 100
MAX_EFFECTS = 500
MAX_PATHWAYS = 50_000
MAX_CELLS = 2_000_000_000  # Stan counts them in 32 bits
DEFAULT_FACTORS = 10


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
        ("values", chain_cells(problem), MAX_CELLS, "Select fewer features or samples"),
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
