"""The layout of the `uns` entry, restricted to what both Python's and R's readers can take."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype, union_categoricals

from omicsprior._summaries.labels import categorical

FORMAT_VERSION = 1
DEFAULT_KEY = "omicsprior"
REFERENCE = "reference"

type Scalar = str | int | float | bool
type Tables = Mapping[str, pd.DataFrame]
type Arrays = Mapping[str, NDArray[Any]]


def pack(info: Mapping[str, Scalar], tables: Tables, arrays: Arrays) -> dict[str, Any]:
    """One flat entry: scalars, tables, and `arrays`, a dict of matrices."""
    for name, array in arrays.items():
        if array.ndim != 2:
            raise ValueError(f"Only matrices can be stored, but {name!r} has {array.ndim} axes.")
    return {
        "format_version": FORMAT_VERSION,
        **info,
        **{name: portable(table) for name, table in tables.items()},
        "arrays": dict(arrays),
    }


def portable(table: pd.DataFrame) -> pd.DataFrame:
    """The table with a plain index, and only categorical, number and boolean columns."""
    return pd.DataFrame({name: _portable_column(table[name]) for name in table}, copy=False)


def _portable_column(column: pd.Series) -> Any:
    if isinstance(column.dtype, pd.CategoricalDtype):
        values = column.array
        names = pd.Index(values.categories.astype(str), dtype=object)
        return pd.Categorical.from_codes(values.codes, names, validate=False)
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return column.to_numpy()
    kind = infer_dtype(column, skipna=True) if column.notna().any() else "string"
    if kind in ("string", "mixed", "mixed-integer"):
        return categorical(column.map(str, na_action="ignore"))
    if kind == "boolean" and not column.hasnans:
        return column.to_numpy(bool)
    return column.to_numpy(np.float64, na_value=np.nan)


def stack(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Join tables with the same columns. Unlike `pd.concat`, text never leaves its categories."""
    parts = [portable(table) for table in tables if len(table)] or [portable(tables[0])]

    def joined(name: str) -> Any:
        columns = [part[name] for part in parts]
        is_text = isinstance(columns[0].dtype, pd.CategoricalDtype)
        return union_categoricals(columns) if is_text else np.concatenate(columns)

    return pd.DataFrame({name: joined(name) for name in parts[0]}, copy=False)


def with_setting(table: pd.DataFrame, setting: str) -> pd.DataFrame:
    """The table with a first column that names the setting."""
    column = pd.Categorical.from_codes(np.zeros(len(table), np.int8), [setting])
    return pd.DataFrame(
        {"setting": column} | {name: table[name].array for name in table}, copy=False
    )
