"""A stored result in MOFA's terms."""

import numpy as np

from omicsprior._arrays import Floats
from omicsprior._store import REFERENCE, Stored

LIKELIHOODS = {"gaussian": "gaussian", "binary": "bernoulli", "counts": "poisson"}
ONLY_GROUP = "group1"


def percent_explained(stored: Stored) -> dict[str, Floats]:
    """(views, factors) for each group. MOFA always has at least one group."""
    if "variance_by_group" in stored:
        tables = dict(iter(stored.table("variance_by_group").groupby("group", sort=False)))
    else:
        tables = {ONLY_GROUP: stored.table("variance_explained", REFERENCE)}
    views = stored.table("input_views")["view"].tolist()
    return {
        group: 100
        * table.pivot(index="view", columns="factor", values="mean")
        .reindex(index=views, columns=stored.factors)
        .to_numpy(np.float64)
        for group, table in tables.items()
    }


def hdf5_name(name: str) -> str:
    """mofax reads ASCII alone, and HDF5 takes "/" for a folder."""
    return name.encode("ascii", "backslashreplace").decode().replace("/", r"\x2f")
