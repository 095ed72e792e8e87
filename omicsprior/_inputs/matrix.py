"""One stored form for each matrix, so that the user's storage never changes an answer."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from anndata import AnnData
from scipy import sparse

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._inputs.memory import check_memory
from omicsprior._messages import a_few

type Matrix = Floats | sparse.csr_array

_SPARSE_BELOW = 0.5
_BLOCK_CELLS = 2**22
_BYTES_A_DENSE_CELL = 24


def stored_matrix(view: str, part: AnnData, layer: str | None) -> Any:
    """The view's `X` or layer, in memory. It may be the user's own array: never write to it."""
    if layer is not None and layer not in part.layers:
        raise ValueError(
            f"View {view!r} has no layer {layer!r}; it has {a_few(filter(None, part.layers), 20)}. "
            "Give `layer` as a mapping from view to name if the views differ."
        )
    stored: Any = part.X if layer is None else part.layers[layer]
    if stored is None:
        raise ValueError(f"View {view!r} has no `X`. Name a `layer`.")
    if hasattr(stored, "to_memory"):
        stored = stored.to_memory()
    if not sparse.issparse(stored):
        check_memory(
            stored.size * stored.dtype.itemsize,
            f"View {view!r}, dense and of shape {stored.shape},",
            "Store it sparse, or pass a slice of it.",
        )
    if np.ma.isMaskedArray(stored):
        stored = np.ma.filled(stored.astype(np.float64), np.nan)
    stored = stored if sparse.issparse(stored) else np.asarray(stored)
    if stored.dtype.kind not in "biuf":
        raise TypeError(
            f"View {view!r} holds values of type {stored.dtype}. Convert them to numbers, "
            "with NaN for missing cells."
        )
    return stored


def canonical(stored: Any, rows: Ints, columns: Ints) -> Matrix:
    """A float64 copy of some cells: CSR if most are zero, else dense, however they came."""
    if sparse.issparse(stored):
        part = sparse.csr_array(stored)[rows][:, columns].astype(np.float64, copy=False)
        part.sum_duplicates()
        part.eliminate_zeros()
        return part if part.nnz < _SPARSE_BELOW * len(rows) * len(columns) else part.toarray()
    check_memory(
        _BYTES_A_DENSE_CELL * len(rows) * len(columns),
        f"Reading {len(rows):,} x {len(columns):,} dense values",
        "Select `features` first, or store the matrix sparse.",
    )
    part = stored[np.ix_(rows, columns)]
    if np.count_nonzero(part) >= _SPARSE_BELOW * part.size:
        return part.astype(np.float64, copy=False)
    # SciPy's sparse arrays have no float16.
    part = part.astype(np.result_type(part, np.float32), copy=False)
    return sparse.csr_array(part).astype(np.float64, copy=False)


def cells(values: Matrix) -> Floats:
    """Every stored cell, flat. The zeros of a sparse matrix are not among them."""
    return values.data if isinstance(values, sparse.csr_array) else values.ravel()


def with_cells(values: Matrix, new: Floats | Bools) -> Matrix:
    """A matrix like `values` with other stored cells."""
    if isinstance(values, sparse.csr_array):
        return sparse.csr_array((new, values.indices, values.indptr), values.shape)
    return np.reshape(new, values.shape)


def missing(values: Matrix) -> Matrix:
    """True where a cell is NaN."""
    return with_cells(values, np.isnan(cells(values)))


def zero_filled(values: Matrix) -> Matrix:
    """For sums over the observed cells."""
    absent = np.isnan(cells(values))
    return with_cells(values, np.where(absent, 0, cells(values))) if absent.any() else values


def divide_rows(values: Matrix, by: Floats) -> Matrix:
    if isinstance(values, sparse.csr_array):
        return with_cells(values, values.data / np.repeat(by, np.diff(values.indptr)))
    return values / by[:, None]


def row_blocks(n_rows: int, cells_in_row: int) -> Iterator[slice]:
    """Slices of rows that are small enough to be dense."""
    step = max(1, _BLOCK_CELLS // max(1, cells_in_row))
    return (slice(start, start + step) for start in range(0, n_rows, step))


@dataclass(frozen=True)
class Moments:
    """Of each column's observed cells; zero where there are none."""

    mean: Floats
    variance: Floats

    @property
    def varies(self) -> Bools:
        """By more than the rounding error of the mean."""
        return np.sqrt(self.variance) > 1e-10 * abs(self.mean)


def column_moments(values: Matrix) -> Moments:
    n_rows, n_columns = values.shape
    count = np.maximum(n_rows - missing(values).sum(axis=0), 1)
    mean = zero_filled(values).sum(axis=0) / count
    if isinstance(values, sparse.csr_array):
        deviations = with_cells(values, (values.data - mean[values.indices]) ** 2)
        zeros = n_rows - np.bincount(values.indices, minlength=n_columns)
        squares = zero_filled(deviations).sum(axis=0) + zeros * mean**2
    else:
        blocks = row_blocks(n_rows, n_columns)
        squares = sum(np.nansum((values[rows] - mean) ** 2, axis=0) for rows in blocks)
    return Moments(mean, squares / count)
