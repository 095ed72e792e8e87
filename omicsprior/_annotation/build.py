"""The annotation of a study: match names, join with pathways, select, and report."""

from collections.abc import Collection, Mapping, Sequence
from typing import Unpack

import numpy as np
import pandas as pd

from omicsprior._annotation import entries, selection
from omicsprior._annotation.links import Links, best_of, plain_links
from omicsprior._annotation.matching import Matcher, no_match
from omicsprior._annotation.options import (
    AnnotationOptions,
    Pathways,
    columns_by_view,
    is_by_view,
    tables_by_view,
)
from omicsprior._annotation.report import MATCH_COLUMNS, AnnotationReport
from omicsprior._model.problem import Annotation, View
from omicsprior.pathways._columns import FEATURE_MAP, PATHWAYS
from omicsprior.pathways._values import date_note, examples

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
    features = {view.name: pd.Index(view.features) for view in views}
    failures = {
        view: no_match(view, features[view], found)
        for view, found in links.items()
        if not found.is_usable
    }
    asked_for = (pathways, options.get("feature_map"))
    named = {
        view
        for source in asked_for
        if isinstance(source, Mapping) and is_by_view(source, known)
        for view in source
        if source[view] is not None
    }
    if len(failures) == len(links) or named & set(failures):
        raise ValueError(
            " ".join(["Hardly any feature matches the pathways.", *failures.values(), _CURE])
        )
    usable = {view: found for view, found in links.items() if view not in failures}
    annotation, too_small, too_large, size_note = _select(features, tables, usable, options)
    ambiguous = sorted({alias for found in usable.values() for alias in found.ambiguous})
    notes = [
        *(_match_note(view, found) for view, found in usable.items()),
        *(f"{failure} It is fitted without pathways." for failure in failures.values()),
        *matcher.notes,
        *filter(None, (date_note(pd.Index(found.names["name"])) for found in links.values())),
        *_alias_note(ambiguous),
        size_note,
    ]
    return annotation, AnnotationReport(
        notes=tuple(notes),
        matches=_match_table(features, usable),
        sources=_origins([*tables.values(), *matcher.ids.values()]),
        ambiguous=tuple(ambiguous),
        n_too_small=too_small,
        n_too_large=too_large,
    )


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
            f"feature_map was of use in no view. It lists {examples(listed)}, and view "
            f"{views[0].name!r} has {examples(views[0].features)}. To apply it to one view "
            "whatever it covers, pass {view: table}."
        )
    return links


def _select(
    features: Mapping[str, pd.Index],
    tables: Mapping[str, pd.DataFrame],
    links: Mapping[str, Links],
    options: AnnotationOptions,
) -> tuple[Annotation, int, int, str]:
    """The annotation, the numbers of pathways too small and too large, and a note on them."""
    names = entries.all_names(tables[view]["pathway"] for view in links)
    genes = entries.all_names(tables[view]["feature"] for view in links)
    offsets = dict(zip(features, np.cumsum([0, *map(len, features.values())]), strict=False))
    members, pairs = {}, {}
    for view, found in links.items():
        listed = tables[view]["feature"].cat.categories
        pairs[view] = entries.coded_links(found, listed, genes, offsets[view])
        coded = entries.coded_members(tables[view], names, genes)
        members[view] = coded[coded["gene"].isin(pairs[view]["gene"])]
    measured = pd.concat(members.values())
    sizes = selection.gene_counts(measured, len(names))
    limits = selection.size_limits(
        len(names), measured["gene"].nunique(), options.get("min_size"), options.get("max_size")
    )
    small, large = sizes < limits.least, sizes > limits.most
    kept = ~(small | large)
    if not kept.any():
        matches = " ".join(no_match(view, features[view], found) for view, found in links.items())
        raise ValueError(
            f"No pathway has {limits} measured genes: they have {sizes.min()} to {sizes.max()}. "
            f"{matches} Change min_size or max_size, or fit more features. {_CURE}"
        )
    joined = pd.concat(
        entries.view_entries(part[kept[part["pathway"]]], pairs[view])
        for view, part in members.items()
    )
    annotation = selection.merge_identical(joined, names.to_numpy(object))
    note = (
        f"Using {len(annotation.names)} pathways with {limits} measured genes. Left out: "
        f"{small.sum()} with fewer, {large.sum()} with more. "
        f"{kept.sum() - len(annotation.names)} were merged with identical ones."
    )
    return annotation, int(small.sum()), int(large.sum()), note


def _match_note(view: str, links: Links) -> str:
    return (
        f"View {view!r}: {links.n_matched} of {links.n_features} features "
        f"({links.n_matched / links.n_features:.0%}) match a pathway gene, by {links.label}."
    )


def _alias_note(ambiguous: list[str]) -> list[str]:
    note = (
        f"Aliases of several genes were not mapped ({len(ambiguous)}): {examples(ambiguous, 50)}."
    )
    return [note] if ambiguous else []


def _match_table(features: Mapping[str, pd.Index], links: Mapping[str, Links]) -> pd.DataFrame:
    rows = []
    for view, names in features.items():
        count, label = (links[view].n_matched, links[view].label) if view in links else (0, "none")
        rows.append((view, len(names), count, count / len(names), label))
    return pd.DataFrame(rows, columns=MATCH_COLUMNS)


def _origins(tables: Sequence[pd.DataFrame]) -> tuple[str, ...]:
    lines = (line for table in tables if "origin" in table for line in table["origin"].unique())
    return tuple(dict.fromkeys(line for line in lines if isinstance(line, str)))
