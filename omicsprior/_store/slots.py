"""Write results into an AnnData or a MuData, matching samples and features by name."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData

from omicsprior._arrays import Floats, Names
from omicsprior._inputs.containers import modalities
from omicsprior._model.problem import Problem
from omicsprior._store.format import Arrays, Tables, pack
from omicsprior._store.stored import check_container, is_result, read
from omicsprior._summaries.summary import Summary


def check_writable(data: AnnData | MuData, key: str, *, copy: bool = False) -> None:
    """Refuse now what would fail, or destroy something, after the sampling."""
    check_container(data)
    if not isinstance(key, str):
        raise TypeError(f"`key_added` must be text, not {type(key).__name__}.")
    if key in ("", ".") or "/" in key or not key.isprintable():
        raise ValueError(f"`key_added` must be a printable name without '/', not {key!r}.")
    views = {f" of view {name!r}": part for name, part in _own_views(data).items()}
    for where, part in {"": data, **views}.items():
        if key in part.uns and not is_result(part.uns[key]):
            raise ValueError(
                f"uns[{key!r}]{where} holds something else. Choose another `key_added`."
            )
    if data.isbacked and (copy or data.is_view):
        raise ValueError(
            "A backed object can only be written to whole and in place. "
            "Load it into memory to use `copy=True` or a slice of it."
        )


def check_views_hold_no_result(data: AnnData | MuData, key: str, cure: str) -> None:
    """A MuData's result fills each modality's slots, which may belong to a separate result."""
    for name, part in _own_views(data).items():
        if key in part.uns:
            raise ValueError(
                f"View {name!r} holds a result of its own in uns[{key!r}], which would be "
                f"replaced. {cure}"
            )


def _own_views(data: AnnData | MuData) -> Mapping[str, AnnData]:
    return modalities(data) if isinstance(data, MuData) else {}


def writable(data: AnnData | MuData, *, copy: bool = False) -> AnnData | MuData:
    """The object to write into: a copy, or `data` itself, no longer a view of anything."""
    if copy:
        data = data.copy()
    # As in scanpy: neither library has a public way to detach a view in place.
    if isinstance(data, MuData) and data.is_view:
        data._init_as_actual(data.copy())
    for view in modalities(data).values():
        if view.is_view:
            view._init_as_actual(view.copy())
    return data


def write(
    data: AnnData | MuData, key: str, entry: Mapping[str, Any], problem: Problem, summary: Summary
) -> None:
    """Fill `uns`, `obsm`, `varm` and `var` of an object that came from `writable`."""
    write_scores(data, key, problem.samples, summary.score_mean)
    _write_loadings(data, key, problem, summary.loadings.mean)
    data.uns[key] = entry


def amend(
    data: AnnData | MuData, key: str, *, tables: Tables | None = None, arrays: Arrays | None = None
) -> None:
    """Add or replace tables. The entry is replaced whole, because other objects may share it."""
    stored = read(data, key)
    added = pack({}, tables or {}, {**stored.arrays, **(arrays or {})})
    writable(data).uns[key] = {**stored.entry, **added}


def write_scores(data: AnnData | MuData, key: str, samples: Names, scores: Floats) -> None:
    """Samples that were not fitted get the prior mean, zero, so that neighbours can be found."""
    _follow_modalities(data)
    for view in _own_views(data).values():
        view.uns.pop(key, None)  # its tables would not describe the new slots
    names = pd.Index(samples)
    for part in (data, *_own_views(data).values()):
        part.obsm[f"X_{key}"] = _take_or_zero(scores, names.get_indexer(part.obs_names))
        for interval_of_older_scores in (f"{key}_lower", f"{key}_upper"):
            part.obsm.pop(interval_of_older_scores, None)


def _write_loadings(data: AnnData | MuData, key: str, problem: Problem, loadings: Floats) -> None:
    def put(part: AnnData | MuData, position: np.ndarray) -> None:
        part.varm[f"{key}_loadings"] = _take_or_zero(loadings, position)
        part.var[f"{key}_used"] = position >= 0

    fitted = dict(zip((view.name for view in problem.views), problem.view_slices, strict=True))
    overall = np.full(data.n_vars, -1)
    for name, part in modalities(data).items():
        features = fitted.get(name, slice(0, 0))
        found = pd.Index(problem.features[features]).get_indexer(part.var_names)
        position = np.where(found < 0, -1, found + features.start)
        put(part, position)
        if isinstance(data, MuData):
            place = np.ravel(data.varmap[name]).astype(np.intp)  # from 1; 0 is "not in this view"
            overall[place > 0] = position[place[place > 0] - 1]
    if isinstance(data, MuData):
        put(data, overall)


def _take_or_zero(values: Floats, position: np.ndarray) -> Floats:
    return np.where(position[:, None] < 0, np.float32(0), values[position])


def _follow_modalities(data: AnnData | MuData) -> None:
    """Modalities may have been filtered since the MuData last looked; saving would do the same."""
    if isinstance(data, MuData):
        data.update()
