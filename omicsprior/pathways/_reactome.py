"""Reactome pathways."""

import pandas as pd

from omicsprior.pathways._gene_ids import from_orgdb
from omicsprior.pathways._lookup import look_up
from omicsprior.pathways._organisms import orgdb
from omicsprior.pathways._values import checked_confidence


def reactome(
    *, organism: str = "human", confidence: float = 1.0, refresh: bool = False
) -> pd.DataFrame:
    """Reactome pathways, from reactome.db and an OrgDb.

    Parameters
    ----------
    organism
        A common name, a Latin name, or the name of any OrgDb package.
    confidence
        The confidence of every member: reactome.db does not grade them.
    refresh
        Ask R again even if the answer is cached.

    Returns
    -------
    Columns `pathway`, `feature` (symbol), `confidence`, `id`, `organism` and `origin`.
    """
    confidence = checked_confidence(confidence)
    tables = look_up("reactome", orgdb(organism), refresh=refresh)
    return from_orgdb(tables["members"].assign(confidence=confidence), tables, "Reactome", organism)
