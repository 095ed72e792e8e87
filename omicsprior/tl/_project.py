"""Scores for samples that were not fitted."""

import logging

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData
from scipy.special import ndtri

from omicsprior import _store
from omicsprior._inputs import Recipe
from omicsprior._inputs.new_samples import read_new_samples
from omicsprior._inputs.options import ByView
from omicsprior._posterior.draws import spaced
from omicsprior._predict.evidence import Parameters
from omicsprior._predict.projection import project_scores
from omicsprior._predict.scale_check import check_scales
from omicsprior._store import DEFAULT_KEY, REFERENCE, Stored
from omicsprior._store.format import with_setting
from omicsprior._store.summary_tables import wide_table
from omicsprior._summaries.labels import axis

logger = logging.getLogger("omicsprior")

_MAX_DRAWS = 100


def project(
    new: AnnData | MuData,
    data: AnnData | MuData,
    *,
    view: str | None = None,
    layer: ByView[str | None] = None,
    key: str = DEFAULT_KEY,
    key_added: str | None = None,
    copy: bool = False,
) -> AnnData | MuData | None:
    """Place new samples on the factors of a stored fit, with intervals.

    The new samples are transformed, centred and scaled as the fitted ones were. Views, features
    and cells may be missing. The fit is not changed, and neither Stan nor R is needed.

    Parameters
    ----------
    new
        The new samples, with the fit's covariates in `obs`. Views and features match by name.
    data
        The object that holds the fit.
    view
        Which fitted view `new` holds, if it is an AnnData and its features do not tell.
    layer
        Where the values are, if not in the layers that were fitted. `{view: None}` means `X`.
    key
        Where the fit is stored in `data`.
    key_added
        Where the result goes in `new`; by default `key`.
    copy
        Write into a copy of `new` and return it.

    Returns
    -------
    `None`, or the copy. Sets:

    `obsm["X_omicsprior"]`
        (samples, factors) posterior means, also on each modality.
    `obsm["omicsprior_lower"]`, `obsm["omicsprior_upper"]`
        Their 95% intervals.
    `uns["omicsprior"]`
        What `op.get.scores`, `op.get.score_intervals` and `op.get.diagnostics` read.
    """
    stored = _store.read_fit(data, key)
    key_added = key if key_added is None else key_added
    _store.check_writable(new, key_added, copy=copy)
    if not copy:
        _check_nothing_is_lost(new, key_added, data, stored)
    samples = read_new_samples(new, Recipe.from_tables(stored), view=view, layer=layer)
    draws = Parameters.of(stored.draws(main_mode=True))
    draws = draws.take(spaced(len(draws.noise), _MAX_DRAWS))
    check_scales(samples.views, draws.mean())
    mean, sd = np.array(project_scores(samples.views, samples.design, draws), np.float32)

    axes = axis(sample=samples.samples), axis(factor=stored.factors)
    tables = {
        "scores": with_setting(wide_table(*axes, mean), REFERENCE),
        "score_sd": with_setting(wide_table(*axes, sd), REFERENCE),
        "diagnostics": stored.table("diagnostics", REFERENCE),
    }
    info = {"kind": "projection", "fingerprint": stored.info["fingerprint"]}
    target = _store.writable(new, copy=copy)
    _store.write_scores(target, key_added, samples.samples, mean)
    rows = pd.Index(samples.samples).get_indexer(target.obs_names)
    for name, tail in (("lower", 0.025), ("upper", 0.975)):
        target.obsm[f"{key_added}_{name}"] = (mean + float(ndtri(tail)) * sd)[rows]
    target.uns[key_added] = _store.pack(info, tables, {})
    return target if copy else None


def _check_nothing_is_lost(
    new: AnnData | MuData, key_added: str, data: AnnData | MuData, stored: Stored
) -> None:
    """A slice of the fitted object carries a copy of the fit, and that may go."""
    cure = "Choose another `key_added`, or pass `copy=True`."
    _store.check_views_hold_no_result(new, key_added, cure)
    if key_added not in new.uns:
        return
    held = _store.read(new, key_added)
    is_spare_copy = (
        new is not data
        and held.table_names == stored.table_names
        and held.settings == stored.settings
        and np.array_equal(held.arrays["draws_noise"], stored.arrays["draws_noise"])
    )
    if held.info["kind"] != "projection" and not is_spare_copy:
        raise ValueError(
            f"`new` holds a fit in uns[{key_added!r}], which the projection would replace. {cure}"
        )
