"""One fit under one prior."""

from typing import Any, Unpack

from anndata import AnnData
from mudata import MuData

from omicsprior._model.prior import Prior
from omicsprior._store import DEFAULT_KEY, REFERENCE
from omicsprior.tl._analysis import Analysis, FitOptions, check_nothing_is_lost


def fit(
    data: AnnData | MuData,
    pathways: Any = None,
    *,
    prior: Prior | None = None,
    delta: float = 0.1,
    key_added: str = DEFAULT_KEY,
    overwrite: bool = False,
    copy: bool = False,
    **options: Unpack[FitOptions],
) -> AnnData | MuData | None:
    """Fit the pathway-informed factor model under one prior.

    To learn which of its findings survive a change of prior, use `sensitivity` instead.

    Parameters
    ----------
    data
        Samples in rows. Each modality of a MuData is a view; samples are matched by name.
    pathways
        A table from `op.pathways`, a dict of gene lists, a file, or a mapping from view to one of
        these. Without pathways, all loadings of a view share one prior.
    prior
        By default, `Prior()`.
    delta
        A loading is relevant beyond this size, in standard deviations of a Gaussian feature.
    key_added
        The name that the slots are derived from.
    overwrite
        Replace a stored sensitivity analysis, or a result that a modality holds of its own. The
        object's own single fit is always replaced.
    copy
        Return a copy with the results, and leave `data` as it is.
    **options
        What to fit: `n_factors`, `views`, `layer`, `likelihood`, `transform`, `features`,
        `max_features`, `standardize`, `size_factors`, `covariates`, `donor`, `group`.
        How to match genes: `gene_column`, `feature_map`, `organism`, `map_ids`, `min_size`,
        `max_size`.
        How to sample: `seed`, `method`, `chains`, `max_sweeps`, `n_jobs`, `executor`,
        `checkpoint`, `progress`.
        Which draws to keep: `max_draws_mb` in the object (32), and all of them in `draws_file`.

    Returns
    -------
    The copy if `copy`, else None. With the default `key_added`, these slots are written, the first
    three on a MuData and on each of its modalities:

    `obsm["X_omicsprior"]` : (samples, factors)
        Posterior mean scores; zero for a sample that was not fitted.
    `varm["omicsprior_loadings"]` : (features, factors)
        Posterior mean loadings; zero for a feature that was left out.
    `var["omicsprior_used"]` : (features,)
        Whether the feature was fitted.
    `uns["omicsprior"]`
        The tables that `op.get` reads, and thinned draws.
    """
    check_nothing_is_lost(data, key_added, "fit", overwrite=overwrite, copy=copy)
    analysis = Analysis(data, pathways, key=key_added, delta=delta, options=options)
    for name, fitted in analysis.sample({REFERENCE: Prior() if prior is None else prior}):
        analysis.keep(name, fitted)
    return analysis.write(kind="fit", copy=copy)
