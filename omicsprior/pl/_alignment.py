"""How one setting's factors match the reference's."""

from typing import Literal

import numpy as np

from omicsprior._store import DEFAULT_KEY, REFERENCE
from omicsprior.pl._canvas import Canvas, Drawn, Save, Target
from omicsprior.pl._parts import (
    Columns,
    Rows,
    cells,
    colour_bar,
    with_dagger_note,
    wrapped,
    write_cell,
)
from omicsprior.pl._results import Data, Results

_MEASURES = {"loading_cosine": "Loading cosine", "score_correlation": "Score correlation"}
_WRITTEN = 0.3


def alignment(
    data: Data,
    setting: str,
    *,
    measure: Literal["loading_cosine", "score_correlation"] = "loading_cosine",
    key: str = DEFAULT_KEY,
    ax: Target = None,
    show: bool | None = None,
    save: Save = None,
) -> Drawn:
    """The similarity of each factor of the reference to each factor of another setting.

    A clean match is a dark diagonal. Two dark cells in a row suggest a split, and two in a column
    a merger.

    Parameters
    ----------
    setting
        The setting to compare with the reference.
    measure
        Compare the loadings or the scores.
    """
    if measure not in _MEASURES:
        raise ValueError(f"`measure` must be one of {list(_MEASURES)}, not {measure!r}.")
    results = Results.of(data, key)
    table, factors = results.table("alignment", setting), results.stored.factors
    if table.empty:
        raise ValueError(f"Name a setting other than the reference: {results.stored.settings[1:]}.")
    values = (
        table.pivot(index="factor", columns="other_factor", values=measure)
        .loc[factors, factors]
        .to_numpy()
    )
    rows = Rows.of(results.marked(factors), least=0.3)
    columns = Columns.of(results.marked(factors, setting), 0.32)
    label = with_dagger_note(
        wrapped(results.setting_label(setting)), [*rows.labels, *columns.labels]
    )
    canvas = Canvas(ax, show, save)
    (ax,) = canvas.open(columns.width + 1.9, max(rows.height, 1.2) + columns.height + 0.45)
    mesh = cells(ax, rows, columns, values, cmap="RdBu", vmin=-1, vmax=1)
    for row, column in np.argwhere(abs(values) >= _WRITTEN):
        value = values[row, column]
        write_cell(
            ax, column, rows.y[row], f"{value:.2f}".replace("0.", "."), dark=abs(value) > 0.6
        )
    colour_bar(ax, mesh, _MEASURES[measure])
    ax.set(xlabel=label, ylabel=REFERENCE)
    return canvas.finish()
