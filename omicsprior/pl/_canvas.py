"""Opening, showing and saving figures, in the same way for every plot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import IO, TYPE_CHECKING, Any, cast

import numpy as np

from omicsprior._files import whole_file
from omicsprior.pl._style import FONT_SIZE

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

type Target = Axes | Sequence[Axes] | None
type Save = str | PathLike[str] | IO[bytes] | None
type Drawn = Axes | list[Axes] | None

_DPI = 200


@dataclass
class Canvas:
    ax: Target
    show: bool | None
    save: Save
    axes: list[Axes] = field(default_factory=list)

    def open(
        self, width: float, height: float, rows: int = 1, columns: int = 1, **grid: Any
    ) -> list[Axes]:
        """The user's axes, or those of a new figure of this size in inches."""
        if self.ax is None:
            figure = self._figure(figsize=(width, height), layout="constrained")
            self.axes = list(figure.subplots(rows, columns, squeeze=False, **grid).flat)
        else:
            self.axes = list(np.ravel(cast(Any, self.ax)))
            if len(self.axes) != rows * columns:
                raise ValueError(f"`ax` must be {rows * columns} axes: one for each panel.")
        for ax in self.axes:
            ax.tick_params(labelsize=FONT_SIZE, length=2.5)
            ax.spines[["top", "right"]].set_visible(False)
            ax.grid(False)
        return self.axes

    def finish(self) -> Drawn:
        figure = cast("Figure", self.axes[0].get_figure(root=True))
        for ax in self.axes:
            _set_fonts(ax)
        if isinstance(self.save, str | PathLike):
            with whole_file(self.save) as partial:
                figure.savefig(partial, format=partial.suffix[1:] or "png", dpi=_DPI)
        elif self.save is not None:
            figure.savefig(self.save)
        has_window = figure.canvas.required_interactive_framework is not None
        if self.show or (self.show is None and self.ax is None and has_window):
            from matplotlib import pyplot

            pyplot.show()
        if self.show:
            return None
        return self.axes[0] if len(self.axes) == 1 else self.axes

    def _figure(self, **options: Any) -> Figure:
        """A figure that is only saved stays out of pyplot, which would keep it for ever."""
        if self.save is not None and not self.show:
            from matplotlib.figure import Figure

            return Figure(**options)
        from matplotlib import pyplot

        return pyplot.figure(**options)


def _set_fonts(ax: Axes) -> None:
    ax.title.set(size=FONT_SIZE + 1, parse_math=False)
    for axis in (ax.xaxis, ax.yaxis):
        axis.label.set(size=FONT_SIZE, parse_math=False)
