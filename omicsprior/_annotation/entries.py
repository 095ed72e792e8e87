"""Joining pathways' genes with the features that stand for them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from omicsprior._annotation.links import Links
from omicsprior.pathways._tidy import strongest


def all_names(columns: Iterable[pd.Series]) -> pd.Index:
    """The sorted categories of several columns, so that codes do not depend on row order."""
    return pd.Index(sorted(set().union(*(column.cat.categories.tolist() for column in columns))))


def coded_members(pathways: pd.DataFrame, names: pd.Index, genes: pd.Index) -> pd.DataFrame:
    """`pathway` and `gene` as positions in `names` and `genes`, with `confidence` and `sign`."""
    members = pd.DataFrame(
        {
            "pathway": _positions(pathways["pathway"], names),
            "gene": _positions(pathways["feature"], genes),
            "confidence": pathways["confidence"],
            "sign": pathways.get("sign", np.int8(0)),
        }
    )
    return members[members["confidence"] > 0]


def _positions(column: pd.Series, names: pd.Index) -> np.ndarray:
    return names.get_indexer(column.cat.categories)[column.cat.codes]


def coded_links(links: Links, listed: pd.Index, genes: pd.Index, offset: int) -> pd.DataFrame:
    """`feature` among all views' features, `gene` as a position in `genes`, and `link`."""
    pairs = links.pairs
    return pd.DataFrame(
        {
            "feature": pairs["feature"] + offset,
            "gene": genes.get_indexer(listed)[pairs["gene"]],
            "link": pairs["confidence"],
        }
    )


def view_entries(members: pd.DataFrame, links: pd.DataFrame) -> pd.DataFrame:
    """One entry for each pathway and feature, through the feature's most confident gene."""
    entries = members.merge(links, on="gene").sort_values("gene", kind="stable")
    entries["confidence"] *= entries.pop("link")
    return strongest(entries, "pathway", "feature")
