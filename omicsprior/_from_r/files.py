"""h5mu and h5ad files, for R."""

from pathlib import Path

from anndata import AnnData
from mudata import MuData

from omicsprior import _store, export
from omicsprior._cli import studies


def read(path: str) -> AnnData | MuData:
    data = studies.read(Path(path))
    if isinstance(data, MuData):
        data.update()
    return data


def write(data: AnnData | MuData, path: str, *, overwrite: bool = False) -> None:
    suffix = ".h5mu" if isinstance(data, MuData) else ".h5ad"
    studies.check_output(Path(path), [suffix], overwrite=overwrite)
    _refill(data)
    studies.write(data, Path(path))


def write_for_muon(data: AnnData | MuData, path: str, *, key: str, overwrite: bool) -> None:
    _refill(data)
    export.mofa_slots(data, key=key, overwrite=True)
    write(data, path, overwrite=overwrite)


def _refill(data: AnnData | MuData) -> None:
    """R has no slots for some of what Python keeps beside `uns`, such as a MuData's `varm`."""
    for key in list(data.uns):
        _store.refill(data, key)
