"""Rotate the draws of a fit whose prior cannot tell one rotation from another.

Such a posterior is spread evenly over all rotations, and matching by sign and permutation alone
would smear each factor over every column. Any other prior's draws are left as they are.
"""

from dataclasses import replace

import numpy as np

from omicsprior._arrays import Floats
from omicsprior._engine.finish import finished_fit
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Problem
from omicsprior._posterior.draws import Draws
from omicsprior._posterior.fit import Fit
from omicsprior._posterior.judgement import judge
from omicsprior._posterior.modes import score_moments
from omicsprior._predict.evidence import Parameters
from omicsprior._predict.projection import project_scores

_ROUNDS = 3


def is_rotation_invariant(problem: Problem, prior: PriorArrays) -> bool:
    """Normal tails, a fixed scale, no donors, and no pathway that can tell the factors apart."""
    chance = prior.inclusion[prior.pathway[prior.gain > 0]]
    alike = np.all((chance == 0).all(1) | (chance == 1).all(1))
    return bool(np.isinf(prior.df) and not prior.learn_scale and problem.donor is None and alike)


def oriented(problem: Problem, prior: PriorArrays, fit: Fit, target: Floats | None = None) -> Fit:
    """Turn all draws to each other, then as one to the loadings `target` or to principal axes.

    This uses up `fit`: some of its arrays are renumbered in place.
    """
    if not is_rotation_invariant(problem, prior):
        return fit
    raw = fit.draws.loadings / fit.draws.raw_score_sd[:, :, None]
    mean = raw[0, -1]
    for _ in range(_ROUNDS):
        turns = _procrustes(raw, mean)
        mean = (raw @ turns).mean((0, 1))
    axes = np.linalg.svd(mean, full_matrices=False).Vh.T
    draws = _turned(fit.draws, turns @ (axes if target is None else _procrustes(mean, target)))
    convergence = judge(draws, problem.view_slices)
    if len(fit.score_rows) == problem.n_samples:
        moments = score_moments(draws.scores, convergence.mode)
    else:
        moments = project_scores(problem.views, problem.design, Parameters.of(draws))
    turned = finished_fit(
        problem, prior, draws, convergence, moments, fit.membership, fit.sweeps, fit.mode_confirmed
    )
    return turned.as_diverged() if fit.diverged else turned


def _procrustes(loadings: Floats, target: Floats) -> Floats:
    """The orthogonal matrices that bring `loadings` closest to `target`."""
    left, _, right = np.linalg.svd(loadings.swapaxes(-1, -2) @ target.astype(loadings.dtype))
    return left @ right


def _turned(draws: Draws, turns: Floats) -> Draws:
    """The symmetry holds on the sampler's own scale; the scores then get unit variance again."""
    sd = draws.raw_score_sd[..., None]
    own_sd = draws.scores.std(2)[..., None]
    new_sd = (draws.scores @ (sd / own_sd * turns)).std(2)[:, :, None]
    return replace(
        draws,
        scores=draws.scores @ (sd * turns / new_sd),
        loadings=draws.loadings @ (turns * new_sd / sd),
        scale=draws.scale * new_sd / draws.raw_score_sd[:, :, None],
        raw_score_mean=(draws.raw_score_mean[:, :, None] @ turns)[:, :, 0],
        raw_score_sd=new_sd[:, :, 0],
    )
