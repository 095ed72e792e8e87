"""From chains to a `Fit`, whichever program ran them."""

from collections.abc import Sequence

import numpy as np

from omicsprior._arrays import Floats, Ints
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Problem
from omicsprior._posterior.alignment import standard_labels
from omicsprior._posterior.draws import Draws
from omicsprior._posterior.fit import Convergence, Fit
from omicsprior._posterior.variance import score_rows, variance_explained


def score_moments(scores: Sequence[Floats] | Floats, mode: Ints) -> tuple[Floats, Floats]:
    """Mean and sd over the chains of each factor's main mode, from each chain's aligned draws."""
    weight = ((mode == 0) / (mode == 0).sum(axis=0))[:, None]
    means = np.array([chain.mean(axis=0, dtype=np.float64) for chain in scores])
    variances = np.array([chain.var(axis=0) for chain in scores])
    mean = (weight * means).sum(axis=0)
    return mean, np.sqrt((weight * (variances + (means - mean) ** 2)).sum(axis=0))


def finished_fit(
    problem: Problem,
    prior: PriorArrays,
    draws: Draws,
    convergence: Convergence,
    moments: tuple[Floats, Floats],
    membership: Floats,
    sweeps: int,
    mode_confirmed: bool,
) -> Fit:
    fit = Fit(
        draws,
        convergence,
        score_rows(problem.n_samples),
        *moments,
        membership,
        sweeps,
        mode_confirmed,
    )
    weight = (convergence.mode == 0) / (convergence.mode == 0).sum(axis=0)
    widths = np.bincount(problem.feature_view)
    explained = (weight * (widths @ variance_explained(problem, draws).mean(axis=1))).sum(axis=0)
    loadings = (weight[:, None] * draws.loadings.mean(axis=1)).sum(axis=0)
    return fit.relabelled(*standard_labels(loadings, explained, prior.factor_class))
