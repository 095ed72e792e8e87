"""Plots as pictures, which R can draw on any of its devices."""

from io import BytesIO
from typing import Any

import numpy as np

from omicsprior import pl

_DPI = 200


def draw(name: str, *arguments: Any, save: str | None = None, **options: Any) -> dict[str, Any]:
    """A plot that is saved never enters pyplot, so it needs no window and is not kept."""
    axes = getattr(pl, name)(*arguments, save=save or BytesIO(), **options)
    figure = np.ravel(axes)[0].get_figure(root=True)
    picture = BytesIO()
    figure.savefig(picture, format="png", dpi=_DPI)
    return {"png": np.frombuffer(picture.getvalue(), np.uint8), "inches": figure.get_size_inches()}
