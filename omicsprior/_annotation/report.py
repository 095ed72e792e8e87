"""What the user is told about the annotation."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from omicsprior._annotation.links import Links
from omicsprior._annotation.selection import Selection
from omicsprior._messages import a_few
from omicsprior._model.problem import Annotation, View
from omicsprior.pathways._values import date_note

_MATCH_COLUMNS = ["view", "n_features", "n_matched", "share", "matched_by"]


@dataclass(frozen=True, eq=False)
class AnnotationReport:
    notes: tuple[str, ...] = ()
    matches: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=_MATCH_COLUMNS))
    """For each view, how many features are in some pathway, and by which names."""
    sources: tuple[str, ...] = ()
    """The Bioconductor sources used, with their dates and versions."""
    ambiguous: tuple[str, ...] = ()
    """Aliases that were not mapped because they stand for several genes."""
    genes: tuple[str, ...] = ()
    """For each code of `Annotation.gene`, the name that the pathways give the gene."""
    n_too_small: int = 0
    n_too_large: int = 0

    def to_tables(self) -> dict[str, pd.DataFrame]:
        """The report as flat tables, for storing with the results."""
        return {
            "annotation_matches": self.matches,
            "annotation_sources": pd.DataFrame({"origin": self.sources}, dtype=object),
            "annotation_ambiguous": pd.DataFrame({"alias": self.ambiguous}, dtype=object),
        }


def describe(
    views: Sequence[View],
    links: Mapping[str, Links],
    selection: Selection,
    annotation: Annotation,
    genes: pd.Index,
    tables: Iterable[pd.DataFrame],
    other_notes: Sequence[str],
) -> AnnotationReport:
    usable = {view: found for view, found in links.items() if found.is_usable}
    ambiguous = sorted({alias for found in usable.values() for alias in found.ambiguous})
    notes = [*_view_notes(links), *other_notes, _size_note(selection, annotation)]
    if ambiguous:
        notes.append(f"Aliases of several genes were not mapped: {a_few(ambiguous, 50)}.")
    origins = (line for table in tables if "origin" in table for line in table["origin"].unique())
    return AnnotationReport(
        notes=tuple(notes),
        matches=_match_table(views, usable),
        sources=tuple(dict.fromkeys(line for line in origins if isinstance(line, str))),
        ambiguous=tuple(ambiguous),
        genes=tuple(genes.tolist()),
        n_too_small=int(selection.too_small.sum()),
        n_too_large=int(selection.too_large.sum()),
    )


def _view_notes(links: Mapping[str, Links]) -> Iterator[str]:
    for view, found in links.items():
        if found.is_usable:
            yield (
                f"View {view!r}: {found.n_matched} of {found.n_features} features "
                f"({found.n_matched / found.n_features:.0%}) match a pathway gene by {found.label}."
            )
        else:
            yield f"View {view!r} is fitted without pathways: {found}"
        if note := date_note(pd.Index(found.names["name"])):
            yield f"View {view!r}: {note}"


def _size_note(selection: Selection, annotation: Annotation) -> str:
    return (
        f"Using {len(annotation.names)} pathways with {selection.limits} measured genes. Left "
        f"out: {selection.too_small.sum()} with fewer, {selection.too_large.sum()} with more. "
        f"Merged with identical ones: {selection.kept.sum() - len(annotation.names)}."
    )


def _match_table(views: Sequence[View], links: Mapping[str, Links]) -> pd.DataFrame:
    rows = []
    for view in views:
        found = links.get(view.name)
        count, label = (found.n_matched, found.label) if found else (0, "none")
        rows.append((view.name, len(view.features), count, count / len(view.features), label))
    return pd.DataFrame(rows, columns=_MATCH_COLUMNS)
