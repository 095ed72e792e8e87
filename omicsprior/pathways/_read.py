"""Pathways from the user's own files, tables and dictionaries."""

import csv
import warnings
from collections.abc import Iterable, Mapping
from gzip import BadGzipFile
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import pandas as pd

from omicsprior.pathways._columns import PATHWAYS, Layout
from omicsprior.pathways._files import read_cells
from omicsprior.pathways._tidy import tidy
from omicsprior.pathways._values import GRADES, list_note

type Pairs = pd.DataFrame | Mapping[str, Any] | str | PathLike[str]


def read(path: str | PathLike[str]) -> pd.DataFrame:
    """Read pathways from a GMT, CSV, TSV or xlsx file.

    Parameters
    ----------
    path
        A `.gmt` file, or a table with the columns described in :func:`table`. Text may be gzipped.

    Returns
    -------
    One row for each pair: `pathway`, `feature`, `confidence`, and `sign` if the file has signs.
    """
    return as_pairs(Path(path), PATHWAYS)


def table(pathways: Pairs) -> pd.DataFrame:
    """Check pathways, and bring them to the long table that every source returns.

    Parameters
    ----------
    pathways
        A mapping from pathway to genes, a file's path, or a table with columns `pathway` (or
        `source`) and `feature` (or `gene`, `target`). Its `confidence` is from 0 to 1 or a grade
        from A to E, and 1 if absent. `sign`, `mor` or a signed `weight` gives a gene's direction.

    Returns
    -------
    One row for each pair, with its largest confidence: `pathway`, `feature`, `confidence`, and
    `sign` if there are signs.
    """
    return as_pairs(pathways, PATHWAYS)


def as_pairs(source: Pairs, layout: Layout, grades: Mapping[str, float] = GRADES) -> pd.DataFrame:
    genes = layout.keys[1]
    if isinstance(source, pd.DataFrame | Mapping):
        cells = source if isinstance(source, pd.DataFrame) else _from_mapping(source, layout)
        pairs = tidy(cells, layout, grades)
        if note := list_note(pairs[genes].cat.categories):
            warnings.warn(f"{note} As it is, each cell is one name.", stacklevel=2)
        return pairs
    if not isinstance(source, str | PathLike):
        raise TypeError(
            f"Expected a DataFrame, a dict of lists or a file's path, not {type(source).__name__}."
        )
    try:
        pairs = tidy(read_cells(Path(source).expanduser(), layout), layout, grades)
    except (ValueError, EOFError, csv.Error, BadGzipFile, BadZipFile) as error:
        raise ValueError(f"Cannot read {source}. {error}") from error
    if note := list_note(pairs[genes].cat.categories):
        raise ValueError(
            f"Cannot read {source}. {note} If each is one feature's name, as a protein group's "
            "is, pass a data frame in place of the file."
        )
    return pairs


def _from_mapping(source: Mapping[str, Any], layout: Layout) -> pd.DataFrame:
    rows = [(name, *member) for name, genes in source.items() for member in _members(genes)]
    return pd.DataFrame(rows, columns=[*layout.keys, "confidence"])


def _members(genes: Any) -> Iterable[tuple[object, object]]:
    """Genes with their confidences, from one gene, several, or a mapping to confidences."""
    if isinstance(genes, Mapping):
        return genes.items()
    if isinstance(genes, set | frozenset):
        genes = sorted(genes, key=str)
    return ((gene, 1.0) for gene in (genes if pd.api.types.is_list_like(genes) else [genes]))
