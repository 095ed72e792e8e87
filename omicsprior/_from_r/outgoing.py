"""From Python values to what `r/R/from-python.R` reads."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from os import PathLike, fspath
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData
from scipy import sparse

from omicsprior._inputs import modalities
from omicsprior._store.stored import is_result

_LARGEST_R_INTEGER = 2**31 - 1


def to_r(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, int) and abs(value) > _LARGEST_R_INTEGER:
        return float(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, PathLike):
        return fspath(value)
    if isinstance(value, list | tuple):
        return {"type": "sequence", "values": [to_r(item) for item in value]}
    if isinstance(value, np.ndarray):
        return _array(value)
    if isinstance(value, pd.DataFrame):
        return _table(value)
    if isinstance(value, AnnData | MuData):
        return _container(value)
    if is_dataclass(value):
        parts = {part.name: getattr(value, part.name) for part in fields(value)}
        return _mapping(parts) | {"type": "record", "class": type(value).__name__}
    if hasattr(value, "data_vars"):
        return _draws(value)
    if isinstance(value, Mapping):
        return _mapping(value)
    raise TypeError(f"A {type(value).__name__} cannot be handed to R.")


def slots(data: AnnData | MuData, key: str) -> dict[str, Any]:
    """What a call wrote under `key`, in an object that came from R with none of it but `uns`."""
    views = {name: _annotations(part) for name, part in modalities(data).items()}
    for name, part in modalities(data).items():
        mask = pd.DataFrame(part.var).filter(items=[f"{key}_used"])
        views[name]["var"] = _table(mask, names=False)
    return {
        "type": "slots",
        "result": to_r(data.uns.get(key)),
        "views": _messages(views),
        "samples": _names(data.obs_names),
        "obsm": _matrices(data.obsm, skip=views if isinstance(data, MuData) else ()),
    }


def _mapping(values: Mapping[Any, Any]) -> dict[str, Any]:
    return _messages({name: to_r(value) for name, value in values.items()})


def _messages(messages: Mapping[Any, Any]) -> dict[str, Any]:
    return {"type": "mapping", "keys": _names(messages), "values": list(messages.values())}


def _names(names: Any) -> list[str]:
    return [str(name) for name in (names.tolist() if isinstance(names, pd.Index) else names)]


def _array(values: np.ndarray) -> dict[str, Any]:
    """R has only doubles, 32-bit integers and logicals. `dtype` lets the values come back whole."""
    kind = values.dtype.kind
    small = kind in "iu" and abs(values.astype(np.float64)).max(initial=0) <= _LARGEST_R_INTEGER
    in_r = bool if kind == "b" else np.int32 if small else np.float64
    return {"type": "array", "values": values.astype(in_r, order="F"), "dtype": values.dtype.name}


def _column(column: pd.Series) -> dict[str, Any]:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return _array(column.to_numpy())
    if column.dtype.kind in "biuf" or pd.api.types.infer_dtype(column) == "boolean":
        flags = column.dtype.kind in "bO"
        numbers = column.to_numpy(np.float64, na_value=np.nan)
        return {"type": "flags", "values": numbers} if flags else _array(numbers)
    text = pd.Categorical(column)
    return {
        "type": "text",
        "codes": text.codes.astype(np.int32) + 1,
        "levels": _names(text.categories),
        "ordered": bool(text.ordered),
        "factor": isinstance(column.dtype, pd.CategoricalDtype),
    }


def _table(table: pd.DataFrame, *, names: bool = True) -> dict[str, Any]:
    named = names and not pd.api.types.is_integer_dtype(table.index)
    return _messages({name: _column(column) for name, column in table.items()}) | {
        "type": "table",
        "index": _names(table.index) if named else None,
        "n_rows": len(table),
    }


def _assay(values: Any) -> dict[str, Any]:
    """Features in rows."""
    if not sparse.issparse(values):
        values = np.asarray(values)
        return {"type": "dense", "values": values.T.astype(bool if values.dtype == bool else float)}
    values = sparse.csr_array(values, dtype=np.float64, copy=True)
    values.sum_duplicates()
    if values.nnz > _LARGEST_R_INTEGER:
        raise ValueError(f"R's sparse matrices hold at most 2^31 values, not {values.nnz:,}.")
    return {
        "type": "sparse",
        "values": values.data,
        "indices": values.indices.astype(np.int32, copy=False),
        "pointers": values.indptr.astype(np.int32, copy=False),
        "shape": values.shape[::-1],
    }


def _matrices(slot: Mapping[str, Any], skip: Any = ()) -> dict[str, Any]:
    """A MuData also keeps, under each view's name, a mask of that view's samples."""
    kept = {
        name: values
        for name, values in slot.items()
        if name not in skip and isinstance(values, np.ndarray) and values.ndim == 2
    }
    return _mapping(kept)


def _annotations(part: AnnData) -> dict[str, Any]:
    return {"type": "parts", "obsm": _matrices(part.obsm), "varm": _matrices(part.varm)}


def _container(data: AnnData | MuData) -> dict[str, Any]:
    shared = {
        "obs": _table(data.obs, names=False),
        "samples": _names(data.obs_names),
        "uns": _mapping({key: entry for key, entry in data.uns.items() if is_result(entry)}),
    }
    if isinstance(data, MuData):
        views = modalities(data)
        obsm = _matrices(data.obsm, skip=views)
        return shared | {"type": "study", "views": _mapping(views), "obsm": obsm}
    layers = {"X": data.X} | {name: values for name, values in data.layers.items() if name}
    assays = {name: _assay(values) for name, values in layers.items() if values is not None}
    return (shared | _annotations(data)) | {
        "type": "view",
        "assays": _messages(assays),
        "var": _table(data.var, names=False),
        "features": _names(data.var_names),
    }


def _draws(tree: Any) -> dict[str, Any]:
    """An xarray tree, as lists of arrays with named dimensions."""

    def labelled(variable: Any) -> dict[str, Any]:
        names = [_names(variable[dimension].to_numpy()) for dimension in variable.dims]
        axes = {"dimensions": _names(variable.dims), "names": names}
        return _array(variable.to_numpy()) | axes | {"type": "labelled"}

    variables = {name: labelled(variable) for name, variable in tree.data_vars.items()}
    return _messages(variables | {name: _draws(child) for name, child in tree.children.items()})
