"""Posterior draws of one fit."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from omicsprior._arrays import Bools, Floats, Ints

# The arrays that end in a factor axis, by whether they turn with the factor's sign.
_SIGNED = ("scores", "loadings", "raw_score_mean", "donor_effects")
_UNSIGNED = ("scale", "df", "standout_odds", "active", "log_odds", "raw_score_sd", "donor_share")
_BATCH = 16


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


def spaced(count: int, limit: int) -> Ints:
    """At most `limit` evenly spaced positions out of `count`."""
    return np.linspace(0, count - 1, min(count, limit)).round().astype(np.intp)


def batches(n_draws: int) -> Iterator[slice]:
    """A few draws at a time, so that working on them needs little memory beside them."""
    return (slice(start, start + _BATCH) for start in range(0, n_draws, _BATCH))


def relabel(chain: Mapping[str, np.ndarray], order: Ints, signs: Floats) -> None:
    """In place, draw d's factor k becomes `signs[d, k]` times its old factor `order[d, k]`."""
    draw = np.arange(len(order))[:, None]
    for name in chain.keys() & {*_SIGNED, *_UNSIGNED}:
        values = np.atleast_3d(np.moveaxis(chain[name], -1, 1))
        for some in batches(len(order)):
            moved = values[draw[some], order[some]]
            if name in _SIGNED:
                moved *= signs[some, :, None].astype(np.float32)
            values[some] = moved


def indexed(arrays: Mapping[str, np.ndarray], index: int | slice) -> dict[str, np.ndarray]:
    """Views of every array along its first axis: one of the chains, or some of a chain's draws."""
    return {name: values[index] for name, values in arrays.items()}
