"""The annotation of a study: match names, join with pathways, select, and report."""

from collections.abc import Collection, Mapping, Sequence
from typing import Unpack

import pandas as pd

from omicsprior._annotation import entries, selection
from omicsprior._annotation.links import Links, best_of, plain_links
from omicsprior._annotation.matching import Matcher
from omicsprior._annotation.options import (
    AnnotationOptions,
    Pathways,
    columns_by_view,
    is_by_view,
    named_views,
    tables_by_view,
)
from omicsprior._annotation.report import AnnotationReport, describe
from omicsprior._messages import a_few
from omicsprior._model.problem import Annotation, View
from omicsprior.pathways._columns import FEATURE_MAP, PATHWAYS

_CURE = (
    "Check the organism, name a `var` column of gene symbols with gene_column, or pass a table "
    "from features (or orthologues) to genes as feature_map."
)


def annotate(
    views: Sequence[View],
    var: Mapping[str, pd.DataFrame],
    pathways: Pathways,
    *,
    unused_views: Collection[str] = (),
    **options: Unpack[AnnotationOptions],
) -> tuple[Annotation, AnnotationReport]:
    """Which features are in which pathways. `var[view]` has one row for each used feature."""
    if pathways is None:
        if given := [name for name, value in options.items() if value is not None]:
            raise ValueError(f"{', '.join(given)} can only be used together with pathways.")
        return Annotation(), AnnotationReport()
    selection.check_sizes(options.get("min_size"), options.get("max_size"))
    names = [view.name for view in views]
    known = [*names, *unused_views]
    tables = tables_by_view(pathways, PATHWAYS, "pathways", names, known)
    if not tables:
        raise ValueError(f"pathways has no collection for any of the views {names}.")
    matcher = Matcher(options.get("organism"), options.get("map_ids"))
    links = _link_views(views, var, tables, matcher, known, options)
    required = named_views(pathways, known) | named_views(options.get("feature_map"), known)
    usable = _usable(links, required)
    genes = entries.all_names(tables[view]["feature"] for view in usable)
    annotation, selected = _join(views, tables, usable, genes, options)
    sources = [*tables.values(), *matcher.ids.values()]
    return annotation, describe(views, links, selected, annotation, genes, sources, matcher.notes)


def _link_views(
    views: Sequence[View],
    var: Mapping[str, pd.DataFrame],
    tables: Mapping[str, pd.DataFrame],
    matcher: Matcher,
    known: Collection[str],
    options: AnnotationOptions,
) -> dict[str, Links]:
    columns = columns_by_view(options.get("gene_column"), var, known)
    feature_map = options.get("feature_map")
    maps = tables_by_view(feature_map, FEATURE_MAP, "feature_map", list(tables), known)
    links = {}
    for view in (view for view in views if view.name in tables):
        table = tables[view.name]
        naming = (view.features, var[view.name], table["feature"].cat.categories)
        column = columns.get(view.name)
        namings = plain_links(*naming, column, maps.get(view.name))
        if view.name in maps and not is_by_view(feature_map, known):
            # One table for the whole study need not cover the views that are genes already.
            namings += plain_links(*naming, column, None)
            covered = len(namings[0].names) and best_of(namings) is namings[0]
            namings = namings[:1] if covered else namings[1:]
        links[view.name] = matcher.best(view.name, namings, table)
    if maps and not any(found.label.startswith("feature_map") for found in links.values()):
        listed = next(iter(maps.values()))["feature"].cat.categories
        raise ValueError(
            f"feature_map was of use in no view. It lists {a_few(listed)}, and view "
            f"{views[0].name!r} has {a_few(views[0].features)}. To apply it to one view "
            "whatever it covers, pass {view: table}."
        )
    return links


def _usable(links: Mapping[str, Links], required: set[str]) -> dict[str, Links]:
    """The views that match. One must, and so must each that the user gave a table of its own."""
    usable = {view: found for view, found in links.items() if found.is_usable}
    failed = {view: found for view, found in links.items() if view not in usable}
    if not usable or required & set(failed):
        raise ValueError(f"Hardly any feature matches the pathways. {_matches(failed)} {_CURE}")
    return usable


def _join(
    views: Sequence[View],
    tables: Mapping[str, pd.DataFrame],
    links: Mapping[str, Links],
    genes: pd.Index,
    options: AnnotationOptions,
) -> tuple[Annotation, selection.Selection]:
    names = entries.all_names(tables[view]["pathway"] for view in links)
    members, pairs, offset = [], [], 0
    for view in views:
        if view.name in links:
            table = tables[view.name]
            listed = table["feature"].cat.categories
            pairs.append(entries.coded_links(links[view.name], listed, genes, offset))
            coded = entries.coded_members(table, names, genes)
            members.append(coded[coded["gene"].isin(pairs[-1]["gene"])])
        offset += len(view.features)
    limits = options.get("min_size"), options.get("max_size")
    selected = selection.select(pd.concat(members), len(names), *limits)
    if not selected.kept.any():
        raise ValueError(
            f"No pathway has {selected.limits} measured genes: they have {selected.sizes.min()} "
            f"to {selected.sizes.max()}. {_matches(links)} Change min_size or max_size, or fit "
            f"more features. {_CURE}"
        )
    kept = (part[selected.kept[part["pathway"]]] for part in members)
    joined = pd.concat(map(entries.view_entries, kept, pairs, strict=True))
    return selection.merge_identical(joined, names.to_numpy(object)), selected


def _matches(links: Mapping[str, Links]) -> str:
    return " ".join(f"View {view!r}: {found}" for view, found in links.items())
