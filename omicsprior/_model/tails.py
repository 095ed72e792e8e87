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
    """Zero where the factor is not sparse."""
    spike_variance: float

    def typical_square(self, mean: Floats, sd: Floats) -> Floats:
        """From a posterior's moments. In the spike, sd is the slight chance of standing out."""
        return mean**2 + (self.standout_odds == 0) * sd**2

    def log_density(
        self, square: Floats, boost: Floats | float, spike_boost: Floats | float
    ) -> Floats:
        """Up to a constant. The model has the two boosts equal."""
        if not self.standout_odds.any():
            return self._log_t(square, boost)
        odds, standout = self.standout_odds * boost, self._log_t(square, boost)
        mixed = (odds + self._spike_ratio(square, spike_boost, standout)) / (1 + odds)
        return standout + np.log(np.where(odds > 0, mixed, 1))

    def precision(self, square: Floats, boost: Floats) -> Floats:
        """The prior loosens for large loadings: this is its mean precision, given the loading."""
        if not self.df.all():
            return 1 / np.maximum(boost, 1e-20)
        standout, spike = (
            (self.df + 1) / np.maximum(self.df * variance + square, 1e-20)
            for variance in (boost, boost * self.spike_variance)
        )
        if not self.standout_odds.any():
            return standout
        ratio = self._spike_ratio(square, boost, self._log_t(square, boost))
        ratio *= self.standout_odds > 0
        return standout + (spike - standout) * ratio / (ratio + self.standout_odds * boost + 1e-30)

    def _spike_ratio(self, square: Floats, boost: Floats | float, log_standout: Floats) -> Floats:
        return np.exp(self._log_t(square, boost * self.spike_variance) - log_standout)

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


def _upper_decile(df: Floats | float) -> Floats:
    """Roughly in proportion to the size that a tenth of unit t variables exceed."""
    return np.sqrt(df * (1 + df)) * np.expm1(np.log(10) / df)
