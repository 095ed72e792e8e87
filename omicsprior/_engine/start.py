"""Where a chain starts: at a random point of its own."""

import numpy as np

from omicsprior._engine.chain import Target
from omicsprior._engine.output import Arrays


def random_state(target: Target, rng: np.random.Generator) -> Arrays:
    sizes, prior = target.sizes, target.prior
    view_scale = prior.scale * (0.3 if prior.learn_scale else 1)
    scale = np.repeat(view_scale[:, None], sizes.factors, axis=1)
    active = rng.random(prior.inclusion.shape) < prior.inclusion
    first_entry = np.flatnonzero(np.diff(prior.slot, prepend=-1))
    spread = scale[target.problem.feature_view] * (prior.base > 0)[:, None]
    return {
        "scores": rng.standard_normal((sizes.rows, sizes.factors), np.float32),
        "effects": np.zeros((sizes.features, sizes.effects), np.float32),
        "loadings": (spread * rng.standard_normal(spread.shape)).astype(np.float32),
        "noise": np.ones(sizes.features, np.float32),
        "scale": scale,
        "active": active,
        "donor_share": np.full(sizes.factors, 0.3 if sizes.donors else 0.0),
        "picked": first_entry + 1,
        "step_size": np.float32(0.3),
    }
