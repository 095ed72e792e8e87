"""KEGG pathways."""

import pandas as pd

from omicsprior.pathways._gene_ids import from_orgdb
from omicsprior.pathways._lookup import look_up
from omicsprior.pathways._organisms import orgdb
from omicsprior.pathways._values import checked_confidence


def kegg(
    *, organism: str = "human", confidence: float = 1.0, online: bool = False, refresh: bool = False
) -> pd.DataFrame:
    """KEGG pathways. The OrgDb's copy is from 2011, and has map numbers but no titles.

    Parameters
    ----------
    organism
        A common name, a Latin name, or the name of any OrgDb package.
    confidence
        The confidence of every member: KEGG is curated by hand and does not grade them.
    online
        Download today's pathways, with titles, through KEGGREST. KEGG's terms of use apply.
    refresh
        Ask R again even if the answer is cached.

    Returns
    -------
    Columns `pathway`, `feature` (symbol), `confidence`, `id`, `organism` and `origin`.
    """
    confidence = checked_confidence(confidence)
    tables = look_up("kegg_online" if online else "kegg", orgdb(organism), refresh=refresh)
    return from_orgdb(tables["members"].assign(confidence=confidence), tables, "KEGG", organism)
