"""The variables of stan/inputs/observations.stan. Every block parses them, so they are short."""

from itertools import pairwise
from typing import Any

import numpy as np

from omicsprior._arrays import Floats
from omicsprior._engine.layout import Layout

_RADIX = 2**26  # finer than single precision; two such digits fit a double exactly


def observations(layout: Layout) -> dict[str, Any]:
    return _direct_pairs(layout) | _outcomes(layout.outcome)


def _direct_pairs(layout: Layout) -> dict[str, Any]:
    """The cells inside the panels, in fixed point."""
    shapes, direct = layout.shapes, layout.direct
    step = abs(direct).max(axis=0).astype(float).clip(1e-30) / (_RADIX // 2 - 1)
    columns = (slice(*ends) for ends in pairwise(np.subtract(shapes["panel_start"], 1)))
    parts = [
        np.rint(direct[top - 1 : bottom, own] / step[own]).astype(np.int32).T.ravel()
        for own, top, bottom in zip(
            columns, shapes["panel_top"], shapes["panel_bottom"], strict=True
        )
    ]
    padding = np.zeros(sum(map(len, parts)) % 2, np.int32)
    digits = np.concatenate([*parts, padding]) + _RADIX // 2
    pairs = digits[::2].astype(np.int64) * _RADIX + digits[1::2]
    return {"n_pairs": len(pairs), "direct_pairs": pairs, "direct_step": step}


def _outcomes(outcome: Floats) -> dict[str, Any]:
    cells = outcome.T.ravel()
    places = np.flatnonzero(cells) if 2 * np.count_nonzero(cells) < len(cells) else None
    values = cells if places is None else cells[places]
    # Stan parses a real faster than a small integer.
    gaps = np.diff([] if places is None else places, prepend=-1).astype(float)
    sizes = {"n_outcomes": len(values), "n_gaps": len(gaps)}
    return sizes | {"outcome_value": values, "outcome_gap": gaps}
