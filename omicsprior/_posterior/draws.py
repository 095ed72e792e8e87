"""Posterior draws of one fit."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from omicsprior._arrays import Bools, Floats, Ints

# The arrays that end in a factor axis, by whether they turn with the factor's sign.
SIGNED = ("scores", "loadings", "raw_score_mean")
UNSIGNED = ("scale", "df", "standout_odds", "active", "log_odds", "raw_score_sd", "donor_share")


@dataclass(frozen=True, eq=False)
class Draws:
    """Arrays whose first two axes are (chain, draw), in float32.

    Once aligned, each draw's scores have mean 0 and variance 1 over all samples. The scale has
    moved into `loadings` and `scale`, and the mean into the intercept.
    """

    scores: Floats
    """(..., samples, factors), for the samples in `Fit.score_rows`."""
    loadings: Floats
    """(..., features, factors)"""
    effects: Floats
    """(..., features, effects), the intercept first."""
    noise: Floats
    """(..., features) residual variances."""
    scale: Floats
    """(..., views, factors) tau. The sampler's own tau is `scale / raw_score_sd`."""
    df: Floats
    """(..., views, factors) degrees of freedom of the loadings; zero stands for normal tails."""
    standout_odds: Floats
    """(..., views, factors) the odds of a standout, at a boost of 1; zero unless it is sparse."""
    active: Bools
    """(..., pathways, factors)"""
    log_odds: Floats
    """(..., pathways, factors) of each indicator given the rest. Its expit averages to P(A = 1)."""
    raw_score_mean: Floats
    """(..., factors). The sampler's N(0, 1) scores are `raw_score_mean + raw_score_sd * scores`."""
    raw_score_sd: Floats
    donor_share: Floats
    """(..., factors) share of a factor's prior variance that lies between donors."""
    log_density: Floats
    """(chain, draw) how well a draw fits, for comparing the chains of one fit."""

    def relabelled(self, order: Ints, signs: Floats) -> Self:
        """Factor k becomes `signs[k]` times the old factor `order[k]`, in every draw."""
        moved = {name: _reordered(getattr(self, name), order) for name in SIGNED + UNSIGNED}
        for name in SIGNED:
            moved[name] *= signs.astype(np.float32)
        return replace(self, **moved)


def spaced(count: int, limit: int) -> Ints:
    """At most `limit` evenly spaced positions out of `count`."""
    return np.linspace(0, count - 1, min(count, limit)).round().astype(np.intp)


def _reordered(values: np.ndarray, order: Ints) -> np.ndarray:
    """A copy in which each factor's values still lie together in memory."""
    return values.swapaxes(2, -1).take(order, axis=2).swapaxes(2, -1)
