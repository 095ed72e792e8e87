"""Gene identifiers and the official symbols they stand for."""

import pandas as pd

from omicsprior.pathways._lookup import Tables, look_up, origin
from omicsprior.pathways._organisms import orgdb
from omicsprior.pathways._tidy import tidy, with_labels

GENE_IDS_TITLE = "Gene identifiers"


def gene_ids(organism: str = "human", *, refresh: bool = False) -> pd.DataFrame:
    """The identifiers and aliases of an organism's genes, from its OrgDb.

    A fit looks these up itself when it needs them. Call this to cache them for a machine with no R.

    Parameters
    ----------
    organism
        A common name, a Latin name, or the name of any OrgDb package.
    refresh
        Ask R again even if the answer is cached.

    Returns
    -------
    Columns `id`, `kind` (`SYMBOL`, `ALIAS`, `ENSEMBL`, `ENTREZID`, ...), `symbol` and `origin`.
    """
    tables = look_up("ids", orgdb(organism), refresh=refresh)
    return with_labels(tables["ids"], origin=origin(tables, GENE_IDS_TITLE))


def from_orgdb(members: pd.DataFrame, tables: Tables, title: str, organism: str) -> pd.DataFrame:
    """Finish a source built on an OrgDb, caching the identifiers that a fit with it will use."""
    gene_ids(organism)
    return with_labels(tidy(members), organism=orgdb(organism), origin=origin(tables, title))
