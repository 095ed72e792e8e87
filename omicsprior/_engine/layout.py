"""A problem's data in the rows and columns that Stan reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import numpy as np

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._engine.compression import pattern_rows, pattern_values
from omicsprior._model.missing import needs_latent_layer, sample_patterns
from omicsprior._model.problem import Problem
from omicsprior._posterior.variance import score_rows

_LIKELIHOOD_CODE = {"gaussian": 1, "binary": 2, "counts": 3}
_PANEL_WIDTH = 384
_COMPRESSED_WIDTH = 192  # narrower panels skip more of a triangle's zeros
_LATENT_WIDTH = 96  # a multiple of the rows that Eigen multiplies at once


@dataclass(frozen=True)
class Layout:
    shapes: dict[str, Any]
    """The variables of stan/inputs/shapes.stan."""
    direct: Floats
    """(rows, features) the complete Gaussian features, with zeros in rows that lack the view."""
    outcome: Floats
    """(rows, features) the others."""
    sample_row: Ints | None
    """Each sample's row; None once samples have been compressed."""
    kept_values: list[tuple[Bools, Ints, Floats]]
    """Once compressed, for each pattern: its views, its places among the samples whose score draws
    are kept, and their [X Y]."""


def lay_out(problem: Problem, *, compress: bool = True) -> Layout:
    latent = np.concatenate([needs_latent_layer(view) for view in problem.views])
    patterns, members = sample_patterns(problem)
    parts = [
        pattern_rows(
            problem, samples, np.flatnonzero(has).tolist(), compress=compress and not latent.any()
        )
        for has, samples in zip(patterns, members, strict=True)
    ]
    starts = np.cumsum([0, *(len(part.values) for part in parts)])
    n_effects = problem.design.shape[1]
    values = np.zeros((starts[-1], problem.n_features), np.float32)
    for has, part, start in zip(patterns, parts, starts, strict=False):
        rows = slice(start, start + len(part.values))
        values[rows, has[problem.feature_view]] = part.values[:, n_effects:]

    sample_row = None
    log_size = np.zeros((len(problem.views), starts[-1]))
    if not any(part.n_hidden for part in parts):
        sample_row = np.argsort(np.concatenate(members))
        for v, view in enumerate(problem.views):
            log_size[v, sample_row[view.rows]] = view.log_size
    n_donor_rows = 0 if problem.donor is None else starts[-1]
    design = np.vstack([part.values[:, :n_effects] for part in parts])
    direct = values[:, ~latent]
    shapes = {
        "n_rows": len(values),
        "n_features": problem.n_features,
        "n_views": len(problem.views),
        "n_factors": problem.n_factors,
        "n_effects": n_effects,
        "view_start": [part.start + 1 for part in problem.view_slices] + [problem.n_features + 1],
        "likelihood": [_LIKELIHOOD_CODE[view.likelihood] for view in problem.views],
        "n_patterns": len(patterns),
        "pattern_start": starts + 1,
        "pattern_has_view": patterns.astype(int),
        "n_hidden": [part.n_hidden for part in parts],
        "design": design,
        "n_donors": 0 if problem.donor is None else int(problem.donor.max()) + 1,
        "donor": np.concatenate([part.donor for part in parts])[:n_donor_rows] + 1,
        "donor_weight": np.concatenate([part.donor_weight for part in parts])[:n_donor_rows],
        "n_direct": direct.shape[1],
        "direct_feature": np.flatnonzero(~latent) + 1,
        "latent_feature": np.flatnonzero(latent) + 1,
        "latent_center": np.concatenate([view.center for view in problem.views])[latent],
        "log_size": log_size,
    }
    width = _COMPRESSED_WIDTH if sample_row is None else _PANEL_WIDTH
    shapes |= _panels("panel", np.bincount(problem.feature_view, ~latent), width)
    shapes |= _used_rows(direct, shapes["panel_start"])
    shapes |= _panels("latent_panel", np.bincount(problem.feature_view, latent), _LATENT_WIDTH)
    kept = [] if sample_row is not None else list(_kept_values(problem, patterns, members))
    return Layout(shapes, direct, values[:, latent], sample_row, kept)


def _kept_values(
    problem: Problem, patterns: Bools, members: list[Ints]
) -> Iterator[tuple[Bools, Ints, Floats]]:
    kept = score_rows(problem.n_samples)
    for has_view, samples in zip(patterns, members, strict=True):
        places, views = np.flatnonzero(np.isin(kept, samples)), np.flatnonzero(has_view).tolist()
        yield has_view, places, pattern_values(problem, kept[places], views, np.float32)


def _panels(name: str, view_widths: Floats, width: int) -> dict[str, Any]:
    """Runs of one view's columns."""
    edges = [0, *np.cumsum(view_widths, dtype=int).tolist()]
    by_view = [range(*ends, width) for ends in pairwise(edges)]
    return {
        f"n_{name}s": sum(map(len, by_view)),
        f"view_{name}_start": np.cumsum([1, *map(len, by_view)]),
        f"{name}_start": [start + 1 for start in chain(*by_view, edges[-1:])],
    }


def _used_rows(cells: Floats, starts: list[int]) -> dict[str, list[int]]:
    """The rows outside which each panel is zero."""
    used = [cells[:, start - 1 : stop - 1].any(axis=1) for start, stop in pairwise(starts)]
    return {
        "panel_top": [int(rows.argmax()) + 1 for rows in used],
        "panel_bottom": [len(rows) - int(rows[::-1].argmax()) for rows in used],
    }
