"""How much of each view each factor explains."""

import numpy as np

from omicsprior._arrays import Floats
from omicsprior._store import DEFAULT_KEY, REFERENCE
from omicsprior.pl import _style as style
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


def variance_explained(
    data: Data,
    *,
    setting: str = REFERENCE,
    by_group: bool = False,
    key: str = DEFAULT_KEY,
    ax: Target = None,
    show: bool | None = None,
    save: Save = None,
) -> Drawn:
    """The share of variance that each factor explains.

    One view gives bars with 95% intervals; several views or groups give a heat map.

    Parameters
    ----------
    setting
        The prior setting to show.
    by_group
        Show the groups that the fit was given as `group=`. They are stored for the reference.
    """
    if by_group and setting != REFERENCE:
        raise ValueError("Variance by group is stored for the reference setting only.")
    results = Results.of(data, key)
    rows = Rows.of(results.marked(results.stored.factors, setting), least=0.22)
    if by_group:
        table = results.table("variance_by_group").sort_values("view", kind="stable")
        pairs = table[["view", "group"]][:: len(rows.labels)].to_numpy(str)
        names = [group if len(results.views) == 1 else f"{view}: {group}" for view, group in pairs]
    else:
        table, names = results.table("variance_explained", setting), results.views
    percent = 100 * table[["mean", "lower", "upper"]].to_numpy().reshape(len(names), -1, 3).T
    canvas = Canvas(ax, show, save)
    if len(names) == 1:
        _bars(canvas, rows, percent[..., 0])
    else:
        _heat_map(canvas, rows, Columns.of(names, 0.5 if len(names) < 12 else 0.34), percent[0])
    measure = "Variance explained (%), with 95% interval" if len(names) == 1 else ""
    canvas.axes[0].set_xlabel(with_dagger_note(measure, rows.labels))
    canvas.axes[0].set_title("" if setting == REFERENCE else wrapped(setting))
    return canvas.finish()


def _bars(canvas: Canvas, rows: Rows, percent: Floats) -> None:
    (ax,) = canvas.open(3.6, rows.height + 0.55)
    ax.barh(rows.y, percent[0], 0.15, color=style.SKY)
    ax.hlines(rows.y, percent[1], percent[2], color=style.INK, lw=1)
    rows.label(ax)


def _heat_map(canvas: Canvas, rows: Rows, columns: Columns, percent: Floats) -> None:
    (ax,) = canvas.open(columns.width + 1.8, max(rows.height, 1.2) + columns.height + 0.45)
    top = max(float(np.nanmax(percent)), 1.0)
    mesh = cells(ax, rows, columns, percent, cmap="Blues", vmin=0, vmax=top)
    for row, column in np.argwhere(percent >= 0.05):
        value = percent[row, column]
        write_cell(ax, column, rows.y[row], f"{value:.1f}", dark=value > 0.6 * top)
    colour_bar(ax, mesh, "Variance (%)")
