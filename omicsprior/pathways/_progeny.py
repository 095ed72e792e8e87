"""PROGENy's pathway-responsive genes, with confidences from their p-values."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from omicsprior._arrays import Floats
from omicsprior.pathways._lookup import look_up, origin
from omicsprior.pathways._organisms import human_or_mouse, orgdb
from omicsprior.pathways._tidy import tidy, with_labels

_PRIOR_ODDS = 1 / 99


def confidence_from_p(p_value: Floats) -> Floats:
    """The most that a p-value can make of a 1% prior chance, by the bound -e p log(p)."""
    p = np.clip(p_value, np.finfo(float).tiny, 1 / np.e)
    return _PRIOR_ODDS / (_PRIOR_ODDS - np.e * p * np.log(p))


def progeny(
    *,
    organism: str = "human",
    top: int = 500,
    confidence: Callable[[Floats], Floats] | None = None,
    refresh: bool = False,
) -> pd.DataFrame:
    """The genes that respond to each of PROGENy's 14 signalling pathways.

    Parameters
    ----------
    organism
        `"human"` or `"mouse"`.
    top
        How many genes to keep for each pathway, smallest p-values first.
    confidence
        A function from an array of p-values to confidences. The default is
        `1 / (1 - 99 e p log(p))`: 0.35 at p = 0.001, 0.80 at 0.0001 and 0.97 at 0.00001.
    refresh
        Ask R again even if the answer is cached.

    Returns
    -------
    Columns `pathway`, `feature` (symbol), `confidence`, `sign` (of PROGENy's weight), `organism`
    and `origin`.
    """
    if top < 1 or top != int(top):
        raise ValueError(f"top must be a whole number of at least 1, not {top!r}.")
    tables = look_up("progeny", human_or_mouse(organism, "PROGENy"), refresh=refresh)
    members = tables["members"].astype({"p_value": float})
    members = members.sort_values(["pathway", "p_value"], kind="stable")
    members = members.groupby("pathway", observed=True).head(int(top))
    rule = confidence or confidence_from_p
    members = members.assign(confidence=rule(members["p_value"].to_numpy(copy=True)))
    return with_labels(tidy(members), organism=orgdb(organism), origin=origin(tables, "PROGENy"))
