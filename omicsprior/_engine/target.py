"""Tune the sweep to a problem's size, and encode what every block of a fit shares."""

from dataclasses import dataclass
from typing import Any

from omicsprior._engine.layout import Layout
from omicsprior._engine.output import Sizes
from omicsprior._engine.prior_data import neighbour_data, prior_data
from omicsprior._engine.stan_json import encode
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Problem

_TUNING: dict[str, Any] = {"score_relaxation": -0.5, "loading_relaxation": -0.5, "n_leapfrog": 10}
_BLOCK_CELLS = 5e9


@dataclass(frozen=True)
class Target:
    """One posterior, ready for Stan."""

    problem: Problem
    prior: PriorArrays
    layout: Layout
    parts: tuple[bytes, ...]
    sizes: Sizes
    block_sweeps: int
    """The longest block: long enough to repay reading the data, short enough to show progress."""


def encode_layout(layout: Layout) -> bytes:
    return encode(layout.shapes | layout.observations | layout.panels)


def make_target(
    problem: Problem,
    layout: Layout,
    encoded_layout: bytes,
    prior: PriorArrays,
    *,
    scan_period: int | None = None,
) -> Target:
    shapes, variables = layout.shapes, prior_data(prior)
    scan_period = scan_period or _scan_period(variables["n_slots"] / problem.n_features)
    setting = encode(variables | neighbour_data(prior) | _TUNING | {"scan_period": scan_period})
    sizes = Sizes(
        rows=shapes["n_rows"],
        features=problem.n_features,
        views=len(problem.views),
        factors=len(prior.inclusion.T),
        effects=shapes["n_effects"],
        pathways=len(prior.inclusion),
        donors=shapes["n_donors"],
    )
    # A latent cell costs about as much as thirty that are read directly.
    cells = layout.observations["direct"].size + 30 * layout.observations["outcome"].size
    block_sweeps = max(
        100, int(_BLOCK_CELLS / (cells + 100 * problem.n_features * problem.n_factors))
    )
    return Target(problem, prior, layout, (encoded_layout, setting), sizes, block_sweeps)


def _scan_period(pathways_per_feature: float) -> int:
    """Scanning every indicator should cost less than the rest of the sweep."""
    return 1 if pathways_per_feature < 6 else 2 if pathways_per_feature < 15 else 4
