"""h5mu and h5ad files, for R."""

from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData

from omicsprior import _store, _study_files, export
from omicsprior._inputs import modalities
from omicsprior._store import REFERENCE, Stored


def read(path: str) -> AnnData | MuData:
    data = _study_files.read(Path(path))
    if isinstance(data, MuData):
        data.update()
    return data


def write(
    data: AnnData | MuData, path: str, *, overwrite: bool, mofa_key: str | None = None
) -> None:
    suffix = ".h5mu" if isinstance(data, MuData) else ".h5ad"
    _study_files.check_output(Path(path), [suffix], overwrite=overwrite)
    for key in data.uns:
        _complete(data, _store.read(data, key))
    if mofa_key is not None:
        export.mofa_slots(data, key=mofa_key, overwrite=True)
    _study_files.write(data, Path(path))


def _complete(data: AnnData | MuData, stored: Stored) -> None:
    """Add the slots that R has no place for: those of a bare matrix, and a MuData's own `varm`.

    Slots that came from R are kept, because they have followed any renaming since the fit.
    """
    views = modalities(data)
    scores = stored.table("scores", REFERENCE).set_index("sample")[stored.factors]
    for part in (data, *views.values()):
        part.obsm.setdefault(f"X_{stored.key}", _by_name(scores, part.obs_names))
    if "loadings" not in stored:
        return
    slot, mask = f"{stored.key}_loadings", f"{stored.key}_used"
    loadings = stored.table("loadings", REFERENCE)
    for name, part in views.items():
        if slot not in part.varm:
            own = loadings[loadings["view"] == name]
            means = own.pivot(index="feature", columns="factor", values="mean")
            part.varm[slot] = _by_name(means.reindex(columns=stored.factors), part.var_names)
            part.var[mask] = part.var_names.isin(means.index)
    if isinstance(data, MuData):
        # This MuData was built just now, so its features are those of its views in order.
        data.varm[slot] = np.concatenate([part.varm[slot] for part in views.values()])
        data.var[mask] = np.concatenate([part.var[mask] for part in views.values()])


def _by_name(table: pd.DataFrame, names: pd.Index) -> np.ndarray:
    return table.set_axis(table.index.astype(str)).reindex(names, fill_value=0).to_numpy(np.float32)
