"""Which samples each view holds."""

import numpy as np

from omicsprior._store import DEFAULT_KEY
from omicsprior.pl import _style as style
from omicsprior.pl._canvas import Canvas, Drawn, Save, Target
from omicsprior.pl._parts import Rows, text_width
from omicsprior.pl._results import Data, Results


def overview(
    data: Data,
    *,
    key: str = DEFAULT_KEY,
    ax: Target = None,
    show: bool | None = None,
    save: Save = None,
) -> Drawn:
    """Which fitted samples each view holds, and how complete they are.

    Samples are sorted by the views that they have. Grey marks a sample absent from a view, and a
    paler blue one with missing values.
    """
    from matplotlib import colormaps

    results = Results.of(data, key)
    views = results.views
    shares = results.table("sample_views")["observed_share"].to_numpy().reshape(-1, len(views)).T
    shares = shares[:, np.lexsort(np.vstack([-shares.sum(0), shares[::-1] == 0]))]
    features = results.table("features").groupby("view", observed=True)["likelihood"]
    rows = Rows.of(views, least=0.42, width=24)
    notes = [
        f"{np.count_nonzero(own):,} samples\n"
        f"{features.size()[view]:,} features, {features.first()[view]}"
        for view, own in zip(views, shares, strict=True)
    ]
    canvas = Canvas(ax, show, save)
    (ax,) = canvas.open(rows.width + 4.2 + text_width(notes), rows.height + 0.55)
    colours = colormaps["Blues"].with_extremes(bad=style.LIGHT)
    edges = np.arange(shares.shape[1] + 1)
    absent = np.ma.masked_equal(shares, 0)
    ax.pcolormesh(edges, rows.edges, absent, cmap=colours, vmin=-0.2, vmax=1.3, rasterized=True)
    ax.hlines(rows.edges[1:-1], 0, edges[-1], color="white", lw=3)
    rows.label(ax)
    for y, note in zip(rows.y, notes, strict=True):
        ax.text(
            1.02, y, note, va="center", size=style.FONT_SIZE, transform=ax.get_yaxis_transform()
        )
    ax.spines[:].set_visible(False)
    keys = ["grey: absent"] * bool((shares == 0).any())
    keys += ["pale: partly missing"] * bool(((shares > 0) & (shares < 0.95)).any())
    ax.set_xlabel(f"Samples ({'; '.join(keys)})" if keys else "Samples")
    return canvas.finish()
