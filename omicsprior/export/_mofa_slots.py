"""The slots that `muon.tl.mofa` fills."""

import numpy as np
from anndata import AnnData
from mudata import MuData

from omicsprior import _store
from omicsprior._store import DEFAULT_KEY, read_fit
from omicsprior.export._mofa_terms import LIKELIHOODS, ONLY_GROUP, hdf5_name, percent_explained

_MARK = "omicsprior"


def mofa_slots(
    data: AnnData | MuData, *, overwrite: bool = False, key: str = DEFAULT_KEY, copy: bool = False
) -> AnnData | MuData | None:
    """Copy the reference fit into MOFA's slots, for `mu.pl.mofa` and muon's other plots.

    Parameters
    ----------
    data
        An object that holds a fit.
    overwrite
        Replace results that MOFA itself left in those slots.
    key
        Where the fit is stored.
    copy
        Write into a copy and return it.

    Returns
    -------
    `None`, or the copy. Sets:

    `obsm["X_mofa"]`
        (samples, factors) scores.
    `varm["LFs"]`
        (features, factors) loadings.
    `uns["mofa"]`
        `params`, and `variance`: the percent explained by view (and group) and factor.
    """
    stored = read_fit(data, key)
    taken = "X_mofa" in data.obsm or "LFs" in data.varm or "mofa" in data.uns
    if taken and not (overwrite or copy or data.uns.get("mofa", {}).get("written_by") == _MARK):
        raise ValueError("MOFA's slots already hold results. Pass `overwrite=True` or `copy=True`.")
    scores, loadings = np.array(data.obsm[f"X_{key}"]), np.array(data.varm[f"{key}_loadings"])
    views, percent = stored.table("input_views"), percent_explained(stored)
    variance = {
        hdf5_name(view): percent[ONLY_GROUP][row]
        if list(percent) == [ONLY_GROUP]
        else {hdf5_name(group): values[row] for group, values in percent.items()}
        for row, view in enumerate(views["view"])
    }
    likelihoods = np.array([LIKELIHOODS[name] for name in views["likelihood"]], object)
    target = _store.writable(data, copy=copy)
    target.obsm["X_mofa"], target.varm["LFs"] = scores, loadings
    target.uns["mofa"] = {
        "written_by": _MARK,
        "params": {
            "data": {"likelihoods": likelihoods, "features_subset": f"{key}_used"},
            "model": {"n_factors": len(stored.factors)},
            "training": {"seed": stored.info["seed"]},
        },
        "variance": variance,
    }
    return target if copy else None
