"""The tails of the loadings' prior, as stan/functions/prior.stan defines them."""

import math
from dataclasses import dataclass

import numpy as np

from omicsprior._arrays import Floats
from omicsprior._model.prior_arrays import PriorArrays

DF_POWER = 4
"""The prior density of a learned log(df) is proportional to df to this power."""


def coded_df(df: float) -> float:
    """In Stan and in draws, zero stands for normal tails."""
    return 0 if math.isinf(df) else df


@dataclass(frozen=True)
class Tails:
    """The prior of loadings, given their boosts. Their squares are in units of tau^2 * level."""

    df: Floats
    """Coded."""
    standout_odds: Floats
    standout_variance: float

    def log_density(self, square: Floats, boost: Floats | float) -> Floats:
        """Up to a constant."""
        standing_out = self._posterior_odds(square, boost)
        mixture = np.log1p(standing_out) - np.log1p(self.standout_odds * boost)
        return self._log_t(square, boost) + mixture

    def precision(self, square: Floats, boost: Floats) -> Floats:
        """The prior loosens for large loadings: this is its mean precision, given the loading."""
        if not self.df.all():
            return 1 / np.maximum(boost, 1e-20)
        plain, standout = (
            (self.df + 1) / np.maximum(self.df * variance + square, 1e-20)
            for variance in (boost, boost * self.standout_variance)
        )
        return standout + (plain - standout) / (1 + self._posterior_odds(square, boost))

    def standout_evidence(self, square: Floats, boost: Floats) -> Floats:
        """The log Bayes factor of a boost, from whether the loading stands out and no more."""
        standing_out = self._posterior_odds(square, 1)
        prior_ratio = (1 + self.standout_odds * boost) / (1 + self.standout_odds)
        return np.log((1 + standing_out * boost) / (1 + standing_out) / prior_ratio)

    def _posterior_odds(self, square: Floats, boost: Floats | float) -> Floats | float:
        if not self.standout_odds.any():
            return 0.0
        wide = self._log_t(square, boost * self.standout_variance)
        return self.standout_odds * boost * np.exp(wide - self._log_t(square, boost), dtype=float)

    def _log_t(self, square: Floats, variance: Floats | float) -> Floats:
        df, ratio = self.df, square / variance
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


def with_sparse_draws(
    prior: PriorArrays, view: int, dense: Floats, boost: Floats, rng: np.random.Generator
) -> Floats:
    """Prior draws of loadings over sqrt(level * boost), a few replaced by a sparse factor's."""
    if not prior.sparse_chance[view]:
        return dense
    least, most = prior.standout_odds
    odds = boost * least * (most / least) ** rng.random(boost.shape)
    stands_out = rng.random(boost.shape) < odds / (1 + odds)
    tau = prior.scale[view] * np.where(stands_out, 1, prior.standout_variance**-0.5)
    sparse = rng.random(boost.shape) < prior.sparse_chance[view]
    return np.where(sparse, tau * rng.standard_t(prior.df, boost.shape), dense)


def _upper_decile(df: Floats | float) -> Floats:
    """Roughly in proportion to the size that a tenth of unit t variables exceed."""
    return np.sqrt(df * (1 + df)) * np.expm1(np.log(10) / df)
