"""GMT, delimited text and Excel files as tables of raw cells, indexed by row number."""

import csv
import gzip
import io
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import pandas as pd

from omicsprior.pathways._columns import Layout
from omicsprior.pathways._values import without_colours

_HEADER_WITHIN = 100
_DELIMITERS = "\t,;| "


def read_cells(path: Path, layout: Layout) -> pd.DataFrame:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in {".xlsx", ".xlsm"}:
        return _read_workbook(path, layout)
    text = _read_text(path)
    return _read_gmt(text) if suffix == ".gmt" else _read_delimited(text, layout)


def _read_text(path: Path) -> str:
    from bs4.dammit import UnicodeDammit

    content = path.read_bytes()
    if path.suffix.lower() == ".gz":
        content = gzip.decompress(content)
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    return without_colours(text or "")


def _read_gmt(text: str) -> pd.DataFrame:
    sets, descriptions = {}, []
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        fields = [_unquoted(field) for field in line.split("\t")]
        if not any(fields) or (line.startswith("#") and not any(fields[2:])):
            continue
        if len(fields) < 2:
            raise ValueError(
                f"Line {number} has no tabs. A GMT line holds a name, a description and the "
                "genes, separated by tabs."
            )
        sets[number] = (fields[0], [gene for gene in fields[2:] if gene])
        descriptions.append("" if fields[1] in fields[0] else fields[1])
    cells = pd.DataFrame(list(sets.values()), index=list(sets), columns=["pathway", "feature"])
    cells = cells.explode("feature")
    _check_descriptions(descriptions, set(cells["feature"]) - {"NA"})
    return cells


def _check_descriptions(descriptions: list[str], genes: set[str]) -> None:
    """A file without descriptions would lose the first gene of every set."""
    suspects = [text for text in descriptions if text in genes]
    if len(suspects) > len(descriptions) / 4:
        raise ValueError(
            f"The second field of a GMT line is a description, but here it holds genes, such as "
            f"{suspects[0]!r}. Add a description, or an empty field, after each name."
        )


def _unquoted(field: str) -> str:
    """GMT has no quoting, but a spreadsheet adds it. Other quotes are part of the name."""
    field = field.strip()
    quoted = len(field) > 1 and field[0] == field[-1] == '"'
    if quoted and '"' not in field[1:-1].replace('""', ""):
        return field[1:-1].replace('""', '"')
    return field


def _read_delimited(text: str, layout: Layout) -> pd.DataFrame:
    """The delimiter is the one that splits some line into the headings we need."""
    lines = io.StringIO(text, newline=None).readlines()
    for delimiter in _DELIMITERS:
        start = _header_row(_each_alone(lines, delimiter), layout)
        if start is not None:
            return _under_header(_split(lines[start:], delimiter), start)
    raise layout.missing_columns(line.strip() for line in lines[:1])


def _each_alone(lines: list[str], delimiter: str) -> Iterable[list[str]]:
    """So that a stray quote in a title cannot swallow the header."""
    return (next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in lines)


def _split(lines: list[str], delimiter: str) -> list[list[str]]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = list(reader)
    swallowed = (cell for row in rows for cell in row if "\n" in cell and delimiter in cell)
    if len(rows) < len(lines) and (cell := next(swallowed, None)):
        raise ValueError(f"The quote before {cell[:60]!r} is not closed on its line.")
    if delimiter == "\t" and len(rows) == len(lines):
        # Programs write TSV with no quoting, so a name may start with a quote.
        return [[_unquoted(field) for field in line.split("\t")] for line in lines]
    return rows


def _read_workbook(path: Path, layout: Layout) -> pd.DataFrame:
    sheets = pd.read_excel(
        path, sheet_name=None, header=None, dtype=object, na_filter=False, engine="openpyxl"
    )
    tables = {}
    for name, sheet in sheets.items():
        rows = sheet.to_numpy().tolist()
        if (start := _header_row(rows, layout)) is not None:
            tables[name] = _under_header(rows[start:], start)
    if len(tables) > 1:
        raise ValueError(
            f"Several sheets hold such a table: {list(tables)}. Keep one, or pass "
            "pandas.read_excel(path, sheet_name=..., keep_default_na=False)."
        )
    if not tables:
        raise layout.missing_columns(next(iter(sheets.values())).head(1).to_numpy().ravel())
    return tables.popitem()[1]


def _header_row(rows: Iterable[Sequence[object]], layout: Layout) -> int | None:
    first_rows = enumerate(islice(rows, _HEADER_WITHIN))
    return next((number for number, row in first_rows if layout.fits(row)), None)


def _under_header(rows: Sequence[Sequence[object]], start: int) -> pd.DataFrame:
    longest = max(map(len, rows))
    padded = [[*row, *[""] * (longest - len(row))] for row in rows]
    cells = pd.DataFrame(padded, index=range(start + 1, start + 1 + len(rows)), dtype=object)
    cells = cells.where(cells.notna(), "")
    header = cells.iloc[0]
    width = max(column for column, heading in enumerate(header) if str(heading).strip()) + 1
    spill = cells.iloc[:, width:].map(lambda cell: bool(str(cell).strip())).any(axis=1)
    if spill.any():
        raise ValueError(
            f"Row {spill.idxmax()} has more cells than the header. Put quotes round names and "
            "numbers that hold the delimiter, and give every column a heading."
        )
    # Files joined end to end repeat their header.
    return cells[(cells != header).any(axis=1)].set_axis(list(header), axis=1).iloc[:, :width]
