"""One factor's largest loadings under every prior."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from omicsprior._inputs.options import as_names, positive_whole_number
from omicsprior._store import DEFAULT_KEY, REFERENCE
from omicsprior.pl import _style as style
from omicsprior.pl._canvas import Canvas, Drawn, Save, Target
from omicsprior.pl._loadings import mark_delta
from omicsprior.pl._parts import (
    Legend,
    Rows,
    symbol,
    wrapped,
)
from omicsprior.pl._results import Data, Factor, Results

_GONE = ("unmatched", "merged")
"""Fates under which the factor in the same position is another one."""


def loadings_across_settings(
    data: Data,
    factor: Factor,
    *,
    view: str | None = None,
    n_top: int = 10,
    settings: Sequence[str] | None = None,
    gene_symbols: str | None = None,
    key: str = DEFAULT_KEY,
    ax: Target = None,
    show: bool | None = None,
    save: Save = None,
) -> Drawn:
    """A factor's largest loadings under each prior, against the reference's 95% interval.

    A hollow marker means that the factor has not converged under that setting. A setting that has
    lost the factor is listed with its fate, and not drawn.

    Parameters
    ----------
    view
        By default, the one where the factor explains most.
    n_top
        How many of the reference's features to show.
    settings
        By default, all.
    gene_symbols
        The column of `var` with readable names. By default a usual one, such as `symbol`.
    """
    results = Results.of(data, key)
    name = results.factor(factor)
    (view,) = results.chosen_views(view and [view], name)
    fate = results.rows("factor_sensitivity", factor=name).set_index("setting")["fate"]
    others = [
        own for own in as_names("settings", settings) or results.stored.settings if own != REFERENCE
    ]
    for own in others:
        results.stored.check_setting(own)
    top = results.top_loadings(name, view, positive_whole_number("n_top", n_top), REFERENCE)
    rows = Rows.of(results.labels(view, top["feature"], gene_symbols), least=0.28, width=30)
    looks = {own: _look(results, name, own) for own in others if fate.get(own) not in _GONE}
    entries = [(symbol("|", style.INK, 7, ls="-", lw=6, mec=style.INK), "reference, 95% interval")]
    entries[0][0].set(color=style.LIGHT, solid_capstyle="butt")
    for own in others:
        handle = symbol(**looks[own]) if own in looks else symbol("", style.GREY)
        entries.append(
            (handle, results.setting_label(own) + ("" if own in looks else f": {fate[own]}"))
        )
    if not all(results.converged(name, own) for own in looks):
        entries.append((symbol("", style.GREY), "hollow: not converged"))
    legend = Legend(entries)

    canvas = Canvas(ax, show, save)
    (ax,) = canvas.open(rows.width + 3 + legend.width, max(rows.height, legend.height) + 0.75)
    ax.barh(rows.y, top["upper"] - top["lower"], 0.22, top["lower"], color=style.LIGHT, alpha=0.7)
    ax.vlines(top["mean"], rows.y - 0.11, rows.y + 0.11, color=style.INK, lw=1)
    offsets = np.linspace(-0.11, 0.11, len(looks) + 2)[1:-1]
    for (own, look), offset in zip(looks.items(), offsets, strict=True):
        # Every setting lists its loadings in the same order.
        means = results.table("loadings", own)["mean"][top.index]
        ax.plot(
            means,
            rows.y + offset,
            ls="",
            ms=3.5,
            mew=0.7,
            marker=look["marker"],
            color=look["colour"],
            mfc=look["mfc"],
        )
    rows.label(ax)
    mark_delta(ax, results.stored.info["delta"])
    ax.set(xlabel="Loading", title=wrapped(results.title(name, view=view), 36))
    legend.draw(ax)
    return canvas.finish()


def _look(results: Results, factor: str, setting: str) -> dict[str, Any]:
    position = results.stored.settings.index(setting) - 1
    colour = style.colour(position)
    face = colour if results.converged(factor, setting) else "none"
    return {"marker": style.marker(position), "colour": colour, "mfc": face}
