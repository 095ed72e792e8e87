"""Tune the sweep to a problem's size, and encode what every block of a fit shares."""

from typing import Any

from omicsprior._engine.chain import Target
from omicsprior._engine.layout import Layout
from omicsprior._engine.output import Sizes
from omicsprior._engine.prior_data import neighbour_data, prior_data
from omicsprior._engine.stan_json import encode
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Problem

TUNING: dict[str, Any] = {"score_relaxation": -0.5, "loading_relaxation": -0.5, "n_leapfrog": 5}
_BLOCK_CELLS = 5e9


def encode_layout(layout: Layout) -> bytes:
    return encode(layout.shapes | layout.observations | layout.panels)


def make_target(
    problem: Problem, layout: Layout, encoded_layout: bytes, prior: PriorArrays
) -> Target:
    shapes, variables = layout.shapes, prior_data(prior)
    # Scanning every indicator should cost less than the rest of the sweep.
    scan_period = 1 if variables["n_slots"] < 2 * problem.n_features else 4
    setting = encode(variables | neighbour_data(prior) | TUNING | {"scan_period": scan_period})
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
