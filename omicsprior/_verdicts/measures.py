"""How far matched factors differ between two fits. Every measure has one value a factor."""

import numpy as np

from omicsprior._arrays import Floats, Ints
from omicsprior._posterior.matching import cosines
from omicsprior._verdicts.solution import Solution, length_ratio


def correlations(first: Floats, second: Floats) -> Floats:
    """Of every column of `first` with every column of `second`."""
    return cosines(first - first.mean(0), second - second.mean(0))


def score_measures(reference: Solution, other: Solution) -> dict[str, Floats]:
    return {
        "score_correlation": correlations(reference.scores, other.scores).diagonal(),
        "score_rmsd": np.sqrt(np.mean((other.scores - reference.scores) ** 2, axis=0)),
    }


def loading_measures(
    reference: Solution, other: Solution, n_top: int, rows: slice = slice(None)
) -> dict[str, Floats]:
    """Over all features, or over the `rows` of one view."""
    before, after = reference.loadings[rows], other.loadings[rows]
    top, new_top = strongest(before, max(n_top, 1)), strongest(after, max(n_top, 1))
    place_before = np.arange(len(top), dtype=float)[:, None]
    place_now = np.argsort(strongest(np.take_along_axis(after, top, 0), len(top)), axis=0)
    return {
        "loading_cosine": cosines(before, after).diagonal(),
        "magnitude_ratio": length_ratio(after, before),
        "mean_change": np.sqrt(np.mean((after - before) ** 2, axis=0)),
        "spread_ratio": length_ratio(other.loading_sd[rows], reference.loading_sd[rows]),
        "top_overlap": (top[:, None] == new_top).any(1).mean(0),
        "top_order": correlations(place_before, place_now.astype(float))[0] * after.any(0),
    }


def strongest(loadings: Floats, count: int) -> Ints:
    """Rows of the `count` largest absolute values in each column, the largest first."""
    return np.argsort(-abs(loadings), axis=0, kind="stable")[:count]
