"""All draws of all settings, in an HDF5 file that the user names."""

import hashlib
import os
import shutil
from contextlib import ExitStack
from dataclasses import fields
from functools import cached_property
from os import PathLike
from pathlib import Path

import h5py
import numpy as np

from omicsprior._arrays import Floats
from omicsprior._files import whole_file
from omicsprior._posterior.draws import Draws
from omicsprior._posterior.fit import Fit
from omicsprior._store.format import FORMAT_VERSION

_MARK = "omicsprior_draws_format"


class DrawsWriter:
    """Collects fits beside the target, which is replaced only by `finish`."""

    def __init__(self, path: str | PathLike[str], *, append: bool = False) -> None:
        self.path, self._append = Path(path).expanduser().resolve(), append
        if not (self.path.parent.is_dir() and os.access(self.path.parent, os.W_OK)):
            raise ValueError(f"`draws_file`: {self.path.parent} is not a folder you can write to.")
        if self.path.exists() and not _is_draws_file(self.path):
            raise ValueError(
                f"`draws_file`: {self.path} exists and is not a file of draws. Name another."
            )
        self._pending = ExitStack()

    @cached_property
    def _partial(self) -> Path:
        partial = self._pending.enter_context(whole_file(self.path))
        if self._append:
            shutil.copyfile(self.path, partial)
        return partial

    def add(self, setting: str, fit: Fit) -> None:
        with h5py.File(self._partial, "a") as file:
            file.attrs[_MARK] = FORMAT_VERSION
            group = file.require_group(_group_name(setting, fit.score_mean))
            group.clear()
            group.attrs["setting"] = setting
            for part in fields(Draws):
                group[part.name] = getattr(fit.draws, part.name)

    def finish(self) -> None:
        self._pending.close()

    def discard(self, error: BaseException) -> None:
        self._pending.__exit__(type(error), error, error.__traceback__)


def holds_draws(path: str | PathLike[str], setting: str, score_mean: Floats) -> bool:
    """Whether the file is there, and has the draws of the fit with these scores."""
    if not _is_draws_file(Path(path)):
        return False
    with h5py.File(path) as file:
        return _group_name(setting, score_mean) in file


def read_all_draws(path: str | PathLike[str], setting: str, score_mean: Floats) -> Draws:
    path = Path(path).expanduser()
    if not holds_draws(path, setting, score_mean):
        raise ValueError(
            f"The draws of the setting {setting!r} are not in {path}: the file has moved, or "
            "another run wrote it. Pass its new place as `draws_file=`."
        )
    with h5py.File(path) as file:
        group = file[_group_name(setting, score_mean)]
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
