"""Transforms that bring intensities and counts to a scale where noise is about Gaussian."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from omicsprior._arrays import Floats
from omicsprior._inputs.matrix import Matrix, cells, divide_rows, with_cells


@dataclass(frozen=True)
class Transform:
    forward: Callable[[Floats], Floats]
    inverse: Callable[[Floats], Floats]
    needs: str = ""
    """What the values must be: "non-negative", "positive" or anything."""


TRANSFORMS = {
    "none": Transform(np.asarray, np.asarray),
    "log1p": Transform(np.log1p, np.expm1, "non-negative"),
    "lognorm": Transform(np.log1p, np.expm1, "non-negative"),
    "log": Transform(np.log, np.exp, "positive"),
    "asinh": Transform(np.arcsinh, np.sinh),
}


def transformed(view: str, values: Matrix, transform: str, size: Floats) -> Matrix:
    """Sparse stays sparse. Only "lognorm" uses the rows' size factors."""
    _check_domain(view, values, transform)
    if transform == "lognorm":
        values = divide_rows(values, size)
    return with_cells(values, TRANSFORMS[transform].forward(cells(values)))


def restored(values: Floats, transform: str, size: Floats) -> Floats:
    """Dense transformed values, back on the scale of the data."""
    original = TRANSFORMS[transform].inverse(values)
    if TRANSFORMS[transform].needs:
        original = np.maximum(original, 0)
    return original * size[:, None] if transform == "lognorm" else original


def _check_domain(view: str, values: Matrix, transform: str) -> None:
    needs = TRANSFORMS[transform].needs
    if needs and (cells(values) < 0).any():
        raise ValueError(
            f"View {view!r} has negative values, and transform={transform!r} needs {needs} ones. "
            "If only other views need it, give `transform` as a mapping from view to name."
        )
    if needs == "positive" and (isinstance(values, sparse.csr_array) or (values == 0).any()):
        raise ValueError(f"View {view!r} has zeros, which have no logarithm. Use 'log1p'.")
