"""The state of each factor as a whole."""

import numpy as np

from omicsprior._arrays import Bools, Floats
from omicsprior._model.problem import Problem
from omicsprior._posterior.fit import Fit
from omicsprior._summaries.loadings import interval
from omicsprior._summaries.summary import Factors, Interval, Loadings

NEGLIGIBLE = 0.01
"""A share of a view's variance."""
_CLEAR = 4**2  # squared standard deviations from zero, of one loading or summed over a view


def summarise_factors(
    problem: Problem, fit: Fit, loadings: Loadings, variance: Interval
) -> Factors:
    draws, convergence = fit.draws, fit.convergence
    size = np.linalg.norm(loadings.mean.astype(np.float64), axis=0)
    # To first order, the length of the mean moves as the draws' projection on it does.
    along = _projections(draws.loadings, loadings.mean / np.maximum(size, 1e-12))
    small = interval(np.stack([draws.raw_score_sd, draws.donor_share, along], 2), convergence.mode)
    return Factors(
        converged=convergence.converged,
        rhat=convergence.rhat,
        ess=convergence.ess,
        pathway_gap=convergence.pathway_gap,
        alive=_alive(problem, loadings, variance),
        raw_score_sd=small.mean[0],
        size=size,
        size_mcse=small.mcse[2],
        donor_share=small.mean[1],
        mode_confirmed=np.full(len(size), fit.mode_confirmed),
    )


def _projections(loadings: Floats, unit: Floats) -> Floats:
    """(chain, draw, factors). The full K x K product is faster than its strided diagonal."""
    return (unit.T.astype(loadings.dtype) @ loadings).diagonal(axis1=-2, axis2=-1)


def _alive(problem: Problem, loadings: Loadings, variance: Interval) -> Bools:
    """A surplus factor explains a little in every draw, but in no steady direction."""
    steady, noisy = loadings.mean**2, np.maximum(loadings.sd**2, 1e-30)
    z_squared = steady / noisy
    alive = ((loadings.p_relevant > 0.9) & (z_squared > _CLEAR)).any(0)
    for rows, explained in zip(problem.view_slices, variance.mean, strict=True):
        steady_share = steady[rows].sum(0) / (steady[rows] + noisy[rows]).sum(0)
        alive |= (steady_share * explained >= NEGLIGIBLE) & (z_squared[rows].sum(0) > _CLEAR)
    return alive
