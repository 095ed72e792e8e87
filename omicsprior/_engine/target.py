"""Tune the sweep to a problem's size, and encode what every block of a fit shares."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from omicsprior._engine.layout import Layout
from omicsprior._engine.observations import observations
from omicsprior._engine.output import Sizes
from omicsprior._engine.prior_data import neighbour_data, prior_data
from omicsprior._engine.search.lanes import Lane
from omicsprior._engine.stan_json import encode
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Problem

_TUNING: dict[str, Any] = {
    "score_relaxation": -0.7,
    "n_leapfrog": 10,
    "tether": 0.1,
    "faint_period": 4,
    "n_faint_leaps": 20,
    "full_strength": 0.5,
    "faint_margin": 1.3,
}
_RELAXATION = -0.6
_MIRRORED = 0.85  # a binary view's, over a whole sweep
_MOST_REPEATS = 9
_BLOCK_COST = 5e9
_LATENT_COST = {"gaussian": 8, "binary": 8, "counts": 45}
_CACHED_CELLS = 1e7
_UNCACHED_COST = 2
_LOADING_COST = 70
_PROBIT_COST = 300
_UNNOTICED_COST = 6e6
_COSTLY_LAYER = 2e7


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
    is_costly: bool
    """Whether a large latent layer makes every sweep count."""
    explored: list[Lane] | None = None
    """The first part of the search, if other settings share it. Empty until it is made."""


def encode_layout(layout: Layout) -> bytes:
    return encode(layout.shapes | observations(layout))


def make_target(
    problem: Problem,
    layout: Layout,
    encoded_layout: bytes,
    prior: PriorArrays,
    **changes: float,
) -> Target:
    shapes, variables = layout.shapes, prior_data(prior)
    latent, rest = _sweep_costs(problem, layout)
    # An even number of overrelaxed steps would end on the side where they began.
    n_repeats = min(int(latent / rest / 4) | 1, _MOST_REPEATS)
    probit_share = _probit_share(problem, latent + rest)
    tuning = _TUNING | {
        "scan_period": _scan_period(variables["n_slots"] / problem.n_features),
        "n_repeats": n_repeats,
        "probit_share": probit_share,
        "stretch_share": min(0.5, 3 * probit_share),
        "loading_relaxation": [
            -(_MIRRORED ** (1 / n_repeats)) if view.likelihood == "binary" else _RELAXATION
            for view in problem.views
        ],
    }
    setting = encode(variables | neighbour_data(prior) | tuning | changes)
    sizes = Sizes(
        rows=shapes["n_rows"],
        features=problem.n_features,
        views=len(problem.views),
        factors=len(prior.inclusion.T),
        effects=shapes["n_effects"],
        pathways=len(prior.inclusion),
        donors=shapes["n_donors"],
        entries=len(prior.slot),
    )
    block_sweeps = max(100, int(_BLOCK_COST / (latent + rest)))
    parts = (encoded_layout, setting)
    return Target(problem, prior, layout, parts, sizes, block_sweeps, latent > _COSTLY_LAYER)


def _sweep_costs(problem: Problem, layout: Layout) -> tuple[float, float]:
    """Of the latent layer and of the rest, in units of one cell that is read directly."""
    by_view = np.array([_LATENT_COST[view.likelihood] for view in problem.views])
    by_row = by_view[problem.feature_view[layout.shapes["latent_feature"] - 1]].sum()
    n_rows = layout.shapes["n_rows"]
    by_cell = _UNCACHED_COST if n_rows * problem.n_features > _CACHED_CELLS else 1
    by_feature = n_rows * by_cell + _LOADING_COST * problem.n_factors
    return n_rows * by_row, problem.n_features * by_feature


def _probit_share(problem: Problem, sweep_cost: float) -> float:
    """A binary view's regressions, stretches and rescalings should add little to a sweep."""
    n_binary = sum(len(view.features) for view in problem.views if view.likelihood == "binary")
    budget = max(_UNNOTICED_COST, sweep_cost / 16)
    return min(1, budget / max(1, _PROBIT_COST * n_binary * problem.n_samples))


def _scan_period(pathways_per_feature: float) -> int:
    """Scanning every indicator should cost less than the rest of the sweep."""
    return 1 if pathways_per_feature < 6 else 4
