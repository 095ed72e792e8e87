"""Choose, from a chain's draws so far, the indicators that its next sweeps work hardest on."""

from typing import Any

import numpy as np

from omicsprior._arrays import Floats

_WATCHED = 96  # pathways of each factor
_STICKY = 4
_STICKY_VARIANCE = 6.0
_SETTLED_LOG_ODDS = 8.0


def watch_data(log_odds: Floats) -> dict[str, Any]:
    """`watched` and `sticky` of stan/inputs/tuning.stan, from (draw, pathways, factors) log odds.

    Conditional log odds with variance s lean towards the indicator's own state by s / 2. So a
    sticky indicator has a large s, and is in doubt once that lean is taken off.
    """
    watched = np.sort(np.argsort(-log_odds.max(axis=0).T, kind="stable")[:, :_WATCHED]) + 1
    variance = log_odds.var(axis=0).T
    certainty = np.where(
        variance > _STICKY_VARIANCE, abs(log_odds).mean(0).T - variance / 2, np.inf
    )
    doubtful = np.argsort(certainty, kind="stable")[:, :_STICKY]
    sticky = (doubtful + 1) * (np.take_along_axis(certainty, doubtful, 1) < _SETTLED_LOG_ODDS)
    return {
        "n_watched": watched.shape[1],
        "watched": watched,
        "n_sticky": sticky.shape[1],
        "sticky": sticky,
    }
