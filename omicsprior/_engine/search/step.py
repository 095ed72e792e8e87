"""One round of coordinate ascent on the variational bound."""

from dataclasses import dataclass

import numpy as np
from scipy.special import digamma, gammaln

from omicsprior._arrays import Floats
from omicsprior._engine.search.landscape import Landscape, Slab
from omicsprior._engine.search.point import Point, ViewFit
from omicsprior._model.prior_arrays import PriorArrays


@dataclass(frozen=True)
class ViewStep:
    fit: ViewFit
    height: float
    information: Floats
    """The expected [beta Lambda]' Psi^-1 [beta Lambda]."""
    precision: Floats
    """(factors, features) each loading's expected prior precision."""
    root: Floats
    correlation: Floats
    """Coefficients a and b of feature i have covariance noise_i root_ai root_bi correlation_ab."""


def step(
    land: Landscape, prior: PriorArrays, point: Point, *, learn_scale: bool
) -> tuple[Point, list[ViewStep]]:
    """The views given the point's scores, the bound there, then the scores given the views."""
    n_effects, n_factors = land.design.shape[1], point.scores.shape[1]
    predictors = np.hstack([land.design, point.scores])
    uncertainty = land.pattern_samples[:, None, None] * point.covariance
    height = 0.5 * (
        land.pattern_samples @ np.linalg.slogdet(point.covariance + 1e-12 * np.eye(n_factors))[1]
        - np.square(point.scores).sum(dtype=float)
        - np.trace(uncertainty.sum(axis=0))
    )
    scores = np.zeros_like(point.scores)
    steps = []
    for v, (slab, fit) in enumerate(zip(land.slabs, point.views, strict=True)):
        own = predictors[slab.rows]
        gram = own.T @ own
        gram[n_effects:, n_effects:] += np.tensordot(land.pattern_has_view[:, v], uncertainty, 1)
        steps.append(_view_step(slab, prior, v, fit, gram, own.T @ slab.values, learn_scale))
        scores[slab.rows] += slab.values @ (steps[-1].fit.loadings / steps[-1].fit.noise).T

    by_view = np.array([each.information[:, n_effects:] for each in steps])
    information = np.tensordot(land.pattern_has_view, by_view, 1)
    covariance = np.linalg.inv(np.eye(n_factors) + information[:, n_effects:])
    for m, rows in enumerate(land.pattern_rows):
        scores[rows] = (scores[rows] - land.design[rows] @ information[m, :n_effects]) @ covariance[
            m
        ]
    height += sum(each.height for each in steps)
    return Point(scores, covariance, tuple(each.fit for each in steps), float(height)), steps


def _view_step(
    slab: Slab,
    prior: PriorArrays,
    v: int,
    fit: ViewFit,
    gram: Floats,
    products: Floats,
    learn_scale: bool,
) -> ViewStep:
    n_columns, n_features = products.shape
    factors = slice(n_columns - len(fit.tau), None)
    df = fit.df[:, None]
    spread = df * fit.tau[:, None] ** 2 * fit.relative
    precision = np.full_like(products, prior.effect_sd[v] ** -2)
    precision[factors] = (df + 1) / (spread + fit.second_moments)

    weight = 1 / (np.diag(gram)[:, None] + precision * fit.noise)
    between = gram - np.diag(np.diag(gram))
    means = fit.coefficients.copy()
    for k in range(n_columns):
        means[k] = weight[k] * (products[k] - between[k] @ means)
    root = np.sqrt(weight)
    overlap = root @ root.T
    coupling = np.eye(n_columns) + between * overlap / n_features
    correlation = np.linalg.inv(coupling).astype(np.float32)
    variances = weight * fit.noise * np.diag(correlation)[:, None]

    residual = slab.squares + np.einsum("ki,ki->i", means, gram @ means - 2 * products)
    residual += fit.noise * np.einsum("ki,ki->i", root, (gram * correlation) @ root)
    shape = prior.noise_shape + slab.n_samples / 2
    noise = (prior.noise_rate + residual.clip(0) / 2) / shape

    squares = np.square(means[factors])
    tails = np.log1p((squares + variances[factors]) / spread).sum(axis=1, dtype=float)
    height = (
        n_columns / 2 * _total(np.log(fit.noise))
        - shape * _total(np.log(noise))
        + _total(np.log(root))
        - n_features * (np.linalg.slogdet(coupling)[1] / 2 + _total(np.log(fit.tau)))
        - _total(np.log(fit.relative)) * len(fit.tau) / len(fit.relative) / 2
        + _total(n_features * log_t_constant(fit.df) - (fit.df + 1) / 2 * tails)
    )
    tau, new_df = fit.tau, fit.df
    if learn_scale:
        # MacKay's update, kept above the size that the data cannot tell from zero.
        used = np.einsum("ki,ki->k", squares, precision[factors])
        determined = n_features - np.einsum("ki,ki->k", variances[factors], precision[factors])
        floor = 0.3 * np.sqrt(np.median(noise[::7]) / slab.n_samples) * n_features**-0.25
        tau = (tau * np.sqrt(used / determined.clip(1e-3)).clip(0.5, 2)).clip(floor)
        if prior.learn_df:
            pulled = (used + n_features - determined) / n_features
            new_df = _better_df(fit.df, tails / n_features, pulled)
            new_df = new_df.clip(float(prior.least_df[v]), prior.df)
    information = (means / noise) @ means.T + correlation * overlap
    fit = ViewFit(means, variances, noise, tau.astype(np.float32), new_df, fit.relative)
    return ViewStep(fit, height, information, precision[factors], root, correlation)


def log_t_constant(df: Floats) -> Floats:
    half = df.astype(float) / 2
    return gammaln(half + 0.5) - gammaln(half) - np.log(half) / 2


def _better_df(df: Floats, tails: Floats, pulled: Floats) -> Floats:
    """A scoring step on log(df), whose information is about 1 / (1 + df) a loading.

    With r a squared loading over df times its squared scale, `tails` is the mean of log(1 + r) and
    `pulled` that of (df + 1) r / (1 + r).
    """
    slope = (df * (digamma((df + 1) / 2) - digamma(df / 2) - tails) + pulled - 1) / 2
    return (df * np.exp((slope * (1 + df)).clip(-0.2, 0.2))).astype(np.float32)


def _total(values: Floats) -> float:
    return float(values.sum(dtype=float))
