"""Transcription factors' targets, with confidences from grades."""

from collections.abc import Mapping

import pandas as pd

from omicsprior.pathways._columns import PATHWAYS
from omicsprior.pathways._lookup import look_up, origin
from omicsprior.pathways._organisms import human_or_mouse, orgdb
from omicsprior.pathways._read import Pairs, as_pairs
from omicsprior.pathways._tidy import with_labels
from omicsprior.pathways._values import GRADES, changed_rule


def regulons(
    table: Pairs | None = None,
    *,
    organism: str = "human",
    grades: Mapping[str, float] | None = None,
    refresh: bool = False,
) -> pd.DataFrame:
    """Regulons graded from A to E, as in DoRothEA.

    Parameters
    ----------
    table
        A table or file with columns `tf` (or `source`), `target`, `confidence` (the grade) and
        `mor` (the sign). By default, the regulons of Bioconductor's dorothea package.
    organism
        `"human"` or `"mouse"`: which of dorothea's regulons to take.
    grades
        Changes to :data:`GRADES`, which run from A = 1 to E = 0.2. A grade set to 0 is left out.
    refresh
        Ask R again even if the answer is cached.

    Returns
    -------
    Columns `pathway` (the factor), `feature`, `confidence` and `sign`; from dorothea, also
    `organism` and `origin`.
    """
    rule = changed_rule(GRADES, grades, "grades")
    if table is None:
        tables = look_up("dorothea", human_or_mouse(organism, "DoRothEA"), refresh=refresh)
        labels = {"organism": orgdb(organism), "origin": origin(tables, "DoRothEA")}
        table = with_labels(tables["members"], **labels)
    members = as_pairs(table, PATHWAYS, rule)
    return as_pairs(members[members["confidence"] > 0], PATHWAYS)
