"""What became of each factor under each prior."""

from typing import Any

import numpy as np
import pandas as pd

from omicsprior._store import DEFAULT_KEY, REFERENCE
from omicsprior.pl import _style as style
from omicsprior.pl._canvas import Canvas, Drawn, Save, Target
from omicsprior.pl._parts import (
    Columns,
    Legend,
    Rows,
    cells,
    say_empty,
    with_dagger_note,
    write_cell,
)
from omicsprior.pl._results import Data, Results

_FATES = {
    "stable": ("", "#CFE6F5"),
    "shrunk": ("\N{MINUS SIGN}", style.YELLOW),
    "inflated": ("+", style.GREEN),
    "reshaped": ("R", style.ORANGE),
    "split": ("S", style.PINK),
    "merged": ("M", style.BLUE),
    "vanished": ("V", style.RED),
    "unmatched": ("U", style.INK),
    "empty in the reference": ("", "#F6F6F6"),
}
_DARK = ("inflated", "merged", "vanished", "unmatched")


def fates(
    data: Data,
    *,
    key: str = DEFAULT_KEY,
    ax: Target = None,
    show: bool | None = None,
    save: Save = None,
) -> Drawn:
    """What became of each factor under each prior.

    A cell is hatched where the fits have not converged, the match is ambiguous, or Monte Carlo
    error could change the fate.
    """
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Patch

    results = Results.of(data, key)
    table, factors = results.table("factor_sensitivity"), results.stored.factors
    table = table[table["setting"] != REFERENCE].astype(
        {"setting": str, "factor": str, "fate": str}
    )
    canvas = Canvas(ax, show, save)
    if table.empty:
        say_empty(canvas.open(3.6, 1)[0], "No setting differs from the reference.")
        return canvas.finish()
    settings = pd.Index(table["setting"].unique())
    row, x = settings.get_indexer(table["setting"]), pd.Index(factors).get_indexer(table["factor"])
    dead = ~results.table("diagnostics", REFERENCE)["alive"].to_numpy()[x]
    fate = table["fate"].mask(dead & (table["fate"] == "stable"), "empty in the reference")
    unsure = (~table["converged"] | table["ambiguous"] | ~table["beyond_noise"]).to_numpy() & ~dead
    codes = np.full((len(settings), len(factors)), np.nan)
    codes[row, x] = pd.Index(_FATES).get_indexer(fate)

    rows = Rows.of(map(results.setting_label, settings), least=0.25, width=34)
    columns = Columns.of(results.marked(factors), 0.27)
    hatch: Any = dict(
        facecolor=(1, 1, 1, 0.45), edgecolor=style.GREY, hatch="////", hatch_linewidth=0.5, lw=0
    )
    entries = [
        (Patch(color=colour), f"{name} ({letter})" if letter else name)
        for name, (letter, colour) in _FATES.items()
        if name in set(fate)
    ]
    legend = Legend(entries + [(Patch(**hatch), "not established")] * bool(unsure.any()))
    (ax,) = canvas.open(
        rows.width + columns.width + legend.width + 0.2,
        max(rows.height + columns.height + 0.35, legend.height + 0.3),
    )
    colours = ListedColormap([colour for _, colour in _FATES.values()])
    cells(ax, rows, columns, codes, cmap=colours, vmin=-0.5, vmax=len(_FATES) - 0.5)
    ax.bar(x[unsure], np.diff(rows.edges)[row[unsure]], 1, rows.edges[row[unsure]], **hatch)
    for column, y, name in zip(x, rows.y[row], fate, strict=True):
        if letter := _FATES[name][0]:
            write_cell(ax, column, y, letter, dark=name in _DARK)
    ax.set_xlabel(with_dagger_note("", columns.labels))
    legend.draw(ax)
    return canvas.finish()
