"""Fitted against observed covariance."""

from omicsprior._store import DEFAULT_KEY
from omicsprior.pl import _style as style
from omicsprior.pl._canvas import Canvas, Drawn, Save, Target
from omicsprior.pl._parts import Legend, symbol
from omicsprior.pl._results import Data, Results


def covariance(
    data: Data,
    *,
    key: str = DEFAULT_KEY,
    ax: Target = None,
    show: bool | None = None,
    save: Save = None,
) -> Drawn:
    """Fitted against observed correlations, for pairs of top features and of others.

    Points near the diagonal are reproduced by the model. A band along zero is structure that the
    factors miss; a slope below one is too much shrinkage.
    """
    results = Results.of(data, key)
    table = results.table("covariance")
    view = table["view"].to_numpy(object)
    within = view == table["other_view"].to_numpy(object)
    parts = [("between views", ~within, style.LIGHT, "o")]
    parts += [
        (f"within {name}", within & (view == name), style.colour(i), style.marker(i))
        for i, name in enumerate(results.views)
    ]
    parts = [part for part in parts if part[1].any()]
    legend = Legend(
        [(symbol(marker, colour), name) for name, _, colour, marker in parts] * (len(parts) > 1)
    )
    canvas = Canvas(ax, show, save)
    (ax,) = canvas.open(3.4 + legend.width, max(3.3, legend.height + 0.5))
    for _, chosen, colour, marker in parts:
        own = table[chosen]
        ax.plot(
            own["observed"],
            own["fitted"],
            ls="",
            marker=marker,
            ms=2.2,
            mew=0,
            alpha=0.7,
            color=colour,
            rasterized=True,
        )
    ax.axline((0, 0), slope=1, color=style.INK, lw=0.7)
    ticks = [-1, -0.5, 0, 0.5, 1]
    ax.set(xlim=(-1, 1), ylim=(-1, 1), xticks=ticks, yticks=ticks)
    ax.set(xlabel="Observed correlation", ylabel="Fitted correlation")
    legend.draw(ax)
    return canvas.finish()
