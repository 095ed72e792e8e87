"""Averages over the chains of each factor's main mode. `mode` is (chains, factors); 0 is main."""

import numpy as np

from omicsprior._arrays import Floats, Ints


def _over_main_mode(by_chain: Floats, mode: Ints) -> Floats:
    """The mean of (chain, rows, factors)."""
    weight = (mode == 0) / (mode == 0).sum(axis=0)
    return (weight[:, None] * by_chain).sum(axis=0)


def main_mode_mean(draws: Floats, mode: Ints) -> Floats:
    """The mean of (chain, draw, rows, factors)."""
    return _over_main_mode(draws.mean(axis=1), mode)


def pooled_moments(means: Floats, variances: Floats, mode: Ints) -> tuple[Floats, Floats]:
    """The mean and standard deviation, from each chain's mean and variance."""
    mean = _over_main_mode(means, mode)
    return mean, np.sqrt(_over_main_mode(variances + (means - mean) ** 2, mode))


def score_moments(scores: Floats, mode: Ints) -> tuple[Floats, Floats]:
    """The same from (chain, draw, samples, factors)."""
    variances = np.array([chain.var(axis=0) for chain in scores])
    return pooled_moments(scores.mean(axis=1, dtype=np.float64), variances, mode)
