"""How long to sample and what to keep. Everything is counted in sweeps, never on the clock."""

from collections.abc import Iterator
from dataclasses import dataclass

WARMUP = 200
_FIRST_THIN = 4
_LEAST_DRAWS = 100
_MOST_DRAWS = 200
_GROWTH = 1.5
_DISCARDED = 0.25


@dataclass(frozen=True)
class Round:
    """Each chain runs until it has made `end` sweeps since warm-up; then convergence is judged."""

    end: int
    thin: int
    first_kept: int
    """The draws are those at `range(first_kept, end + 1, thin)`."""


def warmup_length(max_sweeps: int) -> int:
    return min(WARMUP, max_sweeps // 3)


def rounds(budget: int) -> Iterator[Round]:
    """Ever longer runs, of at most `budget` sweeps. As a run grows, its start counts as warm-up."""
    thin = _FIRST_THIN if budget >= _FIRST_THIN * _LEAST_DRAWS else max(1, budget // _LEAST_DRAWS)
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
