"""What was run, and any stored table by name."""

from typing import Any

import pandas as pd

from omicsprior._store import DEFAULT_KEY, read
from omicsprior.get._reading import Data


def run(data: Data, *, key: str = DEFAULT_KEY) -> dict[str, Any]:
    """The `kind` of result, its `seed`, `delta`, `fingerprint`, `options` and other scalars."""
    return read(data, key).info


def table(
    data: Data, name: str, *, setting: str | None = None, key: str = DEFAULT_KEY
) -> pd.DataFrame:
    """A table as it is stored, with the rows of every setting unless one is named."""
    return read(data, key).table(name, setting)


def settings(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """Each `setting` with its `prior`, as text for `Prior.from_json`."""
    return read(data, key).table("settings")


def versions(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """The `name` and `version` of the software and of the annotation's sources."""
    return read(data, key).table("versions")


def notes(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """What was decided or left out while reading the data and the pathways."""
    return read(data, key).table("notes")
