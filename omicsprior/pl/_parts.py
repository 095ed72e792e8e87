"""Labels, legends and grids that several plots share. Names are drawn whole, and never as maths."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np

from omicsprior._arrays import Floats
from omicsprior.pl._results import UNCONVERGED
from omicsprior.pl._style import FAINT, FONT_SIZE, GREY, INK

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

LINE = 0.135
"""The height of a line of text, in inches."""


def wrapped(name: str, width: int = 44) -> str:
    """Broken after spaces, underscores and slashes where it can be."""
    pattern = rf".{{1,{width}}}$|.{{1,{width - 1}}}[ _/-]|.{{{width}}}"
    return "\n".join(line.rstrip() for line in re.findall(pattern, " ".join(name.split())))


def text_width(labels: Iterable[str]) -> float:
    """Of the longest line, in inches."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font, measure = FontProperties(size=FONT_SIZE), text_to_path.get_text_width_height_descent
    lines = sorted((line for label in labels for line in label.split("\n")), key=len)
    return max((measure(line, font, False)[0] for line in lines[-5:]), default=0) / 72


@dataclass(frozen=True, eq=False)
class Rows:
    """Named rows from top to bottom, each as high as its name needs. The unit is the inch."""

    labels: list[str]
    edges: Floats

    @classmethod
    def of(cls, names: Iterable[str], *, least: float = 0.18, width: int = 44) -> Self:
        labels = [wrapped(str(name), width) for name in names]
        heights = [max(least, LINE * (label.count("\n") + 1) + 0.05) for label in labels]
        return cls(labels, np.cumsum([0.0, *heights]))

    @property
    def y(self) -> Floats:
        return (self.edges[1:] + self.edges[:-1]) / 2

    @property
    def height(self) -> float:
        return float(self.edges[-1])

    @property
    def width(self) -> float:
        return text_width(self.labels)

    def label(self, ax: Axes) -> None:
        ax.set_yticks(self.y, self.labels, parse_math=False)
        ax.set_ylim(self.height, 0)
        ax.tick_params(axis="y", length=0)

    def stripe(self, ax: Axes) -> None:
        bands = (self.edges[:-1:2], 1, np.diff(self.edges)[::2])
        across = ax.get_yaxis_transform()
        ax.barh(*bands, align="edge", color=FAINT, alpha=0.6, lw=0, zorder=0, transform=across)


@dataclass(frozen=True, eq=False)
class Columns:
    """Named columns, `step` inches apart; names are upright if they fit and slanted if not."""

    labels: list[str]
    step: float

    @classmethod
    def of(cls, names: Iterable[str], step: float) -> Self:
        labels = [wrapped(str(name), 28) for name in names]
        lines = max(label.count("\n") + 1 for label in labels)
        return cls(labels, max(step, 1.5 * LINE * lines))

    @property
    def width(self) -> float:
        return self.step * len(self.labels)

    @property
    def slanted(self) -> bool:
        return text_width(self.labels) > self.step - 0.06

    @property
    def height(self) -> float:
        lines = max(label.count("\n") + 1 for label in self.labels)
        return LINE * lines + 0.72 * text_width(self.labels) * self.slanted

    def label(self, ax: Axes) -> None:
        slant: Any = dict(rotation=45, ha="right", rotation_mode="anchor") if self.slanted else {}
        ax.set_xticks(range(len(self.labels)), self.labels, parse_math=False, **slant)
        ax.set_xlim(-0.5, len(self.labels) - 0.5)


def cells(ax: Axes, rows: Rows, columns: Columns, values: Any, **colours: Any) -> Any:
    """A table of coloured cells."""
    edges = np.arange(len(columns.labels) + 1) - 0.5
    mesh = ax.pcolormesh(edges, rows.edges, values, edgecolors="white", lw=0.8, **colours)
    rows.label(ax)
    columns.label(ax)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return mesh


def write_cell(ax: Axes, x: float, y: float, text: str, *, dark: bool) -> None:
    ink = "white" if dark else INK
    ax.text(x, y, text, ha="center", va="center_baseline", size=7, color=ink, in_layout=False)


def colour_bar(ax: Axes, mesh: Any, label: str) -> None:
    """Of one size, however large the plot is."""
    from matplotlib.transforms import ScaledTranslation

    figure = ax.figure
    corner = figure.dpi_scale_trans + ScaledTranslation(1, 1, cast(Any, ax.transAxes))
    bar = figure.colorbar(mesh, cax=ax.inset_axes((0.1, -1.1, 0.1, 1.1), transform=corner))
    bar.set_label(label, size=FONT_SIZE, parse_math=False)
    bar.ax.tick_params(labelsize=FONT_SIZE, length=2)
    bar.outline.set_visible(False)


def symbol(marker: str, colour: str, size: float = 5, **options: Any) -> Artist:
    """A marker for a legend."""
    from matplotlib.lines import Line2D

    return Line2D([], [], marker=marker, color=colour, ms=size, **{"ls": "", **options})


@dataclass(frozen=True, eq=False)
class Legend:
    """Stands to the right of the axes, where it hides nothing."""

    entries: Sequence[tuple[Artist, str]]
    wrap: int = 30
    title: str = ""

    @property
    def labels(self) -> list[str]:
        return [wrapped(label, self.wrap) for _, label in self.entries]

    @property
    def width(self) -> float:
        return text_width([*self.labels, self.title]) + 0.5 if self.entries else 0

    @property
    def height(self) -> float:
        return sum(LINE * (label.count("\n") + 1) + 0.05 for label in self.labels)

    def draw(self, ax: Axes) -> None:
        if not self.entries:
            return
        legend = ax.legend(
            [handle for handle, _ in self.entries],
            self.labels,
            loc="upper left",
            bbox_to_anchor=(1, 1),
            borderaxespad=0.4,
            borderpad=0,
            handlelength=1.4,
            handletextpad=0.5,
            frameon=False,
            title=self.title,
            title_fontsize=FONT_SIZE,
            alignment="left",
            fontsize=FONT_SIZE,
        )
        for text in (*legend.get_texts(), legend.get_title()):
            text.set_parse_math(False)


def with_dagger_note(axis_label: str, names: Iterable[str]) -> str:
    if not any(name.endswith(UNCONVERGED) for name in names):
        return axis_label
    return f"{axis_label}\n{UNCONVERGED} not converged".lstrip()


def say_empty(ax: Axes, message: str) -> None:
    ax.text(0.5, 0.5, message, ha="center", size=FONT_SIZE, color=GREY, transform=ax.transAxes)
    ax.set_axis_off()
