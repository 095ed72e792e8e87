"""Where pathway claims tip."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import pandas as pd

from omicsprior._store import DEFAULT_KEY, REFERENCE
from omicsprior.pl import _style as style
from omicsprior.pl._canvas import Canvas, Drawn, Save, Target
from omicsprior.pl._parts import (
    Legend,
    say_empty,
    symbol,
)
from omicsprior.pl._results import Data, Factor, Results

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PARAMETERS = {
    "enrichment": "Enrichment",
    "inclusion": "Prior odds of inclusion, relative to reference",
}


def tipping(
    data: Data,
    factor: Factor,
    *,
    parameter: Literal["enrichment", "inclusion"] | None = None,
    key: str = DEFAULT_KEY,
    ax: Target = None,
    show: bool | None = None,
    save: Save = None,
) -> Drawn:
    """The probability of each of a factor's pathway claims as the prior changes.

    It needs `op.tl.tipping`. Bands reach two Monte Carlo errors each way, and a hollow marker
    is a value from a fit that has not converged. A claim holds above the dashed line.

    Parameters
    ----------
    parameter
        By default, a panel for each.
    """
    if parameter not in (None, *_PARAMETERS):
        raise ValueError(f"`parameter` must be one of {list(_PARAMETERS)}, not {parameter!r}.")
    results = Results.of(data, key)
    name = results.factor(factor)
    table = results.rows("tipping", factor=name)
    claims = list(dict.fromkeys(zip(table["subject"], table["kind"], strict=True)))
    legend = Legend(
        [
            (
                symbol(style.marker(i), style.colour(i), 4, ls="-"),
                subject + " (group)" * (kind != "pathway"),
            )
            for i, (subject, kind) in enumerate(claims)
        ],
        wrap=36,
    )
    parameters = [parameter] if parameter else list(_PARAMETERS)
    canvas = Canvas(ax, show, save)
    width, height = 2.8 * len(parameters) + legend.width, max(2.5, legend.height + 0.7)
    axes = canvas.open(width, height, 1, len(parameters), sharey=True)
    for panel, own in zip(axes, parameters, strict=True):
        curves = table[table["parameter"] == own].sort_values("value")
        if curves.empty:
            say_empty(panel, f"No curve over {own}." if claims else f"{name} has no pathway claim.")
            continue
        for position, (subject, kind) in enumerate(claims):
            _curve(
                panel, curves[(curves["subject"] == subject) & (curves["kind"] == kind)], position
            )
        _frame(panel, curves, results.thresholds["hold"])
        panel.set(xlabel=_PARAMETERS[own], title=results.title(name))
    axes[0].set_ylabel("Probability that it is active")
    legend.draw(axes[-1])
    return canvas.finish()


def _curve(ax: Axes, curve: pd.DataFrame, position: int) -> None:
    x, p, error = curve["value"], curve["probability"], 2 * curve["mcse"]
    colour, marker = style.colour(position), style.marker(position)
    ax.fill_between(
        x, (p - error).clip(0, 1), (p + error).clip(0, 1), color=colour, alpha=0.15, lw=0
    )
    ax.plot(x, p, color=colour, lw=1.1, marker=marker, ms=3.5, mew=0.7, mfc="white")
    ax.plot(
        x[curve["converged"]], p[curve["converged"]], ls="", color=colour, marker=marker, ms=3.5
    )


def _frame(ax: Axes, curves: pd.DataFrame, hold: float) -> None:
    from matplotlib.ticker import LogLocator, StrMethodFormatter

    ax.set(xscale="log", ylim=(-0.03, 1.03))
    wide = curves["value"].max() > 150 * curves["value"].min()
    ax.xaxis.set_major_locator(LogLocator(subs=(1,) if wide else (1, 2, 5)))
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    ax.minorticks_off()
    ax.axhline(hold, color=style.GREY, lw=0.8, ls="--", zorder=0)
    for value in curves["value"][curves["method"] == REFERENCE].unique():
        ax.axvline(value, color=style.LIGHT, lw=0.8, zorder=0)
