"""The verdicts at a glance."""

from collections.abc import Sequence

import numpy as np

from omicsprior._inputs.options import as_names
from omicsprior._messages import a_few
from omicsprior._store import DEFAULT_KEY
from omicsprior.pl import _style as style
from omicsprior.pl._canvas import Canvas, Drawn, Save, Target
from omicsprior.pl._parts import Legend, Rows, symbol, with_dagger_note
from omicsprior.pl._results import Data, Results

KINDS = ("factor", "pathway", "pathway_group", "direction", "feature", "sign", "magnitude")
VERDICTS = {"robust": style.BLUE, "sensitive": style.ORANGE, "unresolved": style.LIGHT}


def claims(
    data: Data,
    *,
    kind: str | Sequence[str] | None = None,
    key: str = DEFAULT_KEY,
    ax: Target = None,
    show: bool | None = None,
    save: Save = None,
) -> Drawn:
    """How many of each factor's claims are robust, sensitive and unresolved.

    Parameters
    ----------
    kind
        Count only these kinds of claim, such as `"pathway"`.
    """
    from matplotlib.ticker import MaxNLocator

    results = Results.of(data, key)
    table, factors = results.table("claims"), results.stored.factors
    if kinds := as_names("kind", kind):
        if unknown := [name for name in kinds if name not in KINDS]:
            raise ValueError(f"There is no kind {a_few(unknown)}; there are {list(KINDS)}.")
        table = table[table["kind"].isin(kinds)]
    rows = Rows.of(results.marked(factors), least=0.22)
    legend = Legend([(symbol("s", colour, 7), name) for name, colour in VERDICTS.items()])
    canvas = Canvas(ax, show, save)
    (ax,) = canvas.open(3.4 + legend.width, max(rows.height, legend.height) + 0.55)
    start = np.zeros(len(factors))
    for verdict, colour in VERDICTS.items():
        counts = table["factor"][table["verdict"] == verdict].astype(str).value_counts()
        counts = counts.reindex(factors, fill_value=0).to_numpy()
        ax.barh(rows.y, counts, 0.15, start, color=colour)
        start += counts
    rows.label(ax)
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    ax.set(xlabel=with_dagger_note("Claims", rows.labels), xlim=(0, max(1, 1.03 * start.max())))
    legend.draw(ax)
    return canvas.finish()
