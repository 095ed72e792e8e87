"""The prior beside the posterior, on the scale the prior was stated on: N(0, 1) scores."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from omicsprior._arrays import Bools, Floats
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Problem
from omicsprior._model.tails import draw_df, tau_prior_scale
from omicsprior._posterior.draws import spaced
from omicsprior._posterior.fit import Fit
from omicsprior._posterior.modes import main_mode_mean
from omicsprior._summaries.chains import TAILS, pooled
from omicsprior._summaries.labels import Labels, grid
from omicsprior._summaries.loadings import interval

QUANTILES = np.array([0.001, 0.005, 0.01, 0.025, *np.arange(1, 20) / 20, 0.975, 0.99, 0.995, 0.999])
_N_PRIOR_DRAWS, _N_DRAWS, _N_FEATURES = 200, 10, 2_000


def _is_sparse(fit: Fit) -> Bools:
    """(views, factors)"""
    return main_mode_mean(fit.draws.standout_odds, fit.convergence.mode) > 0


def scales_table(prior: PriorArrays, fit: Fit, labels: Labels) -> pd.DataFrame:
    draws = fit.draws
    tau = interval(draws.scale / draws.raw_score_sd[:, :, None], fit.convergence.mode)
    levels = np.array([TAILS[0], 0.5, TAILS[1]])
    half_normal = ndtri((1 + levels) / 2) if prior.learn_scale else np.ones(3)
    df = main_mode_mean(draws.df, fit.convergence.mode)
    stated = tau_prior_scale(prior, df)
    lower, median, upper = np.multiply.outer(half_normal, stated)
    return grid(
        labels.views,
        labels.factors,
        mean=tau.mean,
        lower=tau.lower,
        upper=tau.upper,
        prior_lower=lower,
        prior_median=median,
        prior_upper=upper,
        df=np.where(df > 0, df, np.inf),
        sparse=_is_sparse(fit),
    )


def prior_posterior_table(
    problem: Problem, prior: PriorArrays, fit: Fit, labels: Labels, rng: np.random.Generator
) -> pd.DataFrame:
    """Quantiles of a view's loadings on a factor, before and after seeing the data."""
    shape = (len(problem.views), problem.n_factors, len(QUANTILES))
    before, after = np.empty(shape), np.empty(shape)
    draws, sparse = fit.draws, _is_sparse(fit)
    kept = spaced(draws.loadings.shape[1], _N_DRAWS)
    for v, part in enumerate(problem.view_slices):
        features = part.start + spaced(part.stop - part.start, _N_FEATURES)
        raw = draws.loadings[:, kept[:, None], features] / draws.raw_score_sd[:, kept, None]
        few, kind = features[spaced(len(features), 250)], 2 * prior.factor_class + sparse[v]
        for code in np.unique(kind):
            alike = np.flatnonzero(kind == code)
            drawn = _prior_loadings(prior, v, alike[0], sparse[v, alike[0]], few, rng)
            before[v, alike] = np.quantile(drawn, QUANTILES)
        for k, main in enumerate(fit.convergence.mode.T == 0):
            after[v, k] = np.quantile(np.sort(pooled(raw[main, ..., k]), None), QUANTILES)
    levels = pd.DataFrame({"quantile": QUANTILES})
    return grid(labels.views, labels.factors, levels, prior=before, posterior=after)


def _prior_loadings(
    prior: PriorArrays,
    view: int,
    factor: int,
    sparse: bool,
    features: np.ndarray,
    rng: np.random.Generator,
) -> Floats:
    active = rng.random((len(prior.inclusion), _N_PRIOR_DRAWS)) < prior.inclusion[:, [factor]]
    boost = prior.base[features, None] + prior.expected_gain[features] @ active
    variance = prior.level[features, None] * boost
    shape = variance.shape
    df = draw_df(prior, view, (len(features), 1, _N_PRIOR_DRAWS), rng)
    if sparse:
        df[:] = prior.df
        least, most = prior.standout_odds
        odds = boost * least * (most / least) ** rng.random(shape)
        variance[rng.random(shape) * (1 + odds) < 1] *= prior.spike_variance
    tau = tau_prior_scale(prior, df)[:, view]
    tau *= abs(rng.normal(size=shape)) if prior.learn_scale else 1
    unit = rng.standard_t(df[:, 0]) if df.all() else rng.normal(size=shape)
    return tau * np.sqrt(variance) * unit
