"""The reference fit, a refit under each other prior, and a verdict on every claim."""

from collections.abc import Mapping
from typing import Any, Unpack

from anndata import AnnData
from mudata import MuData

from omicsprior._model.prior import Prior
from omicsprior._store import DEFAULT_KEY, REFERENCE
from omicsprior._store.format import SAME_AS_REFERENCE
from omicsprior._verdicts import Thresholds
from omicsprior._verdicts.settings import default_grid
from omicsprior.tl._analysis import Analysis, FitOptions, check_nothing_is_lost
from omicsprior.tl._settings import check_names, fit_settings, plan, verdict_tables


def sensitivity(
    data: AnnData | MuData,
    pathways: Any = None,
    *,
    prior: Prior | None = None,
    priors: Mapping[str, Prior] | None = None,
    thresholds: Thresholds | Mapping[str, float] | None = None,
    delta: float = 0.1,
    key_added: str = DEFAULT_KEY,
    overwrite: bool = False,
    copy: bool = False,
    **options: Unpack[FitOptions],
) -> AnnData | MuData | None:
    """Fit the model under several priors, and find which of its claims survive.

    The data, likelihoods and number of factors are the same in every fit. Each setting starts its
    own dispersed chains, and its factors are then matched to the reference's. A claim is `robust`
    if it holds under every setting, `sensitive` if it fails under one by more than Monte Carlo
    error, and `unresolved` if the fits cannot tell.

    Parameters
    ----------
    data
        Samples in rows. Each modality of a MuData is a view; samples are matched by name.
    pathways
        A table from `op.pathways`, a dict of gene lists, a file, or a mapping from view to one of
        these.
    prior
        The reference; by default, `Prior()`.
    priors
        The other settings, by name; `op.designs` makes common sets. By default the reference with
        one change at a time: the other kind of tails, a fixed scale of half and of 1.5 times
        what the data suggest, lower and higher enrichment and inclusion, and flat confidences.
    thresholds
        The rules for claims, fates and verdicts; by default, `Thresholds()`.
    delta
        A loading is relevant beyond this size, in standard deviations of a Gaussian feature.
    key_added
        The name that the slots are derived from.
    overwrite
        Replace a result that a modality holds of its own. The object's own is always replaced.
    copy
        Return a copy with the results, and leave `data` as it is.
    **options
        As for `fit`: `n_factors`, `views`, `layer`, `seed` and the rest.

    Returns
    -------
    The copy if `copy`, else None. The slots of `fit` are written for the reference:

    `obsm["X_omicsprior"]` : (samples, factors)
        Posterior mean scores.
    `varm["omicsprior_loadings"]` : (features, factors)
        Posterior mean loadings.
    `var["omicsprior_used"]` : (features,)
        Whether the feature was fitted.
    `uns["omicsprior"]`
        Every setting's summaries, and the tables `claims`, `claim_evidence`, `factor_sensitivity`,
        `view_sensitivity`, `alignment`, `new_factors`, `delta_curves`, `settings` and `thresholds`.
    """
    check_nothing_is_lost(data, key_added, "sensitivity", overwrite=overwrite, copy=copy)
    rules, prior = Thresholds.of(thresholds), Prior() if prior is None else prior
    if priors is not None:
        check_names(priors, taken=[REFERENCE])
    analysis = Analysis(data, pathways, key=key_added, delta=delta, options=options, copy=copy)
    settings = plan(analysis, prior, {REFERENCE: prior}, REFERENCE)
    others = default_grid(prior, analysis.problem) if priors is None else priors
    settings += plan(analysis, prior, others, "planned")
    if all(setting.role == SAME_AS_REFERENCE for setting in settings[1:]):
        raise ValueError(
            "None of `priors` differs from the reference on these data and pathways, so nothing "
            "would be tested. Leave `priors` out for the default grid, or use `op.tl.fit`."
        )
    tables = verdict_tables(analysis, fit_settings(analysis, settings, rules), rules)
    return analysis.write(kind="sensitivity", tables=tables, copy=copy)
