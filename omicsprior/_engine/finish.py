"""From chains to a `Fit`, whichever program ran them."""

import numpy as np

from omicsprior._arrays import Floats
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Problem
from omicsprior._posterior.alignment import standard_labels
from omicsprior._posterior.draws import Draws
from omicsprior._posterior.fit import Convergence, Fit
from omicsprior._posterior.modes import main_mode_mean
from omicsprior._posterior.variance import score_rows, variance_explained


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
    """It takes over the arrays that it is given, and renumbers their factors in place."""
    fit = Fit(
        draws,
        convergence,
        score_rows(problem.n_samples),
        *moments,
        membership,
        sweeps,
        mode_confirmed,
    )
    widths = np.bincount(problem.feature_view)
    explained = widths @ main_mode_mean(variance_explained(problem, draws), convergence.mode)
    loadings = main_mode_mean(draws.loadings, convergence.mode)
    fit.relabel(*standard_labels(loadings, explained, prior.factor_class))
    return fit
