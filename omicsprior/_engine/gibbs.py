"""One Gibbs fit: chains that start apart and run until they agree, within a budget."""

import logging
from functools import partial

import numpy as np

from omicsprior._engine.chain import Chain
from omicsprior._engine.every_score import every_score
from omicsprior._engine.finish import finished_fit
from omicsprior._engine.kept import Kept
from omicsprior._engine.options import Sampling
from omicsprior._engine.schedule import PATIENCE, is_stuck, rounds
from omicsprior._engine.target import Target
from omicsprior._engine.warmup import warm_up
from omicsprior._engine.workers import Workers
from omicsprior._posterior.alignment import align
from omicsprior._posterior.convergence import rhat_and_ess
from omicsprior._posterior.fit import Fit
from omicsprior._posterior.judgement import judge, likely_pathways_have_mixed, within_limits

logger = logging.getLogger("omicsprior")


def fit_by_gibbs(target: Target, name: str, sampling: Sampling, workers: Workers) -> Fit:
    problem, prior = target.problem, target.prior
    kept = Kept(target, sampling.chains)
    chains = [Chain(target, workers, (sampling.seed, name), c) for c in range(sampling.chains)]
    warmup, confirmed = warm_up(chains, name, sampling, workers)

    done = 0
    steps = list(rounds(sampling.max_sweeps - warmup, costly=target.is_costly))
    for step in steps:
        workers.expect((step.end - done) * len(chains))
        done = step.end
        kept.make_room(step)
        workers.side_by_side(partial(Chain.extend, to=step, kept=kept), chains)
        align(kept.arrays, prior.factor_class)
        last = step is steps[-1]
        if not (last or done >= PATIENCE or likely_pathways_have_mixed(kept.arrays["active"])):
            continue
        # The scores are few and usually the last to converge, so they are looked at first.
        scores = rhat_and_ess(kept.draws().scores)
        passed, ess = within_limits([scores])
        stuck = is_stuck(done, sampling.max_sweeps, ess[~passed])
        logger.debug("%s: after %d sweeps the scores' ESS is %s.", name, warmup + done, ess.round())
        if passed.all() or stuck or last:
            convergence = judge(kept.draws(), problem.view_slices, scores)
            logger.debug("%s: with the loadings, %s.", name, convergence.ess.round())
            if convergence.converged.all() or stuck:
                break

    moments = every_score(kept, convergence.mode)
    membership = np.mean([chain.times_picked / chain.draws_made for chain in chains], axis=0)
    return finished_fit(
        problem, prior, kept.draws(), convergence, moments, membership, warmup + done, confirmed
    )
