"""Which pathways are active on which factors, in which view, and which way they move."""

import numpy as np
from scipy.special import expit, logit

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Problem
from omicsprior._posterior.convergence import rhat_and_ess
from omicsprior._posterior.fit import Fit
from omicsprior._summaries.chains import mean_mcse
from omicsprior._summaries.members import direction_draws, evidence_view, mean_direction
from omicsprior._summaries.summary import DIRECTIONS, Loadings, Pathways

FOLLOWED = 0.05
_SMALLEST = 1e-30  # keeps Bayes factors finite when the conditional probabilities underflow
_STEADY = 0.01  # a conditional probability with a smaller sd needs no autocorrelation analysis


def summarise_pathways(
    problem: Problem,
    prior: PriorArrays,
    fit: Fit,
    loadings: Loadings,
    reference: Pathways | None = None,
) -> Pathways:
    main = fit.convergence.mode == 0
    by_factor = [
        inclusion_posterior(fit.draws.log_odds[..., k], main[:, k], prior.inclusion[:, k])
        for k in range(problem.n_factors)
    ]
    probability, mcse, bayes_factor, chain_gap = np.stack(by_factor, -1)
    followed = probability >= FOLLOWED
    view = evidence_view(problem, prior, fit, loadings, followed)
    if reference is not None:
        inherited = reference.probability >= FOLLOWED
        followed, view = followed | inherited, np.where(inherited, reference.view, view)
    p_direction, errors = _direction_probabilities(problem, fit, view, followed)
    direction = np.where(
        followed, p_direction.argmax(0), mean_direction(problem, loadings.mean, view)
    )
    indicator_rhat, indicator_ess = _indicator_mixing(fit.draws.active, followed)
    return Pathways(
        probability=probability,
        mcse=mcse.astype(np.float32),
        bayes_factor=bayes_factor,
        prior=np.array(prior.inclusion, np.float32),
        chain_gap=chain_gap.astype(np.float32),
        rhat=indicator_rhat,
        ess=indicator_ess,
        view=view,
        direction=direction,
        p_direction=p_direction,
        direction_mcse=np.take_along_axis(errors, direction[None], 0)[0],
    )


def inclusion_posterior(log_odds: Floats, main: Bools, prior: Floats) -> Floats:
    """Stack probability, mcse, Bayes factor and chain gap from (chain, draw, pathways) log odds.

    Averaging conditional probabilities is more precise than counting indicators, and tells 0.999
    from 0.999999.
    """
    conditional = expit(log_odds)
    by_chain = conditional.mean(1, dtype=np.float64)
    present = by_chain[main].mean(0)
    absent, likely = 1 - present, present > 0.5
    absent[likely] = expit(-log_odds[..., likely][main].astype(np.float64)).mean((0, 1))
    present[likely] = 1 - absent[likely]

    own = conditional if main.all() else conditional[main]
    spread = own.std((0, 1))
    # Where the spread is tiny, the scatter of the chains' means is estimate enough, and free.
    mcse = np.maximum(spread / np.sqrt(own.shape[1]), by_chain[main].std(0)) / np.sqrt(len(own))
    mcse[spread > _STEADY] = mean_mcse(own[..., spread > _STEADY].astype(np.float64))

    free = (prior > 0) & (prior < 1)
    odds = np.maximum(present, _SMALLEST) / np.maximum(absent, _SMALLEST)
    bayes_factor = odds * np.exp(-logit(np.where(free, prior, np.nan)))
    gap = np.ptp(by_chain, axis=0)
    return np.stack([np.where(free, present, prior), mcse * free, bayes_factor, gap * free])


def _indicator_mixing(active: Bools, followed: Bools) -> tuple[Floats, Floats]:
    """R-hat and ESS. An indicator that is the same in every draw has nothing left to mix."""
    series = active[:, :, followed]
    varies = series.any((0, 1)) & ~series.all((0, 1))
    values = np.repeat([[1.0], [active.shape[0] * active.shape[1]]], len(varies), axis=1)
    if varies.any():
        moving = series[..., varies].astype(np.float32)
        values[:, varies] = rhat_and_ess(moving)
    found = np.full((2, *followed.shape), np.nan, np.float32)
    found[:, followed] = values
    return found[0], found[1]


def _direction_probabilities(
    problem: Problem, fit: Fit, view: Ints, followed: Bools
) -> tuple[Floats, Floats]:
    """(DIRECTIONS, pathways, factors) probabilities, and their Monte Carlo errors."""
    found = np.full((2, len(DIRECTIONS), *view.shape), np.nan, np.float32)
    for k in np.flatnonzero(followed.any(0)).tolist():
        chosen = np.flatnonzero(followed[:, k])
        drawn = direction_draws(problem, fit, chosen, view[chosen, k], k)
        happened = (drawn[:, :, None] == np.arange(len(DIRECTIONS))[:, None]).astype(np.float64)
        found[..., k][:, :, chosen] = happened.mean((0, 1)), mean_mcse(happened)
    return found[0], found[1]
