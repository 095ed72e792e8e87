"""Reading and writing h5mu and h5ad files, for the command and for R."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

import anndata
import mudata

from omicsprior._files import whole_file

_READERS: dict[str, Callable[[Path], anndata.AnnData | mudata.MuData]] = {
    ".h5mu": mudata.read_h5mu,
    ".h5ad": anndata.read_h5ad,
}


def read(path: Path) -> anndata.AnnData | mudata.MuData:
    if path.suffix.lower() not in _READERS:
        raise ValueError(f"{path} must be an .h5mu or .h5ad file.")
    if not path.is_file():
        raise FileNotFoundError(f"{path} does not exist, or cannot be reached.")
    try:
        return _READERS[path.suffix.lower()](path)
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{path} cannot be read as {path.suffix}: {error}") from error


def write(data: anndata.AnnData | mudata.MuData, path: Path) -> None:
    with whole_file(path) as partial:
        data.write(partial)


def check_output(path: Path, suffixes: Iterable[str], *, overwrite: bool) -> None:
    """Refuse now what would fail, or destroy a file, after the long work."""
    if path.suffix.lower() not in suffixes:
        raise ValueError(f"{path} must end in {' or '.join(suffixes)}.")
    folder = path.resolve().parent
    if path.is_dir():
        raise ValueError(f"{path} is a folder.")
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise ValueError(f"Cannot write {path}: {folder} is not a folder that can be written to.")
    if path.exists() and not overwrite:
        raise ValueError(f"{path} exists. Pass --overwrite to replace it.")
