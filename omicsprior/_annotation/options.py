"""The options that say how pathways reach features, and their values for each view."""

from collections.abc import Collection, Mapping, Sequence
from os import PathLike
from typing import Any, TypedDict

import pandas as pd

from omicsprior.pathways._columns import Layout
from omicsprior.pathways._read import Pairs, as_pairs

type Pathways = Pairs | None


class AnnotationOptions(TypedDict, total=False):
    gene_column: str | Mapping[str, str] | None
    feature_map: Pairs | None
    organism: str | None
    map_ids: bool | None
    min_size: int | None
    max_size: int | None


def is_by_view(source: object, known_views: Collection[str]) -> bool:
    """Tell a mapping from view to table from a mapping from pathway to genes."""
    if not isinstance(source, Mapping):
        return False
    return any(
        isinstance(value, pd.DataFrame | PathLike)
        or (key in known_views and (value is None or isinstance(value, Mapping | str)))
        for key, value in source.items()
    )


def named_views(source: object, known_views: Collection[str]) -> set[str]:
    """The views that were given a table of their own."""
    if not (isinstance(source, Mapping) and is_by_view(source, known_views)):
        return set()
    return {view for view, table in source.items() if table is not None}


def check_views(by_view: Mapping[str, Any], known_views: Collection[str], option: str) -> None:
    if unknown := [name for name in by_view if name not in known_views]:
        raise ValueError(f"{option} names the views {unknown}, but there are {list(known_views)}.")


def tables_by_view(
    source: Pairs | None,
    layout: Layout,
    option: str,
    views: Sequence[str],
    known_views: Collection[str],
) -> dict[str, pd.DataFrame]:
    """The checked table of each view that has one."""
    if source is None:
        return {}
    if not (isinstance(source, Mapping) and is_by_view(source, known_views)):
        return dict.fromkeys(views, as_pairs(source, layout))
    check_views(source, known_views, option)
    return {view: as_pairs(source[view], layout) for view in views if source.get(view) is not None}


def columns_by_view(
    gene_column: str | Mapping[str, str] | None,
    var: Mapping[str, pd.DataFrame],
    known_views: Collection[str],
) -> dict[str, str]:
    """The `var` column that names each view's genes. One name serves every view that has it."""
    if gene_column is None:
        return {}
    if isinstance(gene_column, str):
        holders = [view for view in var if gene_column in var[view]]
        gene_column = dict.fromkeys(holders or var, gene_column)
    check_views(gene_column, known_views, "gene_column")
    for view, column in gene_column.items():
        if view in var and column not in var[view]:
            raise ValueError(
                f"View {view!r} has no `var` column {column!r}. "
                f"Set gene_column to one of {list(var[view])}."
            )
    return dict(gene_column)
