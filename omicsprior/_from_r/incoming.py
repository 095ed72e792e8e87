"""From what `r/R/to-python.R` sends to Python values.

Assays are used where they lie, so whoever reads an object with assays should `release` it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData
from scipy import sparse

import omicsprior
from omicsprior._inputs.containers import joined, modalities

type Message = dict[str, Any]


def from_r(value: Any) -> Any:
    """Every dict is a message whose `type` says how to read it."""
    if isinstance(value, dict):
        return _READERS[value["type"]](value)
    if isinstance(value, list):
        return [from_r(item) for item in value]
    # R writes 10 as a double.
    return int(value) if isinstance(value, float) and value.is_integer() else value


def release(value: Any) -> None:
    """Free the assays now: their holder may be part of a cycle, and R may not call again soon."""
    if isinstance(value, AnnData | MuData):
        for part in modalities(value).values():
            part.X = None
            for name in list(part.layers):
                del part.layers[name]


def _mapping(message: Message) -> dict[str, Any]:
    return dict(zip(message["keys"], map(from_r, message["values"]), strict=True))


def _array(message: Message) -> np.ndarray:
    values = message["values"]
    return values.astype(message.get("dtype") or values.dtype, copy=False)


def _text(message: Message) -> pd.Categorical:
    levels = pd.Index(message["levels"], dtype=object)
    column = pd.Categorical.from_codes(message["codes"], levels, ordered=message["ordered"])
    return column.reorder_categories(levels.sort_values()) if message["sort"] else column


def _table(message: Message) -> pd.DataFrame:
    names = message["index"]
    index = pd.RangeIndex(message["n_rows"]) if names is None else pd.Index(names, dtype=object)
    return pd.DataFrame(_mapping(message), index=index, copy=False)


def _sparse(message: Message) -> sparse.csr_matrix:
    """The columns of R's features x samples matrix are the rows of this one."""
    parts = message["values"], message["indices"], message["pointers"]
    return sparse.csr_matrix(parts, shape=message["shape"][::-1])


def _view(message: Message) -> AnnData:
    parts = ("X", "obs", "var", "obsm", "varm", "layers", "uns")
    return AnnData(**{name: from_r(message.get(name)) for name in parts})


def _study(message: Message) -> MuData:
    study = joined(from_r(message["views"]))
    obs, obsm = from_r(message["obs"]), from_r(message["obsm"])
    rows = obs.index.get_indexer(study.obs_names)
    study.obs = obs.iloc[rows]
    study.obsm.update({name: values[rows] for name, values in obsm.items()})
    study.uns.update(from_r(message["uns"]))
    return study


def _file(message: Message) -> AnnData | MuData:
    from omicsprior._from_r.files import read

    return read(message["path"])


_READERS: dict[str, Callable[[Message], Any]] = {
    "mapping": _mapping,
    "array": _array,
    "text": _text,
    "flags": lambda message: pd.array(message["values"], "boolean"),
    "table": _table,
    "dense": lambda message: message["values"].T,
    "sparse": _sparse,
    "view": _view,
    "study": _study,
    "file": _file,
    "record": lambda message: getattr(omicsprior, message["class"])(**_mapping(message)),
}
