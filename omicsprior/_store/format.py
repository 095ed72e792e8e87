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
SAME_AS_REFERENCE = "same as reference"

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
    # On disk a RangeIndex would take eight bytes a row.
    table = table.set_axis(pd.Index(np.arange(len(table), dtype=np.int32)))
    for name, dtype in table.dtypes.items():
        if not _is_portable(dtype):
            table[name] = _converted(table[name])
    return table


def _is_portable(dtype: Any) -> bool:
    if isinstance(dtype, pd.CategoricalDtype):
        return dtype.categories.inferred_type in ("string", "empty")
    return isinstance(dtype, np.dtype) and dtype.kind in "biuf"


def _converted(column: pd.Series) -> Any:
    known = column.notna().to_numpy()
    values = column.to_numpy(object, na_value=None)
    kind = infer_dtype(values[known])
    if kind == "boolean" and known.all():
        return values.astype(bool)
    if kind in ("boolean", "integer", "floating", "mixed-integer-float"):
        return np.where(known, values, np.nan).astype(np.float64)
    return categorical(values if kind == "string" else column.map(str, na_action="ignore"))


def stack(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Join tables with the same columns. Unlike `pd.concat`, text never leaves its categories."""
    parts = [portable(table) for table in tables if len(table)] or [portable(tables[0])]
    if len(parts) == 1:
        return parts[0]
    return pd.DataFrame(
        {name: _joined([part[name] for part in parts]) for name in parts[0]}, copy=False
    )


def _joined(columns: list[pd.Series]) -> Any:
    if not isinstance(columns[0].dtype, pd.CategoricalDtype):
        return np.concatenate(columns)
    # Categories read from disk have another dtype than fresh ones.
    return union_categoricals(
        [part.array.rename_categories(part.dtype.categories.astype(object)) for part in columns]
    )


def with_setting(table: pd.DataFrame, setting: str) -> pd.DataFrame:
    """The table with a first column that names the setting."""
    table = table.copy(deep=False)
    table.insert(0, "setting", pd.Categorical.from_codes(np.zeros(len(table), np.int8), [setting]))
    return table
