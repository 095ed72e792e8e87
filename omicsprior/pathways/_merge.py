"""Several sources as one."""

from typing import Literal

import numpy as np
import pandas as pd

from omicsprior.pathways._read import Pairs, table
from omicsprior.pathways._tidy import pair_codes, strongest


def merge(*sources: Pairs, rule: Literal["max", "mean", "noisy_or"] = "max") -> pd.DataFrame:
    """Join sources. Pathways with the same name become one.

    Parameters
    ----------
    *sources
        Anything that :func:`table` takes, all with the same kind of gene identifier.
    rule
        The confidence of a gene in a pathway that several sources have. `"max"` is the largest,
        and suits sources that copy from each other. `"noisy_or"` is `1 - prod(1 - q)`, for
        independent ones. `"mean"` averages over the sources that have the pathway, with 0 from
        those that leave the gene out.

    Returns
    -------
    Columns `pathway`, `feature`, `confidence`, and those of `sign`, `id`, `organism` and `origin`
    that a source has. Signs that disagree become 0.
    """
    if rule not in {"max", "mean", "noisy_or"}:
        raise ValueError(f"rule must be 'max', 'mean' or 'noisy_or', not {rule!r}.")
    if not sources:
        raise ValueError("Give at least one source to merge.")
    tables = [table(source) for source in sources]
    joined = pd.concat(tables, ignore_index=True)
    if "sign" in joined:
        joined["sign"] = joined["sign"].fillna(0).astype(np.int8)
    if "organism" in joined and joined["organism"].nunique() > 1:
        raise ValueError("The sources are for different organisms, so they cannot be merged.")
    merged = strongest(joined, "pathway", "feature")
    pair = pair_codes(joined, "pathway", "feature")
    if rule == "noisy_or":
        merged["confidence"] = 1 - (1 - joined["confidence"]).groupby(pair).prod()
    elif rule == "mean":
        names = pd.Series([name for part in tables for name in part["pathway"].unique()])
        holders = names.value_counts()[merged["pathway"].astype(str)].to_numpy()
        merged["confidence"] = joined["confidence"].groupby(pair).sum() / holders
    if "origin" in joined:
        merged["origin"] = "; ".join(joined["origin"].dropna().unique())
    return table(merged)
