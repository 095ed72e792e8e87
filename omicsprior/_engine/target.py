"""Tune the sweep to a problem's size, and encode what every block of a fit shares."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from omicsprior._engine.layout import Layout, observations
from omicsprior._engine.output import Sizes
from omicsprior._engine.prior_data import neighbour_data, prior_data
from omicsprior._engine.stan_json import encode
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Problem

_TUNING: dict[str, Any] = {"score_relaxation": -0.7, "loading_relaxation": -0.6, "n_leapfrog": 10}
_MOST_REPEATS = 10
_BLOCK_COST = 5e9
_LATENT_COST = {"gaussian": 8, "binary": 20, "counts": 45}
_LOADING_COST = 70
_PROBIT_COST = 150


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
    tuning = _TUNING | {
        "scan_period": _scan_period(variables["n_slots"] / problem.n_features),
        "n_repeats": int(np.clip(latent / rest / 4, 1, _MOST_REPEATS)),
        "probit_share": _probit_share(problem, latent + rest),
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
    return Target(problem, prior, layout, (encoded_layout, setting), sizes, block_sweeps)


def _sweep_costs(problem: Problem, layout: Layout) -> tuple[float, float]:
    """Of the latent layer and of the rest, in units of one cell that is read directly."""
    by_view = np.array([_LATENT_COST[view.likelihood] for view in problem.views])
    by_row = by_view[problem.feature_view[layout.shapes["latent_feature"] - 1]].sum()
    n_rows = layout.shapes["n_rows"]
    return n_rows * by_row, problem.n_features * (n_rows + _LOADING_COST * problem.n_factors)


def _probit_share(problem: Problem, sweep_cost: float) -> float:
    """A binary view's regressions and rescalings should add at most a quarter to a sweep."""
    n_binary = sum(len(view.features) for view in problem.views if view.likelihood == "binary")
    return min(1, sweep_cost / 4 / max(1, _PROBIT_COST * n_binary * problem.n_samples))


def _scan_period(pathways_per_feature: float) -> int:
    """Scanning every indicator should cost less than the rest of the sweep."""
    return 1 if pathways_per_feature < 6 else 4
