"""Pooling the chains of a factor's main mode, and Monte Carlo errors."""

from collections.abc import Iterator
from dataclasses import fields

import numpy as np

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._posterior.convergence import mcse_mean
from omicsprior._posterior.draws import Draws

TAILS = (0.025, 0.975)


def by_main_mode(mode: Ints) -> Iterator[tuple[Ints, Ints]]:
    """(chains, factors) for each set of factors whose main mode holds the same chains."""
    patterns, which = np.unique(mode == 0, axis=1, return_inverse=True)
    for code, pattern in enumerate(patterns.T):
        yield np.flatnonzero(pattern), np.flatnonzero(which.ravel() == code)


def joint_chains(mode: Ints) -> Ints:
    """The chains to use where all factors are needed at once, as for a prediction.

    They agree with each other on every factor, and lie in the main mode of as many as possible.
    Ties go to the earlier, stronger factors.
    """
    best = max(mode.tolist(), key=lambda row: (row.count(0), [found == 0 for found in row]))
    return np.flatnonzero((mode == best).all(1))


def pooled(draws: Floats) -> Floats:
    """(chain, draw, ...) as (chain * draw, ...)."""
    return draws.reshape(draws.shape[0] * draws.shape[1], *draws.shape[2:])


def thinned(draws: Draws, chains: Ints | slice, kept: Ints | slice) -> Draws:
    """Some draws of some chains."""
    return Draws(
        **{part.name: getattr(draws, part.name)[:, kept][chains] for part in fields(Draws)}
    )


def sorted_tails(ordered: Floats) -> tuple[Floats, Floats]:
    """The ends of the central 95% interval of values sorted along the last axis."""
    last = ordered.shape[-1] - 1

    def quantile(level: float) -> Floats:
        below = int(level * last)
        low, high = ordered[..., below], ordered[..., min(below + 1, last)]
        return low + (level * last - below) * (high - low)

    return quantile(TAILS[0]), quantile(TAILS[1])


def mean_mcse(draws: Floats) -> Floats:
    """Monte Carlo error of the mean over (chain, draw); zero for a constant."""
    flat = draws.reshape(*draws.shape[:2], -1)
    varies = np.ptp(flat, axis=(0, 1)) > 0
    error = np.zeros(flat.shape[-1])
    if varies.any():
        error[varies] = mcse_mean(flat[..., varies])
    return error.reshape(draws.shape[2:])


def indicator_probability(happened: Bools) -> tuple[Floats, Floats]:
    """The share of (chain, draw) in which something happened, and its Monte Carlo error."""
    return happened.mean((0, 1)), mean_mcse(happened.astype(np.float64))


def proportion_mcse(probability: Floats, ess: Floats) -> Floats:
    """Binomial error at an effective sample size, kept above zero when every draw agrees."""
    size = np.fmax(ess, 1)
    smoothed = (probability * size + 0.5) / (size + 1)
    return np.sqrt(smoothed * (1 - smoothed) / size)
