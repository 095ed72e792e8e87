"""Simulation-based calibration of whole fits: search, blocks, compression and alignment
included.
"""

import numpy as np
from scipy import stats

from omicsprior._engine.options import Sampling
from omicsprior._engine.sampling import sample
from tests.exactness.scenarios import scenario
from tests.simulate import simulated


def fit_all(problem, settings, **options):
    return dict(sample(problem, settings, Sampling(**{"progress": False, "n_jobs": 1} | options)))


def fit(problem, prior, **options):
    return fit_all(problem, {"reference": prior}, **options)["reference"]


def invariants(problem, scores, loadings, effects, noise, active):
    """Quantities that no relabelling or rescaling changes, along the last axis."""
    latent = scores @ loadings.swapaxes(-1, -2)
    signal = latent + problem.design @ effects.swapaxes(-1, -2)
    return {
        "signal in the first cell": signal[..., 0, 0],
        "signal in the last cell": signal[..., -1, -1],
        "signal variance": latent.var(axis=-2).sum(axis=-1),
        "covariance": (latent[..., 0] * latent[..., 1]).mean(axis=-1)
        - latent[..., :2].mean(axis=-2).prod(axis=-1),
        "last noise": noise[..., -1],
        "active pathways": active.sum(axis=(-1, -2)),
    }


def drawn_invariants(problem, draws):
    return invariants(
        problem, draws.scores, draws.loadings, draws.effects, draws.noise, draws.active
    )


def ranks(name, seed):
    """Where the truth falls among the draws, in (0, 1), with ties broken at random."""
    problem, prior = scenario(name, n_samples=12)
    problem, truth = simulated(problem, prior, seed)
    drawn = drawn_invariants(
        problem, fit(problem, prior, seed=seed, chains=2, max_sweeps=300).draws
    )
    true = invariants(
        problem, truth.scores, truth.loadings, truth.effects, truth.noise, truth.active
    )
    rng = np.random.default_rng([seed, 1])
    return {
        key: ((values < true[key]).sum() + rng.random() * (1 + (values == true[key]).sum()))
        / (values.size + 1)
        for key, values in drawn.items()
    }


def uniformity(found):
    """For each quantity, the smaller p-value of two tests: of the ranks, and of their distance
    from 1/2.
    """
    columns = {key: np.array([each[key] for each in found]) for key in found[0]}
    return {
        key: min(
            stats.kstest(u, "uniform").pvalue, stats.kstest(2 * abs(u - 0.5), "uniform").pvalue
        )
        for key, u in columns.items()
    }
