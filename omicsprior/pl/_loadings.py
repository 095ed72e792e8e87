"""A factor's largest loadings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from omicsprior._inputs.options import as_names, positive_whole_number
from omicsprior._messages import a_few
from omicsprior._store import DEFAULT_KEY, REFERENCE
from omicsprior.pl import _style as style
from omicsprior.pl._canvas import Canvas, Drawn, Save, Target
from omicsprior.pl._parts import (
    Legend,
    Rows,
    symbol,
    wrapped,
)
from omicsprior.pl._results import Data, Factor, Results

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MARKED_PATHWAYS = 3
_MEMBER_COLOURS = (style.RED, style.BLUE, style.GREEN, style.ORANGE, style.PINK, style.SKY)


def loadings(
    data: Data,
    factor: Factor,
    *,
    view: str | Sequence[str] | None = None,
    n_top: int = 15,
    pathway: str | Sequence[str] | None = None,
    gene_symbols: str | None = None,
    setting: str = REFERENCE,
    key: str = DEFAULT_KEY,
    ax: Target = None,
    show: bool | None = None,
    save: Save = None,
) -> Drawn:
    """A factor's largest loadings with 95% intervals, and which are members of its pathways.

    The grey band holds the loadings that are too small to matter (within delta).

    Parameters
    ----------
    view
        A view, or several for a panel each. By default, the one where the factor explains most.
    n_top
        How many features to show for each view.
    pathway
        The pathways whose members are marked; a feature in several gets the first one's mark. By
        default, the factor's three most probable pathways, if they are above 0.5.
    gene_symbols
        The column of `var` with readable names. By default a usual one, such as `symbol`.
    setting
        The prior setting to show.
    """
    results = Results.of(data, key)
    name, count = results.factor(factor), positive_whole_number("n_top", n_top)
    views, marked = results.chosen_views(view, name), _marked(results, name, pathway, setting)
    tops = [
        _with_marks(results, results.top_loadings(name, own, count, setting), marked)
        for own in views
    ]
    rows = [
        Rows.of(results.labels(own, top["feature"], gene_symbols), width=30)
        for own, top in zip(views, tops, strict=True)
    ]
    shown = sorted({mark for top in tops for mark in top["mark"]})
    names = [*marked, "other features"]
    legend = Legend(
        [(symbol(*_look(m, marked)), names[m]) for m in shown] if shown[0] < len(marked) else []
    )
    canvas = Canvas(ax, show, save)
    width = sum(own.width + (2.3 if len(views) == 1 else 1.8) for own in rows) + legend.width
    height = max(legend.height, *(own.height for own in rows)) + 0.75
    axes = canvas.open(width, height, 1, len(views))
    for panel, own, top, own_rows in zip(axes, views, tops, rows, strict=True):
        _draw(panel, top, own_rows, marked)
        mark_delta(panel, results.stored.info["delta"])
        panel.set_title(wrapped(results.title(name, setting, own), 26))
        panel.set_xlabel("Loading")
    legend.draw(axes[-1])
    return canvas.finish()


def mark_delta(ax: Axes, delta: float) -> None:
    ax.axvspan(-delta, delta, color=style.FAINT, lw=0, zorder=0)
    ax.axvline(0, color=style.LIGHT, lw=0.6, zorder=0)
    ax.use_sticky_edges = False
    ax.locator_params(axis="x", nbins=5)


def _marked(
    results: Results, factor: str, pathway: str | Sequence[str] | None, setting: str
) -> list[str]:
    table = results.rows("pathways", setting, factor=factor)
    if pathway is None:
        return (
            table[table["probability"] > 0.5]
            .nlargest(_MARKED_PATHWAYS, "probability")["pathway"]
            .tolist()
        )
    names = as_names("pathway", pathway)
    if unknown := set(names) - set(table["pathway"]):
        raise ValueError(
            f"The fit has no pathway {a_few(sorted(unknown))}. `op.get.pathways` lists them."
        )
    return names


def _with_marks(results: Results, top: pd.DataFrame, marked: list[str]) -> pd.DataFrame:
    """`mark` is the position of the first marked pathway that holds the feature, else one past."""
    marks = np.full(len(top), len(marked))
    for position, name in reversed(list(enumerate(marked))):
        members = results.rows("annotation", pathway=name, view=top["view"].iloc[0])["feature"]
        marks[top["feature"].astype(str).isin(members.tolist())] = position
    return top.assign(mark=marks)


def _look(mark: int, marked: list[str]) -> tuple[str, str]:
    if mark == len(marked):
        return "o", style.GREY if marked else style.INK
    return style.marker(mark + 1), _MEMBER_COLOURS[mark % len(_MEMBER_COLOURS)]


def _draw(ax: Axes, top: pd.DataFrame, rows: Rows, marked: list[str]) -> None:
    for mark, own in top.assign(y=rows.y).groupby("mark"):
        marker, colour = _look(mark, marked)
        ax.hlines(own["y"], own["lower"], own["upper"], color=colour, lw=1.1)
        ax.plot(own["mean"], own["y"], ls="", marker=marker, ms=4, color=colour)
    rows.label(ax)
