"""Problems drawn from the model itself, with their truth. Written apart from the code under
test.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Annotation, Problem, View


@dataclass
class Truth:
    scores: np.ndarray
    loadings: np.ndarray
    effects: np.ndarray
    noise: np.ndarray
    scale: np.ndarray
    active: np.ndarray
    donor_share: np.ndarray


def names(prefix, count):
    return np.array([f"{prefix}{i:05d}" for i in range(count)], object)


def blank_problem(
    n_samples,
    widths,
    n_factors,
    *,
    sets=(),
    likelihoods=None,
    absent=None,
    holes=0.0,
    covariates=0,
    donors=0,
):
    """A problem's structure, with zeros for data and NaN where a cell is missing."""
    rng = np.random.default_rng(0)
    views = []
    for v, width in enumerate(widths):
        rows = np.setdiff1d(np.arange(n_samples), (absent or {}).get(v, []))
        likelihood = likelihoods[v] if likelihoods else "gaussian"
        values = np.where(rng.random((len(rows), width)) < holes, np.nan, 0.0)
        center = np.full(width, {"gaussian": 0.0, "binary": -0.4, "counts": 0.5}[likelihood])
        log_size = rng.normal(0, 0.7, len(rows)) * (likelihood == "counts")
        features = names(f"v{v}f", width)
        views.append(
            View(f"view{v}", likelihood, features, rows, values, center, np.ones(width), log_size)
        )
    feature = np.array([i for members in sets for i in members], int)
    annotation = Annotation(
        names=names("set", len(sets)),
        pathway=np.repeat(np.arange(len(sets)), [len(members) for members in sets]).astype(int),
        feature=feature,
        gene=feature,
        confidence=np.ones(len(feature)),
        sign=np.zeros(len(feature), int),
    )
    known = rng.normal(size=(n_samples, covariates))
    return Problem(
        samples=names("s", n_samples),
        views=tuple(views),
        annotation=annotation,
        n_factors=n_factors,
        design=np.column_stack([np.ones(n_samples), known - known.mean(axis=0)]),
        effect_names=names("effect", 1 + covariates),
        donor=rng.permutation(np.arange(n_samples) % donors) if donors else None,
    )


def plain_prior(problem, *, gain=4.0, inclusion=0.3, scale=0.5, least_df=1.0, **changes):
    entries = problem.annotation
    prior = PriorArrays(
        pathway=entries.pathway,
        feature=entries.feature,
        slot=np.arange(len(entries.feature)),
        gain=gain * entries.confidence,
        chance=np.ones(len(entries.feature)),
        base=np.ones(problem.n_features),
        level=np.ones(problem.n_features),
        inclusion=np.broadcast_to(inclusion, (problem.n_pathways, problem.n_factors)).astype(float),
        scale=np.broadcast_to(scale, len(problem.views)).astype(float),
        learn_scale=True,
        df=4.0,
        least_df=np.full(len(problem.views), least_df),
        effect_sd=np.full(len(problem.views), 0.7),
        noise_shape=3.0,
        noise_rate=1.5,
    )
    prior = replace(prior, **changes)
    can_learn_df = prior.learn_scale and prior.base.all() and math.isfinite(prior.df)
    least_df = min(least_df, prior.df) if can_learn_df else prior.df
    return replace(prior, least_df=np.full(len(problem.views), least_df))


def loading_scales(problem, prior, scale, active, present):
    """Each loading's prior scale, given which entries are present."""
    boost = np.tile(prior.base[:, None], (1, problem.n_factors))
    np.add.at(boost, prior.feature, (prior.gain * present)[:, None] * active[prior.pathway])
    return scale[problem.feature_view] * np.sqrt(prior.level[:, None] * boost)


def upper_decile(df):
    return np.sqrt(df * (1 + df)) * (10 ** (1 / df) - 1)


def draw_truth(problem, prior, rng):
    n, p, k = problem.n_samples, problem.n_features, problem.n_factors
    scale = prior.scale[:, None] * (
        abs(rng.normal(size=(len(prior.scale), k))) if prior.learn_scale else np.ones(k)
    )
    active = rng.random(prior.inclusion.shape) < prior.inclusion
    present = np.ones(len(prior.slot), bool)
    for slot in np.unique(prior.slot[prior.chance < 1]):
        entries = np.flatnonzero(prior.slot == slot)
        present[entries] = np.arange(len(entries)) == np.searchsorted(
            prior.chance[entries].cumsum(), rng.random()
        )
    df = np.full(scale.shape, prior.df)
    if prior.learn_df:
        df = rng.uniform(prior.least_df[:, None] ** 4, prior.df**4, scale.shape) ** 0.25
        scale *= upper_decile(prior.df) / upper_decile(df)
    if math.isinf(prior.df):
        standard = rng.normal(size=(p, k))
    else:
        standard = rng.standard_t(df[problem.feature_view])
    scores, share = rng.normal(size=(n, k)), np.zeros(k)
    if problem.donor is not None:
        share = rng.random(k)
        scores = (
            np.sqrt(1 - share) * scores + np.sqrt(share) * rng.normal(size=(n, k))[problem.donor]
        )
    binary = np.array([view.likelihood == "binary" for view in problem.views])[problem.feature_view]
    return Truth(
        scores=scores,
        loadings=standard * loading_scales(problem, prior, scale, active, present),
        effects=rng.normal(size=(p, problem.design.shape[1]))
        * prior.effect_sd[problem.feature_view, None],
        noise=np.where(binary, 1, prior.noise_rate / rng.gamma(prior.noise_shape, size=p)),
        scale=scale,
        active=active,
        donor_share=share,
    )


def with_data(problem, truth, rng, residuals=None):
    signal = problem.design @ truth.effects.T + truth.scores @ truth.loadings.T
    latent = signal + np.sqrt(truth.noise) * (
        rng.normal(size=signal.shape) if residuals is None else residuals
    )
    views = []
    for view, features in zip(problem.views, problem.view_slices, strict=True):
        values = latent[view.rows, features] + view.center
        if view.likelihood == "binary":
            values = (values > 0) * 1.0
        if view.likelihood == "counts":
            values = rng.poisson(np.exp(np.minimum(values + view.log_size[:, None], 30))) * 1.0
        views.append(replace(view, values=values + view.values * 0))
    return replace(problem, views=tuple(views))


def simulated(problem, prior, seed):
    rng = np.random.default_rng(seed)
    truth = draw_truth(problem, prior, rng)
    return with_data(problem, truth, rng), truth
