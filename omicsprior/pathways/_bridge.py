"""Running the R code of `r/R/bioconductor*.R`: through rpy2, or in the R that hosts Python."""

import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import pandas as pd

from omicsprior._resources import source_folder

type Export = Callable[[str, str, str], object]

_LOAD = """function(folder) {
  functions <- new.env(parent = baseenv())
  for (file in list.files(folder, "^bioconductor", full.names = TRUE)) sys.source(file, functions)
  functions$bioconductor_export
}"""

_one_caller = threading.RLock()
_host_export: Export | None = None


class BioconductorUnavailable(ImportError):
    """R, rpy2 or a Bioconductor package is not installed."""


def use_host_r(export: Export | None) -> None:
    """Send look-ups to the R package's own `bioconductor_export`."""
    global _host_export
    _host_export = export


def is_hosted() -> bool:
    """Whether Python runs inside R. `rpycall` is the module through which reticulate calls back."""
    return _host_export is not None or "rpycall" in sys.modules


def run_query(query: str, argument: str) -> dict[str, pd.DataFrame]:
    """The tables that R answers with, by name. Every column is categorical text."""
    with _one_caller, tempfile.TemporaryDirectory() as folder:
        (_host_export or _loaded_export())(query, argument, folder)
        tables = {
            path.stem: pd.read_csv(path, dtype="category", keep_default_na=False)
            for path in Path(folder).glob("*.csv")
        }
    if "failure" in tables:
        kind, message = tables["failure"].iloc[0]
        raise BioconductorUnavailable(message) if kind == "missing" else ValueError(message)
    return tables


def r_version() -> str:
    """The version of the R that answers look-ups. Starts it."""
    return str(run_query("versions", "base")["packages"]["version"].iloc[0])


def save_r_object(value: Any, path: Path) -> None:
    """Write an rpy2 object as an RDS file."""
    with _one_caller:
        _started_r().baseenv["saveRDS"](value, str(path))


@cache
def _loaded_export() -> Export:
    # rpy2's low-level interface has no conversion rules, which worker threads would not inherit.
    load = sys.modules["__main__"].r[_LOAD] if is_hosted() else _started_r().evalr(_LOAD)
    export: Export = load(str(source_folder("r") / "R"))
    return export


def _started_r() -> ModuleType:
    _locate_r()
    try:
        from rpy2 import rinterface

        rinterface.initr()
    except (ImportError, OSError, RuntimeError, ValueError) as error:
        raise BioconductorUnavailable(
            f"This look-up runs in R through rpy2, which did not load ({error}). Install it with "
            "`pip install rpy2`, or use a cache filled by `omicsprior prepare` on another machine."
        ) from error
    return rinterface


def _locate_r() -> None:
    """Point rpy2 at the R beside this Python, which is off the PATH in an inactive environment."""
    own_r = Path(sys.prefix, "lib", "R")
    if own_r.is_dir():
        os.environ.setdefault("R_HOME", str(own_r))
    home = os.environ.get("R_HOME")
    if not (Path(home).is_dir() if home else shutil.which("R") or sys.platform == "win32"):
        raise BioconductorUnavailable(
            "This look-up needs R, which was not found. Install R and `pip install rpy2`, or use "
            "a cache filled by `omicsprior prepare` on another machine."
        )
