"""The tails of the loadings' prior, as stan/functions/prior.stan defines them."""

import math

import numpy as np

from omicsprior._arrays import Floats
from omicsprior._model.prior_arrays import PriorArrays

DF_POWER = 4
"""The prior density of a learned log(df) is proportional to df to this power."""


def coded_df(df: float) -> float:
    """In Stan and in draws, zero stands for normal tails."""
    return 0 if math.isinf(df) else df


def log_density(square: Floats, variance: Floats | float, df: Floats) -> Floats:
    """Of a loading with this square, given its squared scale and coded df, up to a constant."""
    ratio = square / variance
    return -(np.log(variance) + ((df + 1) * np.log1p(ratio / df) if df.all() else ratio)) / 2


def tau_prior_scale(prior: PriorArrays, df: Floats) -> Floats:
    """(..., views, factors) the scale of tau's half-normal prior, given the degrees of freedom."""
    narrowing = _upper_decile(prior.df) / _upper_decile(df) if prior.learn_df else np.ones_like(df)
    return prior.scale[:, None] * narrowing


def draw_df(
    prior: PriorArrays, view: int, shape: tuple[int, ...], rng: np.random.Generator
) -> Floats:
    """Coded degrees of freedom from their prior."""
    if not prior.learn_df:
        return np.full(shape, coded_df(prior.df), float)
    return rng.uniform(prior.least_df[view] ** DF_POWER, prior.df**DF_POWER, shape) ** (
        1 / DF_POWER
    )


def _upper_decile(df: Floats | float) -> Floats:
    """Roughly in proportion to the size that a tenth of unit t variables exceed."""
    return np.sqrt(df * (1 + df)) * np.expm1(np.log(10) / df)
