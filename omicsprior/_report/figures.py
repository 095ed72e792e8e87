"""Plots as images that travel inside the page."""

import base64
import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

_SVG: Any = {
    "savefig.format": "svg",
    "savefig.dpi": 160,
    "svg.fonttype": "path",
    "svg.hashsalt": "omicsprior",
}


@dataclass(frozen=True)
class Picture:
    source: str
    caption: str


def picture(caption: str, plot: Callable[..., Any], *arguments: Any, **options: Any) -> Picture:
    """Drawn in matplotlib's default style, whatever the user's own, which is left as it was."""
    import matplotlib.style

    image = io.BytesIO()
    with matplotlib.style.context(["default", _SVG]), warnings.catch_warnings():
        # The tables show every name in the browser's fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        plot(*arguments, **options, show=False, save=image)
    return Picture(
        "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode(), caption
    )
