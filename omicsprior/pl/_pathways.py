"""The pathway-by-factor map."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from omicsprior._inputs.options import positive_whole_number
from omicsprior._store import DEFAULT_KEY, REFERENCE
from omicsprior.pl import _style as style
from omicsprior.pl._canvas import Canvas, Drawn, Save, Target
from omicsprior.pl._parts import (
    Columns,
    Legend,
    Rows,
    say_empty,
    symbol,
    with_dagger_note,
    wrapped,
)
from omicsprior.pl._results import Data, Factor, Results

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DIRECTIONS = {"up": ("^", style.RED), "down": ("v", style.BLUE), "mixed": ("o", style.GREY)}
_FULL_AREA = 85
_VISIBLE = 0.05


def pathways(
    data: Data,
    *,
    factors: Factor | Iterable[Factor] | None = None,
    n_top: int = 5,
    min_probability: float = 0.5,
    setting: str = REFERENCE,
    key: str = DEFAULT_KEY,
    ax: Target = None,
    show: bool | None = None,
    save: Save = None,
) -> Drawn:
    """The probability that each pathway is active on each factor, and its direction.

    A marker's area is the probability. It is hollow where the factor has not converged. The lead
    term of a credible group is shown even if it is not probable alone.

    Parameters
    ----------
    factors
        By default, all.
    n_top
        The most pathways that one factor adds to the map.
    min_probability
        A pathway, or the group that it leads, must reach this on some factor.
    setting
        The prior setting to show.
    """
    if not 0 <= min_probability <= 1:
        raise ValueError(f"`min_probability` must be between 0 and 1, not {min_probability!r}.")
    results = Results.of(data, key)
    names = results.factors(factors)
    table = _with_groups(results, names, setting)
    best = table[table["best"] >= min_probability].sort_values(
        ["x", "best"], ascending=[True, False]
    )
    shown = (
        best.groupby("x").head(positive_whole_number("n_top", n_top))["pathway"].unique().tolist()
    )
    canvas = Canvas(ax, show, save)
    if not shown:
        why = (
            f"No pathway reaches a probability of {min_probability:g}."
            if len(table)
            else "The fit has no pathways."
        )
        say_empty(canvas.open(3.6, 1)[0], why)
        return canvas.finish()

    table = table[table["pathway"].isin(shown) & (table["best"] >= _VISIBLE)]
    rows, columns = Rows.of(shown, least=0.2), Columns.of(results.marked(names, setting), 0.26)
    table = table.assign(y=rows.y[pd.Index(shown).get_indexer(table["pathway"])])
    legend = _legend(grouped=table["group"].notna().any())
    (ax,) = canvas.open(
        rows.width + columns.width + legend.width + 0.3,
        max(rows.height + columns.height + 0.35, legend.height + 0.3)
        + 0.2 * (setting != REFERENCE),
    )
    _draw(ax, table, np.array([results.converged(name, setting) for name in names]))
    rows.stripe(ax)
    rows.label(ax)
    columns.label(ax)
    ax.set(
        xlabel=with_dagger_note("", columns.labels),
        title="" if setting == REFERENCE else wrapped(setting),
    )
    legend.draw(ax)
    return canvas.finish()


def _with_groups(results: Results, factors: list[str], setting: str) -> pd.DataFrame:
    """`group` is the probability of the group that the pathway leads, if it has other members."""
    table = results.table("pathways", setting)[["pathway", "factor", "probability", "direction"]]
    table = table.astype({"pathway": str, "factor": str})
    groups = results.table("pathway_groups", setting).query("size > 1").drop_duplicates("group")
    leads = groups[["lead", "factor", "probability"]].set_axis(
        ["pathway", "factor", "group"], axis=1
    )
    table = table.merge(leads.astype({"pathway": str, "factor": str}), how="left")
    table["x"] = pd.Index(factors).get_indexer(table["factor"])
    return table[table["x"] >= 0].assign(best=table[["probability", "group"]].max(axis=1))


def _draw(ax: Axes, table: pd.DataFrame, converged: np.ndarray) -> None:
    ax.vlines(
        range(len(converged)),
        0,
        1,
        color=style.FAINT,
        lw=0.8,
        zorder=0,
        transform=ax.get_xaxis_transform(),
    )
    for direction, (marker, colour) in _DIRECTIONS.items():
        own = table[table["direction"] == direction]
        faces = np.where(converged[own["x"]], colour, "none").tolist()
        ax.scatter(
            own["x"],
            own["y"],
            _FULL_AREA * own["probability"],
            marker=marker,
            facecolors=faces,
            edgecolors=colour,
            lw=0.7,
        )
    leads = table[table["group"].notna()]
    ax.scatter(
        leads["x"],
        leads["y"],
        1.6 * _FULL_AREA * leads["group"],
        marker="s",
        facecolors="none",
        edgecolors=style.INK,
        lw=0.6,
    )


def _legend(*, grouped: bool) -> Legend:
    entries = [(symbol(*look, 7), name) for name, look in _DIRECTIONS.items()]
    entries += [
        (symbol("o", style.INK, (_FULL_AREA * p) ** 0.5), f"P = {p:g}") for p in (1, 0.5, 0.1)
    ]
    if grouped:
        entries.append((symbol("s", style.INK, 10, mfc="none", mew=0.6), "P of the group it leads"))
    return Legend(entries, wrap=16)
