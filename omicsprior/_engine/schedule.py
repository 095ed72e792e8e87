"""How long to sample and what to keep. Everything is counted in sweeps, never on the clock."""

from collections.abc import Iterator
from dataclasses import dataclass

from omicsprior._arrays import Floats

_WARMUP = 100
_FIRST_THIN = 4
_LEAST_DRAWS = 100
_MOST_DRAWS = 200
_GROWTH = 1.5
_DISCARDED = 0.1
PATIENCE = 2_000
"""Sweeps for which sampling waits on one pathway's indicator, or on chains that do not meet."""
_STUCK_ESS = 10
_CLOSE_ESS = 70


@dataclass(frozen=True)
class Round:
    """Each chain runs until it has made `end` sweeps since warm-up; then convergence is judged."""

    end: int
    thin: int
    first_kept: int
    """The draws are those at `range(first_kept, end + 1, thin)`."""


def warmup_length(max_sweeps: int, *, latent: bool) -> int:
    """The search sees a latent layer only roughly, so such chains need longer to settle."""
    return min(_WARMUP * (1 + latent), max_sweeps // 3)


def search_tries(max_sweeps: int) -> int:
    return min(100, max_sweeps // 400)


def is_stuck(sweeps: int, max_sweeps: int, lagging_ess: Floats) -> bool:
    """Chains in rival modes are worth about one draw each, however long they run."""
    if not (lagging_ess < _STUCK_ESS).any():
        return False
    others_are_close = (lagging_ess > _CLOSE_ESS).any()
    return sweeps >= max(PATIENCE, max_sweeps // 6) * (2 if others_are_close else 1)


def rounds(budget: int, *, costly: bool = False) -> Iterator[Round]:
    """Ever longer runs, of at most `budget` sweeps. As a run grows, its start counts as warm-up.

    Beside `costly` sweeps a look at convergence costs nothing, so the first comes sooner.
    """
    thin = max(1, min(_FIRST_THIN // (1 + costly), budget // _LEAST_DRAWS))
    first = end = min(budget, thin * _LEAST_DRAWS) // thin * thin
    yield Round(end, thin, thin)
    while True:
        target = min(budget, int(end * _GROWTH))
        discarded = int(_DISCARDED * (target - first))
        while (target - discarded) // thin > _MOST_DRAWS:
            thin *= 2
        if target // thin * thin <= end:
            return
        end = target // thin * thin
        yield Round(end, thin, (discarded // thin + 1) * thin)
