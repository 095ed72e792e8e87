"""Scores, loadings and what the factors explain."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from omicsprior._store import DEFAULT_KEY, Stored
from omicsprior._store.summary_tables import PERCENT_COLUMNS, read_loadings
from omicsprior._summaries.chains import TAILS
from omicsprior._summaries.labels import axis, grid
from omicsprior.get._reading import Data, made_by, one_setting, opened, present_samples


def scores(data: Data, *, setting: str | None = None, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """Posterior mean scores, indexed by sample name, with one column for each factor.

    The rows are the fitted samples that `data` still has, in its order.
    """
    return _by_sample(data, opened(data, key), "scores", setting)


def score_intervals(
    data: Data, *, setting: str | None = None, key: str = DEFAULT_KEY
) -> pd.DataFrame:
    """`sample`, `factor`, `mean`, `sd`, and the normal 95% interval `lower` to `upper`."""
    stored = opened(data, key)
    mean, sd = (_by_sample(data, stored, name, setting) for name in ("scores", "score_sd"))
    margin = float(ndtri(TAILS[1])) * sd
    axes = axis(sample=mean.index), axis(factor=mean.columns)
    return grid(*axes, mean=mean, sd=sd, lower=mean - margin, upper=mean + margin)


def _by_sample(data: Data, stored: Stored, name: str, setting: str | None) -> pd.DataFrame:
    table = one_setting(stored, name, setting)
    table.index = pd.Index(table.pop("sample").astype(str))
    names = present_samples(data)
    found = table.index.get_indexer(names)
    if len(names) and (found < 0).all():
        raise ValueError(
            "No sample of this object has the name of a fitted sample. If they were renamed, use "
            f"`obsm['X_{stored.key}']`, or `op.get.table(data, {name!r})` for the old names."
        )
    return table.iloc[found[found >= 0]].rename_axis(data.obs_names.name)


def loadings(
    data: Data, *, setting: str | None = None, delta: float | None = None, key: str = DEFAULT_KEY
) -> pd.DataFrame:
    """One row for each `view`, `feature` and `factor`.

    `mean`, `sd`, the 95% interval `lower` to `upper`, `p_positive`, `p_negative`, and
    `p_relevant`, the probability of lying beyond `delta`; the Monte Carlo errors `mcse`,
    `p_positive_mcse` and `p_relevant_mcse`; `rhat` and `ess`.

    `delta` defaults to that of the fit. At that value and at 0.01, 0.05, 0.1, 0.2, 0.3 and 0.5,
    `p_relevant` is counted from the draws; between them it is a bounded normal approximation.
    """
    if delta is not None and not 0 < delta < np.inf:
        raise ValueError(f"`delta` must be positive and finite, not {delta!r}.")
    stored = opened(data, key)
    table = one_setting(stored, "loadings", setting)
    summary = read_loadings(table, len(stored.factors), stored.info["delta"])
    relevant = summary.beyond(summary.delta if delta is None else delta)
    return table.drop(columns=PERCENT_COLUMNS).assign(
        p_relevant=relevant.ravel(),
        mcse=summary.mcse.ravel(),
        p_positive_mcse=summary.probability_mcse(summary.p_positive).ravel(),
        p_relevant_mcse=summary.probability_mcse(relevant).ravel(),
    )


def variance_explained(
    data: Data, *, setting: str | None = None, key: str = DEFAULT_KEY
) -> pd.DataFrame:
    """Each `factor`'s share of each `view`'s variance: `mean`, `mcse`, `lower`, `upper`."""
    return one_setting(opened(data, key), "variance_explained", setting)


def variance_by_group(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """Variance explained within each `group`: `mean`, `lower`, `upper`, `n_samples`."""
    return made_by(data, key, "variance_by_group", "op.tl.fit(..., group=column)")


def effects(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """Each covariate's `effect` on each feature: `mean`, `sd`, `lower`, `upper`, `p_positive`."""
    return opened(data, key).table("effects")


def features(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """The fitted features: `likelihood`, `center`, `spread` and residual variance `noise`."""
    return opened(data, key).table("features")
