"""What the user is told about the annotation."""

from dataclasses import dataclass, field

import pandas as pd

MATCH_COLUMNS = ["view", "n_features", "n_matched", "share", "matched_by"]


@dataclass(frozen=True, eq=False)
class AnnotationReport:
    notes: tuple[str, ...] = ()
    matches: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=MATCH_COLUMNS))
    """For each view, how many features are in some pathway, and by which names."""
    sources: tuple[str, ...] = ()
    """The Bioconductor sources used, with their dates and versions."""
    ambiguous: tuple[str, ...] = ()
    """Aliases that were not mapped because they stand for several genes."""
    n_too_small: int = 0
    n_too_large: int = 0

    def to_tables(self) -> dict[str, pd.DataFrame]:
        """The report as flat tables, for storing with the results."""
        return {
            "annotation_matches": self.matches,
            "annotation_sources": pd.DataFrame({"origin": self.sources}, dtype=object),
            "annotation_ambiguous": pd.DataFrame({"alias": self.ambiguous}, dtype=object),
        }
