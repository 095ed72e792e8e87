"""Answers from Bioconductor, cached with the versions of the packages that gave them."""

import hashlib
import logging
from pathlib import Path

import numpy as np
import pandas as pd

from omicsprior._cache import cache_folder
from omicsprior._files import whole_file
from omicsprior.pathways import _bridge

type Tables = dict[str, pd.DataFrame]


def look_up(query: str, argument: str, *, refresh: bool = False) -> Tables:
    """The answer to a query. R is asked only if the cache lacks it or its packages have changed."""
    path = cache_folder("annotations") / f"{query}-{argument}.v1.npz"
    if not refresh and path.is_file():
        cached = _load(path)
        if _is_current(cached["packages"]):
            return cached
    tables = _bridge.run_query(query, argument)
    try:
        _save(tables, path)
    except OSError as error:
        logging.getLogger("omicsprior").warning("The annotation was not cached: %s", error)
    return tables


def origin(tables: Tables, title: str) -> str:
    """One line that names a source, its date, and the versions of the packages that hold it."""
    packages = tables["packages"]
    date = next((f" of {date}" for date in packages["date"] if date), "")
    versions = ", ".join(f"{row.package} {row.version}" for row in packages.itertuples())
    return f"{title}{date} ({versions})"


def _is_current(packages: pd.DataFrame) -> bool:
    """Whether the installed packages are those cached. With none installed, the cache stands."""
    unchanged = map(_unchanged, packages["description"], packages["md5"], strict=True)
    if not _bridge.is_hosted() and all(unchanged):
        return True
    try:
        installed = _bridge.run_query("versions", " ".join(packages["package"]))["packages"]
    except _bridge.BioconductorUnavailable:
        return True
    return list(installed["version"]) == list(packages["version"])


def _unchanged(description: str, md5: str) -> bool:
    try:
        content = Path(description).read_bytes()
    except OSError:
        return False
    return hashlib.md5(content, usedforsecurity=False).hexdigest() == md5


def _save(tables: Tables, path: Path) -> None:
    arrays = {}
    for name, table in tables.items():
        for heading, column in table.items():
            arrays[f"{name}.{heading}"] = column.cat.codes.to_numpy()
            arrays[f"{name}.{heading}.levels"] = column.cat.categories.to_numpy(str)
    path.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(path) as partial, partial.open("wb") as file:
        np.savez_compressed(file, **arrays)


def _load(path: Path) -> Tables:
    columns: dict[str, dict[str, pd.Categorical]] = {}
    with np.load(path) as arrays:
        for key in arrays:
            if not key.endswith(".levels"):
                name, heading = key.split(".")
                column = pd.Categorical.from_codes(arrays[key], arrays[f"{key}.levels"])
                columns.setdefault(name, {})[heading] = column
    return {name: pd.DataFrame(table) for name, table in columns.items()}
