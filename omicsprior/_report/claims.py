"""The stored claims, in the names that a reader knows."""

import re

import pandas as pd

from omicsprior._store import REFERENCE
from omicsprior.pl._results import Results

PATHWAY_KINDS = ("pathway", "pathway_group")
_FEATURE_KINDS = ("feature", "sign", "magnitude", "direction")
_COLUMNS = ["kind", "factor", "view", "subject", "label", "statement", "verdict", "setting"]


def readable_claims(results: Results) -> pd.DataFrame:
    """With gene symbols, as `label` and in `statement`. A single fit has no rows."""
    if "claims" not in results.stored:
        return pd.DataFrame(columns=[*_COLUMNS, "reason", "probability"])
    table = results.table("claims")
    table = table.astype(dict.fromkeys(table.select_dtypes("category"), object))
    table["label"] = table["subject"]
    for view, own in table[table["kind"].isin(_FEATURE_KINDS)].groupby("view"):
        # A claim across views, "rna + protein", is named after its feature in the first.
        first = view if view in results.views else view.partition(" + ")[0]
        table.loc[own.index, "label"] = results.labels(first, own["subject"])
    table["statement"] = [
        label + statement.removeprefix(subject) if statement.startswith(subject) else statement
        for label, subject, statement in table[["label", "subject", "statement"]].to_numpy()
    ]
    settings = "|".join(map(re.escape, results.table("settings")["setting"]))
    table["reason"] = table["reason"].str.replace(f"`({settings})`", r"“\1”", regex=True)
    return table


def tested_settings(results: Results) -> list[str]:
    """The other priors that were fitted and can give a verdict."""
    return [
        name for name in results.stored.settings if name not in {REFERENCE, *results.implausible}
    ]
