"""Flag a prior whose scale is implausible for the data. Such a setting gives no verdict."""

import numpy as np

from omicsprior._model.data_scales import data_scales
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Problem
from omicsprior._summaries.summary import Factors
from omicsprior._verdicts.thresholds import Thresholds


def tail_factor(df: float) -> float:
    """Root mean square of a unit-scale loading. Below 3 degrees of freedom it has no useful one."""
    return float(np.sqrt(1 / (1 - 2 / max(df, 3))))


def implausibility(
    problem: Problem, prior: PriorArrays, factors: Factors, thresholds: Thresholds
) -> str:
    """Why the scale is implausible; empty if it is plausible."""
    ratio = _prior_over_data(problem, prior)
    if ratio < 1 / thresholds.prior_scale_limit:
        return f"It expects loadings {1 / ratio:,.0f} times smaller than the data suggest."
    # A wide hyperprior does no harm: the scale is learned.
    if ratio > thresholds.prior_scale_limit and not prior.learn_scale:
        return f"It expects loadings {ratio:,.0f} times larger than the data suggest."
    if not factors.alive.any():
        return ""
    log_sd = np.log(factors.raw_score_sd[factors.alive])
    sd = np.exp(np.average(log_sd, weights=factors.size[factors.alive] ** 2))
    if max(sd, 1 / sd) > thresholds.score_scale_limit:
        return f"To fit the data, the scores need a standard deviation of {sd:.2g} and not 1."
    return ""


def _prior_over_data(problem: Problem, prior: PriorArrays) -> float:
    """The root mean square loading that the prior allows, over the one that the data suggest."""
    view = problem.feature_view
    enriched = prior.base + prior.expected_gain.max(axis=1).toarray() if len(prior.gain) else 1
    spreads = [
        np.sqrt(np.mean(prior.scale[view] ** 2 * variance)) * tail_factor(prior.df)
        for variance in (prior.base, enriched)
    ]
    found = np.sqrt(np.mean(data_scales(problem).loading[view] ** 2))
    # The prior spans from no active pathway to one for each member; take its closest point.
    return float(np.clip(found, *spreads) / found)
