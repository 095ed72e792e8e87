"""Factors that follow how the samples were measured. No change of prior exposes them."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from omicsprior._arrays import Bools, Floats
from omicsprior._model.problem import Problem, View
from omicsprior._summaries.labels import factor_names
from omicsprior._summaries.summary import Summary

FOLLOWS = 0.7
"""The absolute correlation at which a factor follows a technical quantity."""
CARRIED = 0.5
"""The share of a factor's variance at which a few samples carry it."""
_ALL_TOGETHER = 0.9
_MIN_SAMPLES = 20
_MIN_FEATURES = 30  # the mean of a smaller panel is its biology

CAUSES = {
    "depth": "follows sequencing depth in {view} (r = {value:.2f})",
    "detection": "follows the number of features detected in {view} (r = {value:.2f})",
    "level": "follows the overall level of {view} (r = {value:.2f})",
    "missing values": "follows the share of missing values in {view} (r = {value:.2f})",
    "missing view": "follows which samples lack {view} (r = {value:.2f})",
    "few samples": "rests on a few samples ({samples}: {value:.0%} of its variance)",
}


def technical_table(problem: Problem, summary: Summary, depth: Floats) -> pd.DataFrame:
    """`depth` is (samples, views): the log size factor for counts, else the mean value."""
    scores, names = summary.score_mean.astype(np.float64), factor_names(problem.n_factors)
    found = []
    for v, (view, features) in enumerate(zip(problem.views, problem.view_slices, strict=True)):
        for cause, quantity in _quantities(view, depth[:, v]):
            value = _correlations(scores, quantity)
            flagged = abs(value) >= FOLLOWS
            if cause in ("level", "detection"):
                flagged &= len(view.features) >= _MIN_FEATURES
            if cause == "level":
                # Any strong factor shifts the mean a little; an artefact moves every feature.
                rising = (summary.loadings.mean[features] > 0).mean(0)
                flagged &= np.maximum(rising, 1 - rising) >= _ALL_TOGETHER
            found += [
                (name, cause, view.name, "", value[k], flagged[k]) for k, name in enumerate(names)
            ]
    for name, column in zip(names, scores.T, strict=True):
        share, carriers = _carried_by_few(column, problem)
        carried = share >= CARRIED and problem.n_samples >= _MIN_SAMPLES
        found.append((name, "few samples", "", carriers, share, carried))
    table = pd.DataFrame(found, columns=["factor", "cause", "view", "samples", "value", "flagged"])
    table["flagged"] &= np.tile(summary.factors.alive, len(table) // len(names))
    return table


def technical_marks(table: pd.DataFrame) -> dict[str, str]:
    """For each flagged factor, what it follows, in words."""
    marks: dict[str, list[str]] = {}
    for row in table[table["flagged"]].to_dict("records"):
        marks.setdefault(row["factor"], []).append(CAUSES[row["cause"]].format_map(row))
    return {factor: " and ".join(causes) for factor, causes in marks.items()}


def observed_share(view: View) -> Floats:
    """(rows,) share of the view's features that each sample has a value for."""
    return 1 - _share_where(view, np.isnan)


def _share_where(view: View, test: Callable[[Floats], Bools]) -> Floats:
    """For a `test` that is false at zero, so that sparse data stay sparse."""
    values = view.values
    if isinstance(values, sparse.csr_array):
        passed = sparse.csr_array((test(values.data), values.indices, values.indptr), values.shape)
        return passed.sum(axis=1) / values.shape[1]
    return test(values).mean(axis=1)


def _quantities(view: View, depth: Floats) -> Iterator[tuple[str, Floats]]:
    """(cause, a value for every sample); NaN where the sample lacks the view."""

    def spread(values: Floats, absent: float = np.nan) -> Floats:
        full = np.full(len(depth), absent)
        full[view.rows] = values
        return full

    yield ("depth" if view.likelihood == "counts" else "level"), depth
    observed, nonzero = observed_share(view), _share_where(view, lambda x: x != 0)
    if view.likelihood != "binary" and nonzero.mean() < 0.9:
        yield "detection", spread((nonzero - (1 - observed)) / np.maximum(observed, 1e-12))
    if observed.min() < 1:
        yield "missing values", spread(1 - observed)
    if len(view.rows) < len(depth):
        yield "missing view", spread(np.zeros(len(view.rows)), absent=1)


def _correlations(scores: Floats, quantity: Floats) -> Floats:
    known = np.isfinite(quantity)
    x, y = scores[known] - scores[known].mean(0), quantity[known] - quantity[known].mean()
    return y @ x / np.maximum(np.linalg.norm(x, axis=0) * np.linalg.norm(y), 1e-12)


def _carried_by_few(scores: Floats, problem: Problem) -> tuple[float, str]:
    """Share of variance in the most extreme 5% of samples (at most five), and their names."""
    square = (scores - scores.mean()) ** 2
    top = np.argsort(-square)[: np.clip(len(scores) // _MIN_SAMPLES, 1, 5)]
    return square[top].sum() / max(square.sum(), 1e-12), ", ".join(problem.samples[top])
