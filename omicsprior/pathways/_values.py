"""Cells of a user's table as names, confidences and signs."""

import re
import unicodedata
from collections.abc import Mapping
from types import MappingProxyType

import numpy as np
import pandas as pd

from omicsprior._arrays import Floats, Ints
from omicsprior._messages import a_few

GRADES: Mapping[str, float] = MappingProxyType({"A": 1.0, "B": 0.8, "C": 0.6, "D": 0.4, "E": 0.2})
"""The confidence given to each of DoRothEA's grades."""

# What copying from a web page or joining files leaves in a name.
_INVISIBLE = str.maketrans("\xa0\n\r", "   ", "\0\u200b\ufeff")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[mK]")
# Single names hold separators too (ADE5,7, PIP1;2, N,N-dimethylglycine), so every part of a list
# must look like a symbol, or every part like an Entrez id.
_SYMBOL = r"(?:[A-Z][\w.-]+|[a-z]\w+|\d{4,}[A-Z]\w+)"
_SEPARATOR = r" *(?:[,;|]|///) *"
_LIST = "|".join(rf"{part}(?:{_SEPARATOR}{part})+(?:{_SEPARATOR})?" for part in (_SYMBOL, r"\d+"))
_MONTH = "(?:jan|feb|mar|mrz|apr|may|jun|jul|aug|sept?|oct|okt|nov|dec|dez)"
_DATE = (
    rf"(?i)\d\d?[-. ]+{_MONTH}(?:[-. ]+\d+)?|{_MONTH}[- ]\d\d"
    r"|\d{4}-\d\d-\d\d(?:[ T][\d:]+)?|\d\d?[/.]\d\d?[/.]\d{2,4}"
)


def as_names(cells: pd.Series) -> pd.Categorical:
    """Trimmed text with sorted categories. Blank cells are missing; a gene named NA is not."""
    codes, distinct = pd.factorize(cells)
    names = pd.Categorical([*map(_name, np.asarray(distinct, object)), None])
    return names.take(codes)


def _name(cell: object) -> str | None:
    if isinstance(cell, list | tuple | set | np.ndarray):
        raise TypeError(f"A cell holds several names, {a_few(cell)}. Give each its own row.")
    # Spreadsheets and R hand over Entrez ids as floats.
    whole = isinstance(cell, float | np.floating) and cell.is_integer()
    text = f"{cell:.0f}" if whole else without_colours(str(cell))
    return unicodedata.normalize("NFC", text).translate(_INVISIBLE).strip() or None


def without_colours(text: str) -> str:
    """Text saved from a terminal keeps its colour codes."""
    return _COLOUR_CODE.sub("", text)


def list_note(names: pd.Index) -> str | None:
    """A message about names that look like lists of genes, if there are any."""
    lists = names[names.astype(str).str.fullmatch(f"(?:{_LIST})")]
    if lists.empty:
        return None
    return (
        f"{len(lists)} cells seem to hold several genes ({a_few(lists, 3)}). Give each gene its "
        "own row, or in a GMT file its own field."
    )


def date_note(names: pd.Index) -> str | None:
    """A message about gene symbols that a spreadsheet has turned into dates, if there are any."""
    dates = names[names.astype(str).str.fullmatch(_DATE)]
    if dates.empty:
        return None
    return (
        f"{len(dates)} gene names look like dates ({a_few(dates)}). Spreadsheets do this to "
        "symbols such as MARCH1 and SEPT2. They are kept as written; restore them to match."
    )


def as_numbers(cells: pd.Series, words: Mapping[str, float]) -> Floats:
    """Numbers, decimal commas, percentages and the given words; anything else is NaN."""
    if pd.api.types.is_numeric_dtype(cells):
        return cells.to_numpy(float, na_value=np.nan)
    names = as_names(cells)
    text = names.categories.astype(str).str.upper().str.replace(",", ".")
    text = text.str.replace("\N{MINUS SIGN}", "-").to_series()
    numbers = pd.to_numeric(text.str.removesuffix("%").str.strip(), errors="coerce")
    numbers = (numbers / np.where(text.str.endswith("%"), 100, 1)).fillna(text.map(dict(words)))
    return np.append(numbers.to_numpy(float), np.nan)[names.codes]


def as_confidences(cells: pd.Series, grades: Mapping[str, float] = GRADES) -> Floats:
    values = as_numbers(cells, grades)
    _refuse(
        cells,
        ~((values >= 0) & (values <= 1)),
        "A confidence must be a number from 0 to 1, or a grade from A to E",
        "Signed weights are not confidences: name that column 'weight' to use its signs.",
    )
    return values


def as_signs(cells: pd.Series) -> Ints:
    values = as_numbers(cells, {"+": 1, "UP": 1, "-": -1, "DOWN": -1, "NA": 0, "NAN": 0, "N/A": 0})
    _refuse(
        cells,
        np.isnan(values) & ~as_names(cells).isna(),
        "A sign or weight must be a number, 'up', 'down' or blank",
        "Correct the cell, or drop the column.",
    )
    return np.sign(np.nan_to_num(values)).astype(np.int8)


def _refuse(cells: pd.Series, bad: np.ndarray, rule: str, cure: str) -> None:
    if bad.any():
        first = int(bad.argmax())
        raise ValueError(
            f"{rule}, but row {cells.index[first]} has {str(cells.iloc[first])!r} "
            f"({bad.sum()} such rows in all). {cure}"
        )


def checked_confidence(value: float, name: str = "confidence") -> float:
    if not 0 <= value <= 1:
        raise ValueError(f"{name} must be from 0 to 1, not {value!r}.")
    return float(value)


def changed_rule(
    default: Mapping[str, float], changes: Mapping[str, float] | None, name: str
) -> dict[str, float]:
    """A table of confidences by code, with the user's changes."""
    rule = dict(default)
    for code, value in dict(changes or {}).items():
        if code not in default:
            raise ValueError(f"{name} has the unknown code {code!r}. Use {', '.join(default)}.")
        rule[code] = checked_confidence(value, f"{name}[{code!r}]")
    return rule
