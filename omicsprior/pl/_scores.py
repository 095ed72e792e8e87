"""Scores of samples, with their uncertainty."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from omicsprior._inputs.containers import obs_column
from omicsprior._store import DEFAULT_KEY, REFERENCE
from omicsprior.get._reading import present_samples
from omicsprior.pl import _style as style
from omicsprior.pl._canvas import Canvas, Drawn, Save, Target
from omicsprior.pl._parts import (
    Columns,
    Legend,
    colour_bar,
    symbol,
    wrapped,
)
from omicsprior.pl._results import Data, Factor, Results

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_GROUPS = 60
_FEW_VALUES = 6
_Z = 1.96


def scores(
    data: Data,
    factor: Factor,
    *,
    by: str | None = None,
    versus: Factor | None = None,
    setting: str = REFERENCE,
    key: str = DEFAULT_KEY,
    ax: Target = None,
    show: bool | None = None,
    save: Save = None,
) -> Drawn:
    """Each sample's score on a factor, with its 95% interval.

    Parameters
    ----------
    factor
        The factor on the vertical axis.
    by
        A column of `obs`. Labels, and numbers with at most six values, split the samples into
        groups; other numbers go on the horizontal axis.
    versus
        A second factor for the horizontal axis. `by` then gives the colours.
    setting
        The prior setting to show.
    """
    results = Results.of(data, key)
    name = results.factor(factor)
    other = None if versus is None else results.factor(versus)
    points = _points(results, name, other or name, setting, by)
    canvas = Canvas(ax, show, save)
    if other:
        _plane(canvas, points, by)
        canvas.axes[0].set_xlabel(results.title(other, setting))
    elif isinstance(points["by"].dtype, pd.CategoricalDtype):
        _groups(canvas, points, by)
    else:
        (ax,) = canvas.open(3.8, 2.8)
        _draw(ax, points["by"], points, style.BLUE, len(points))
        ax.set_xlabel(wrapped(by or ""))
    canvas.axes[0].axhline(0, color=style.LIGHT, lw=0.6, zorder=0)
    canvas.axes[0].set_ylabel(wrapped(results.title(name, setting), 36))
    return canvas.finish()


def _points(
    results: Results, factor: str, other: str, setting: str, by: str | None
) -> pd.DataFrame:
    """The fitted samples that the object still has."""
    mean, sd = results.table("scores", setting), results.table("score_sd", setting)
    samples = mean["sample"].to_numpy(object)
    points = pd.DataFrame(
        {"y": mean[factor], "y_sd": sd[factor], "x": mean[other], "x_sd": sd[other]}
    )
    values = obs_column(results.data, by, samples) if by else pd.Series("", samples)
    present = pd.Index(samples).isin(present_samples(results.data))
    if not present.any():
        raise ValueError("None of the fitted samples is in the object. Were they renamed?")
    return points[present].assign(by=grouped(values[present]).array)


def grouped(values: pd.Series) -> pd.Series:
    """Categories, with one for missing values, unless the values are measurements."""
    if values.dtype.kind in "iuf" and values.nunique() > _FEW_VALUES:
        return values.astype(float)
    groups = values.astype("category").cat.remove_unused_categories()
    if len(groups.cat.categories) > MAX_GROUPS:
        raise ValueError(
            f"`obs[{values.name!r}]` has {len(groups.cat.categories)} different labels, and at "
            f"most {MAX_GROUPS} can be drawn."
        )
    names = [
        f"{name:.10g}" if isinstance(name, float) else str(name) for name in groups.cat.categories
    ]
    order = list(dict.fromkeys([*names, *["missing"] * groups.hasnans]))
    labels = np.array([*names, "missing"], object)[groups.cat.codes]
    return pd.Series(pd.Categorical(labels, order), values.index)


def _groups(canvas: Canvas, points: pd.DataFrame, by: str | None) -> None:
    names = points["by"].cat.categories
    columns = Columns.of(names, float(np.clip(3.2 / len(names), 0.3, 3.2)))
    (ax,) = canvas.open(columns.width + 0.8, 2.5 + columns.height)
    for position, name in enumerate(names):
        own = points[points["by"] == name].sort_values("y")
        x = position + 0.8 * ((np.arange(len(own)) + 0.5) / len(own) - 0.5)
        _draw(ax, x, own, _colour(name, position), len(points))
    columns.label(ax)
    ax.tick_params(axis="x", length=0)
    ax.set_xlabel(wrapped(by) if by else "Samples, in order of score")


def _plane(canvas: Canvas, points: pd.DataFrame, by: str | None) -> None:
    if not isinstance(points["by"].dtype, pd.CategoricalDtype):
        (ax,) = canvas.open(4.4, 3.4)
        many = len(points) > style.MANY_POINTS
        _draw(ax, points["x"], points, style.LIGHT, len(points), crosses=True)
        dots = ax.scatter(
            points["x"],
            points["y"],
            4 if many else 14,
            points["by"],
            lw=0,
            zorder=3,
            cmap="viridis",
            rasterized=many,
        )
        colour_bar(ax, dots, wrapped(by or "", 22))
        return
    names = points["by"].cat.categories
    looks = [(style.marker(i), _colour(name, i)) for i, name in enumerate(names)]
    entries = [(symbol(*look), name) for look, name in zip(looks, names, strict=True) if by]
    legend = Legend(entries, title=wrapped(by or "", 30))
    (ax,) = canvas.open(3.7 + legend.width, max(3.4, legend.height + 0.8))
    for (marker, colour), name in zip(looks, names, strict=True):
        own = points[points["by"] == name]
        _draw(ax, own["x"], own, colour, len(points), marker=marker, crosses=True)
    legend.draw(ax)


def _colour(name: str, position: int) -> str:
    return style.GREY if name == "missing" else style.colour(position)


def _draw(
    ax: Axes,
    x: Any,
    points: pd.DataFrame,
    colour: str,
    total: int,
    *,
    marker: str = "o",
    crosses: bool = False,
) -> None:
    many = total > style.MANY_POINTS
    x, y = np.asarray(x), points["y"].to_numpy()
    ends, gap = np.array([-_Z, _Z, np.nan]), np.zeros(3)
    # One line broken by NaN is drawn far faster than a collection of segments.
    faint: Any = dict(color=colour, lw=0.4 if many else 0.7, alpha=0.3, rasterized=many, zorder=1)
    arms = [(gap, ends), (ends, gap)] if crosses else [(gap, ends)]
    for start in range(0, len(x), 5_000):
        part = slice(start, start + 5_000)
        for across, up in arms:
            xs = x[part, None] + np.outer(points["x_sd"].iloc[part], across)
            ys = y[part, None] + np.outer(points["y_sd"].iloc[part], up)
            ax.plot(xs.ravel(), ys.ravel(), **faint)
    ax.plot(x, y, ls="", marker=marker, ms=1.8 if many else 3, mew=0, color=colour, rasterized=many)
