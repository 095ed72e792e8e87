"""The chains of one factor."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from omicsprior._arrays import Floats
from omicsprior._store import DEFAULT_KEY, REFERENCE
from omicsprior.pl import _style as style
from omicsprior.pl._canvas import Canvas, Drawn, Save, Target
from omicsprior.pl._parts import (
    wrapped,
)
from omicsprior.pl._results import Data, Factor, Results

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAX_BINS = 10


def traces(
    data: Data,
    factor: Factor,
    *,
    key: str = DEFAULT_KEY,
    ax: Target = None,
    show: bool | None = None,
    save: Save = None,
) -> Drawn:
    """Traces and rank histograms of the reference fit's chains, from the stored, thinned draws.

    The three rows are the factor's largest loading, its loading with the worst R-hat, and its scale
    in its main view. Chains that agree overlap in the traces and have flat rank histograms. `ax`
    takes six axes, row by row.
    """
    results = Results.of(data, key)
    name = results.factor(factor)
    quantities = _quantities(results, name)
    canvas = Canvas(ax, show, save)
    axes = canvas.open(6.6, 4.6, 3, 2, width_ratios=(2, 1))
    for (title, values), left, right in zip(quantities, axes[::2], axes[1::2], strict=True):
        for chain, own in enumerate(values):
            left.plot(own, color=style.colour(chain), lw=0.7, alpha=0.85)
        left.set_title(wrapped(title, 62))
        left.margins(x=0)
        _ranks(right, values)
    axes[2].set_ylabel(results.title(name))
    axes[-2].set_xlabel("Stored draw")
    axes[-1].set_xlabel("Rank among all draws")
    return canvas.finish()


def _quantities(results: Results, factor: str) -> list[tuple[str, Floats]]:
    table = results.rows("loadings", REFERENCE, factor=factor).reset_index(drop=True)
    draws, k = results.draws, results.stored.factors.index(factor)
    found = []
    for title, i in (
        ("Largest loading", table["mean"].abs().argmax()),
        ("Worst R-hat", table["rhat"].fillna(0).argmax()),
    ):
        row = table.iloc[i]
        (label,) = results.labels(row["view"], [row["feature"]])
        title = f"{title}: {label} (R-hat {row['rhat']:.2f}, ESS {row['ess']:.0f})"
        found.append((title, draws.loadings[:, :, i, k]))
    (view,) = results.chosen_views(None, factor)
    where = f" in {view}" if len(results.views) > 1 else ""
    return [
        *found,
        (f"Scale of the loadings{where}", draws.scale[:, :, results.views.index(view), k]),
    ]


def _ranks(ax: Axes, values: Floats) -> None:
    """One histogram for each chain, stacked; the dashed line is what agreement predicts."""
    n_chains, length = values.shape
    ranks = pd.Series(values.ravel()).rank(pct=True).to_numpy().reshape(values.shape)
    edges = np.linspace(0, 1, np.clip(length // 8, 2, _MAX_BINS) + 1)
    counts = np.array([np.histogram(own, edges)[0] for own in ranks])
    unit = 0.9 / counts.max()
    for chain, own in enumerate(counts):
        ax.stairs(chain + own * unit, edges, baseline=chain, fill=True, color=style.colour(chain))
    ax.hlines(np.arange(n_chains) + counts.mean() * unit, 0, 1, color=style.INK, lw=0.6, ls="--")
    named = np.arange(0, n_chains, 1 + n_chains // 7)
    ax.set_yticks(named + 0.4, [f"chain {chain + 1}" for chain in named])
    ax.set(xticks=[], xlim=(0, 1))
    ax.tick_params(length=0)
