"""Draws in ArviZ's container."""

# Without this, `inspect.signature` would look for names that only the type checker imports.
from __future__ import annotations

from os import PathLike
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from omicsprior._store import DEFAULT_KEY, REFERENCE, Stored
from omicsprior.get._reading import Data, opened

if TYPE_CHECKING:
    from xarray import DataTree

_DIMS = {
    "scores": ["sample_name", "factor"],
    "loadings": ["feature", "factor"],
    "effects": ["feature", "effect"],
    "noise": ["feature"],
    "scale": ["view", "factor"],
    "df": ["view", "factor"],
    "standout_odds": ["view", "factor"],
    "active": ["pathway", "factor"],
    "log_odds": ["pathway", "factor"],
    "raw_score_mean": ["factor"],
    "raw_score_sd": ["factor"],
    "donor_share": ["factor"],
}


def posterior(
    data: Data,
    *,
    setting: str | None = None,
    draws_file: str | PathLike[str] | None = None,
    key: str = DEFAULT_KEY,
) -> DataTree:
    """The aligned draws of every chain, as ArviZ's `DataTree` with named coordinates.

    Parameters
    ----------
    data
        An analysed object.
    setting
        By default, the thinned draws of the reference that the object holds. Naming a setting
        reads all its draws from the analysis's `draws_file`; without one, only "reference" works.
    draws_file
        Where that file is now, if it has moved.
    key
        Where the result is stored.

    Returns
    -------
    The group `posterior` has `scores`, `loadings`, `effects`, `noise`, `scale`, `df`,
    `standout_odds`, `active`, `log_odds` and the raw mean and sd of the scores. A feature name that
    is in several views is written "view:name". `sample_stats` has `lp`, and the `mode` that each
    chain is in.
    """
    from arviz_base import from_dict

    stored = opened(data, key)
    wants_file = setting is not None and (setting != REFERENCE or stored.info["draws_file"])
    setting = setting or REFERENCE
    draws = stored.all_draws(setting, draws_file) if wants_file or draws_file else stored.draws()
    variables = {name: getattr(draws, name) for name in _DIMS if getattr(draws, name).size}
    if "active" in variables:
        variables["active"] = draws.active.astype(np.int8)
    if not draws.donor_share.any():
        del variables["donor_share"]
    if not draws.df.any():
        del variables["df"], variables["standout_odds"]
    mode = (
        stored.table("chain_modes", setting)["mode"].to_numpy().reshape(-1, 1, len(stored.factors))
    )
    statistics = {"lp": draws.log_density, "mode": mode.repeat(draws.noise.shape[1], axis=1)}
    return from_dict(
        {"posterior": variables, "sample_stats": statistics},
        sample_dims=["chain", "draw"],
        coords=_coordinates(stored),
        dims=_DIMS | {"mode": ["factor"]},
        check_conventions=False,
    )


def _coordinates(stored: Stored) -> dict[str, list[str]]:
    features = stored.table("features")
    view, name = features["view"].astype(str), features["feature"].astype(str)
    return {
        "sample_name": stored.samples[stored.score_rows].tolist(),
        "feature": name.mask(name.duplicated(keep=False), view + ":" + name).tolist(),
        "view": view.unique().tolist(),
        "pathway": _in_order(stored.table("pathways", REFERENCE)["pathway"]),
        "effect": ["intercept", *_in_order(stored.table("effects")["effect"])],
        "factor": stored.factors,
    }


def _in_order(column: pd.Series) -> list[str]:
    return column.unique().tolist()
