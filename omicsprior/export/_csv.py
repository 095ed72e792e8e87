"""Every table of a result as a CSV file."""

from collections.abc import Iterator
from csv import QUOTE_NONNUMERIC
from os import PathLike
from pathlib import Path

import pandas as pd
from anndata import AnnData
from mudata import MuData

from omicsprior import _store, get
from omicsprior._files import whole_file
from omicsprior._store import DEFAULT_KEY

_STARTS_A_FORMULA = r"^(?=[\t\r']|\s*[=+\-@])"
_WITH_MORE_COLUMNS = {"loadings": get.loadings, "pathways": get.pathways}
_FOR_READING_BACK = ("active_draws", "chain_modes", "score_sd")


def csv(
    data: AnnData | MuData,
    folder: str | PathLike[str],
    *,
    overwrite: bool = False,
    key: str = DEFAULT_KEY,
) -> list[Path]:
    """Write each table of a result to `folder/<table>.csv`, in long form and for every setting.

    The files are UTF-8 with a byte-order mark, which spreadsheets need. Text that a spreadsheet
    would run as a formula gets a leading apostrophe.

    Parameters
    ----------
    data
        An object that holds a result.
    folder
        Made if it does not exist.
    overwrite
        Replace files of the same names.
    key
        Where the result is stored.

    Returns
    -------
    The files written.
    """
    names = [
        name
        for name in _store.read(data, key).table_names
        if name not in _FOR_READING_BACK and not name.startswith("input_")
    ]
    paths = [Path(folder).expanduser() / f"{name}.csv" for name in names]
    if not overwrite and (taken := [path for path in paths if path.exists()]):
        raise FileExistsError(f"{taken[0]} exists. Pass `overwrite=True`, or name another folder.")
    paths[0].parent.mkdir(parents=True, exist_ok=True)
    for name, path in zip(names, paths, strict=True):
        with (
            whole_file(path) as partial,
            partial.open("w", encoding="utf-8-sig", newline="") as out,
        ):
            for position, part in enumerate(_parts(data, name, key)):
                _as_text(part).to_csv(
                    out, header=position == 0, index=False, quoting=QUOTE_NONNUMERIC
                )
    return paths


def _parts(data: AnnData | MuData, name: str, key: str) -> Iterator[pd.DataFrame]:
    """The large tables come one setting at a time."""
    stored = _store.read(data, key)
    if name not in (*_WITH_MORE_COLUMNS, "scores"):
        yield stored.table(name)
        return
    accessor = _WITH_MORE_COLUMNS.get(name, get.score_intervals)
    for setting in stored.settings:
        table = accessor(data, setting=setting, key=key)
        table.insert(0, "setting", setting)
        yield table


def _as_text(table: pd.DataFrame) -> pd.DataFrame:
    """An apostrophe that was there already gets one too, so that the change can be undone."""

    def guarded(column: pd.Series) -> pd.Series:
        if column.dtype.kind in "biuf":
            return column
        names = column.astype("category").cat
        safe = names.categories.astype(object).str.replace(_STARTS_A_FORMULA, "'", regex=True)
        return names.rename_categories(safe)

    return pd.DataFrame({name: guarded(table[name]) for name in table})
