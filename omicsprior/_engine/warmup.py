"""Start the chains, and start them once more if they settle in different places."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from omicsprior._arrays import Floats
from omicsprior._engine.chain import Chain
from omicsprior._engine.options import Sampling
from omicsprior._engine.output import Arrays
from omicsprior._engine.schedule import warmup_length
from omicsprior._engine.start import starting_states
from omicsprior._engine.workers import Workers
from omicsprior._posterior.matching import best_match, cosines

_APART = 6.0  # posterior standard deviations
_LEAST_BUDGET = 10  # warm-ups


def warm_up(
    chains: Sequence[Chain], name: str, sampling: Sampling, workers: Workers
) -> tuple[int, bool]:
    """The sweeps that each chain has made, and whether the search confirmed its best mode.

    A scattered start can fall into a poor mode, or into a better one than the search knew. So the
    places where chains settled are weighed by a second search, whose modes then get the chains.
    """
    target = chains[0].target
    sweeps = warmup_length(sampling.max_sweeps, latent=target.layout.outcome.size > 0)

    def attempt(hints: tuple[Floats, ...]) -> tuple[list[Arrays], bool]:
        workers.expect(sweeps * len(chains))
        states = starting_states(target, name, sampling, workers, hints)
        for chain, state in zip(chains, states, strict=True):
            chain.state = state
        glimpses = workers.side_by_side(partial(Chain.warm_up, sweeps=sweeps), chains)
        return glimpses, bool(states[0]["confirmed"])

    glimpses, confirmed = attempt(())
    # The search cannot weigh the modes of a hard constraint.
    can_retry = sampling.max_sweeps >= _LEAST_BUDGET * sweeps and target.prior.base.all()
    if not (can_retry and _settled_apart(glimpses)):
        return sweeps, confirmed
    # Chains that were sent to one mode and stayed there do not confirm it.
    _, confirmed_again = attempt(tuple(chain.state["scores"] for chain in chains))
    return 2 * sweeps, confirmed and confirmed_again


def _settled_apart(glimpses: Sequence[Arrays]) -> bool:
    """Whether over 1% of some factor's scores differ between two chains by far more than they
    vary.
    """
    scores = [
        block["scores"] / np.sqrt(np.square(block["scores"]).mean(axis=1, keepdims=True))
        for block in glimpses
    ]
    first, spread = scores[0].mean(axis=0), scores[0].var(axis=0)
    for other in scores[1:]:
        order, signs = best_match(cosines(first, other.mean(axis=0)), np.zeros(first.shape[1], int))
        other = other[..., order] * signs
        distance = abs(first - other.mean(axis=0)) / np.sqrt(
            (spread + other.var(axis=0)) / 2 + 1e-12
        )
        if ((distance > _APART).mean(axis=0) > 0.01).any():
            return True
    return False
