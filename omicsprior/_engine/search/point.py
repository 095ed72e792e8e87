"""A normal approximation to one mode.

Scores have one covariance for each pattern. A feature's coefficients have variances of their own
and a correlation that the view shares: a fully factorised form would punish correlated scores, and
so prefer modes that the posterior does not.
"""

import math
from dataclasses import dataclass

import numpy as np

from omicsprior._arrays import Bools, Floats
from omicsprior._engine.search.landscape import Landscape
from omicsprior._model.prior_arrays import PriorArrays

_NORMAL_DF = 300.0  # near enough, without a second set of formulas


@dataclass(frozen=True)
class ViewFit:
    coefficients: Floats
    """(effects + factors, features) means."""
    variances: Floats
    noise: Floats
    tau: Floats
    df: Floats
    relative: Floats
    """(factors or 1, features) squared prior scale over tau^2."""

    @property
    def loadings(self) -> Floats:
        return self.coefficients[-len(self.tau) :]

    @property
    def second_moments(self) -> Floats:
        return np.square(self.loadings) + self.variances[-len(self.tau) :]


@dataclass(frozen=True)
class Point:
    scores: Floats
    covariance: Floats
    """(patterns, factors, factors)"""
    views: tuple[ViewFit, ...]
    height: float = -math.inf
    """A lower bound on the mode's log posterior mass, up to a constant."""
    active: Bools | None = None


def point_at(land: Landscape, prior: PriorArrays, scores: Floats) -> Point:
    """A start from scores alone, with every factor free to appear in every view."""
    n_factors = scores.shape[1]
    views = []
    for slab, scale in zip(land.slabs, prior.scale, strict=True):
        predictors = np.hstack([land.design, scores])[slab.rows]
        ridge = np.eye(predictors.shape[1], dtype=np.float32)
        inverse = np.linalg.inv(predictors.T @ predictors + ridge)
        projected = predictors.T @ slab.values
        coefficients = inverse @ projected
        residual = np.maximum(
            slab.squares - (coefficients * projected).sum(axis=0), slab.squares / 20
        )
        noise = (prior.noise_rate + residual) / slab.n_samples
        typical = math.sqrt((slab.squares.mean() + prior.noise_rate) / slab.n_samples) / 5
        tau = np.full(n_factors, typical if prior.learn_scale else scale, np.float32)
        relative = prior.level[None, slab.features].astype(np.float32)
        df = np.full(n_factors, min(prior.df, _NORMAL_DF), np.float32)
        variances = np.diag(inverse)[:, None] * noise
        views.append(ViewFit(coefficients, variances, noise, tau, df, relative))
    certain = np.zeros((len(land.pattern_rows), n_factors, n_factors))
    return Point(scores, certain, tuple(views))
