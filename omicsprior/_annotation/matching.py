"""Choosing how each view's features are matched, and starting R only if that needs it."""

from dataclasses import dataclass, field

import pandas as pd

from omicsprior._annotation.identifiers import kind_of
from omicsprior._annotation.links import Links, best_of
from omicsprior._messages import a_few
from omicsprior.pathways import BioconductorUnavailable, gene_ids
from omicsprior.pathways._organisms import orgdb


@dataclass
class Matcher:
    """Picks the best naming of each view, and remembers the identifiers it has looked up."""

    organism: str | None
    map_ids: bool | None
    ids: dict[str, pd.DataFrame] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.organism is not None:
            orgdb(self.organism)

    def best(self, view: str, namings: list[Links], pathways: pd.DataFrame) -> Links:
        plain = best_of(namings)
        stated = self.organism or _organism_of(pathways)
        wanted = bool(stated or plain.needs_orgdb()) if self.map_ids is None else self.map_ids
        if not wanted or plain.n_matched == plain.n_features:
            return plain
        mappable = [links for links in namings if self.map_ids or links.can_use_orgdb()]
        if not mappable:
            return plain
        try:
            ids = self._ids(stated or _organism_of_ids(mappable))
        except BioconductorUnavailable as error:
            if self.map_ids or (not plain.is_usable and any(map(_involves_ids, mappable))):
                raise BioconductorUnavailable(
                    f"View {view!r} names its features {a_few(plain.names['name'], 3)} and the "
                    f"pathways list {a_few(plain.genes, 3)}, so ids must be mapped. {error} "
                    "Or name a `var` column of the pathways' kind with gene_column."
                ) from error
            self.notes.append(f"View {view!r}: gene aliases were not looked up. {error}")
            return plain
        return best_of([links.through(ids) if links in mappable else links for links in namings])

    def _ids(self, organism: str) -> pd.DataFrame:
        package = orgdb(organism)
        if package not in self.ids:
            self.ids[package] = gene_ids(package)
        return self.ids[package]


def _organism_of(pathways: pd.DataFrame) -> str | None:
    """The OrgDb that a Bioconductor source recorded."""
    names = pathways["organism"].cat.categories if "organism" in pathways else []
    return next((name for name in names if name.startswith("org.")), None)


def _organism_of_ids(namings: list[Links]) -> str:
    """Ensembl ids say which organism they are from. Other names are taken as human."""
    prefixes = {"ENSMUSG": "mouse", "ENSRNOG": "rat", "ENSDARG": "zebrafish"}
    for names in (namings[0].genes, *(links.names["name"] for links in namings)):
        for prefix, organism in prefixes.items():
            if names.str.startswith(prefix).mean() > 0.5:
                return organism
    return "human"


def _involves_ids(links: Links) -> bool:
    return "id" in {links.kind, kind_of(links.genes)}
