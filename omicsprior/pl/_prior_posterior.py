"""A factor's loadings before and after seeing the data."""

from collections.abc import Sequence

import numpy as np

from omicsprior._store import DEFAULT_KEY
from omicsprior.pl import _style as style
from omicsprior.pl._canvas import Canvas, Drawn, Save, Target
from omicsprior.pl._parts import Legend, Rows, symbol
from omicsprior.pl._results import Data, Factor, Results

_BANDS = ((0.5, 8.0), (0.9, 4.0), (0.99, 1.0))
"""Central shares of the loadings, and the widths of their lines."""
_SIDES = (("prior", style.GREY, -0.08), ("posterior", style.BLUE, 0.08))


def prior_posterior(
    data: Data,
    factor: Factor,
    *,
    view: str | Sequence[str] | None = None,
    key: str = DEFAULT_KEY,
    ax: Target = None,
    show: bool | None = None,
    save: Save = None,
) -> Drawn:
    """The spread of a factor's loadings under the reference prior and in the posterior.

    Bars hold the central 50%, 90% and 99% of the loadings, on the prior's own scale.
    A posterior that reaches beyond the prior means that the prior is too narrow for the data.

    Parameters
    ----------
    view
        One view or several. By default, all.
    """
    results = Results.of(data, key)
    name = results.factor(factor)
    views = results.chosen_views(view, name) if view else results.views
    rows = Rows.of(views if len(results.views) > 1 else [""], least=0.48, width=24)
    entries = [(symbol("s", colour, 7), side) for side, colour, _ in _SIDES]
    entries += [
        (symbol("", style.INK, ls="-", lw=width, solid_capstyle="butt"), f"{share:.0%}")
        for share, width in _BANDS
    ]
    legend = Legend(entries)
    canvas = Canvas(ax, show, save)
    (ax,) = canvas.open(rows.width + 3.4 + legend.width, max(rows.height, legend.height) + 0.75)
    for y, own in zip(rows.y, views, strict=True):
        table = results.rows("prior_posterior", factor=name, view=own)
        for side, colour, offset in _SIDES:
            for share, width in _BANDS:
                ends = np.interp([(1 - share) / 2, (1 + share) / 2], table["quantile"], table[side])
                ax.plot(ends, [y + offset] * 2, color=colour, lw=width, solid_capstyle="butt")
    rows.label(ax)
    ax.axvline(0, color=style.LIGHT, lw=0.6, zorder=0)
    ax.set(xlabel="Loading", title=results.title(name))
    legend.draw(ax)
    return canvas.finish()
