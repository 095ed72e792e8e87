"""All draws of all settings, in an HDF5 file that the user names."""

import hashlib
import shutil
from dataclasses import fields
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

import h5py
import numpy as np

from omicsprior._arrays import Floats
from omicsprior._posterior.draws import Draws
from omicsprior._posterior.fit import Fit
from omicsprior._store.format import FORMAT_VERSION

_MARK = "omicsprior_draws_format"


class DrawsWriter:
    """Collects fits beside the target, which is replaced only by `finish`."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path).expanduser().resolve()
        if not self.path.parent.is_dir():
            raise ValueError(f"`draws_file`: the folder {self.path.parent} does not exist.")
        if self.path.exists() and not _is_draws_file(self.path):
            raise ValueError(
                f"`draws_file`: {self.path} exists and is not a file of draws. Name another."
            )
        self._folder = TemporaryDirectory(prefix=".omicsprior-", dir=self.path.parent)
        self._partial = Path(self._folder.name, self.path.name)

    def keep_existing(self) -> None:
        """Start from the fits that the file already holds."""
        if self.path.exists():
            shutil.copyfile(self.path, self._partial)

    def add(self, setting: str, fit: Fit) -> None:
        with h5py.File(self._partial, "a") as file:
            file.attrs[_MARK] = FORMAT_VERSION
            group = file.require_group(_group_name(setting, fit.score_mean))
            group.clear()
            group.attrs["setting"] = setting
            for part in fields(Draws):
                group[part.name] = getattr(fit.draws, part.name)

    def finish(self) -> None:
        self._partial.replace(self.path)
        self.discard()

    def discard(self) -> None:
        self._folder.cleanup()


def read_all_draws(path: str | PathLike[str], setting: str, score_mean: Floats) -> Draws:
    path = Path(path).expanduser()
    if not _is_draws_file(path):
        raise ValueError(f"There is no file of draws at {path}. If it moved, pass `draws_file=`.")
    with h5py.File(path) as file:
        group = file.get(_group_name(setting, score_mean))
        if group is None:
            raise ValueError(
                f"{path} has no draws of this analysis for the setting {setting!r}: "
                "another run wrote it."
            )
        return Draws(**{part.name: group[part.name][()] for part in fields(Draws)})


def _group_name(setting: str, score_mean: Floats) -> str:
    """Named by content, so that draws are never taken for those of another run."""
    content = setting.encode() + np.asarray(score_mean, np.float32).tobytes()
    return hashlib.sha256(content).hexdigest()[:24]


def _is_draws_file(path: Path) -> bool:
    if not (path.is_file() and h5py.is_hdf5(path)):
        return False
    with h5py.File(path) as file:
        return _MARK in file.attrs
