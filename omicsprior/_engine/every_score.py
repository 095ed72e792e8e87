"""A large study keeps only some samples' score draws; here every sample gets a summary."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._engine.compression import chunks
from omicsprior._engine.output import Arrays
from omicsprior._engine.scores import ScoreLaw
from omicsprior._engine.target import Target
from omicsprior._model.missing import sample_patterns
from omicsprior._model.problem import Problem
from omicsprior._posterior.alignment import Labels
from omicsprior._threads import thread_map

_SPREAD_DRAWS = 10  # of each chain


def every_score(
    target: Target, chains: Sequence[Arrays], labels: Sequence[Labels]
) -> tuple[Floats, Floats]:
    """(chain, samples, factors) the aligned scores' means and variances."""
    problem, sample_row = target.problem, target.layout.sample_row
    moments = np.empty((2, len(chains), problem.n_samples, problem.n_factors))
    aligning = [_aligning(*pair) for pair in zip(chains, labels, strict=True)]
    if sample_row is not None:
        for c, (kept, turn) in enumerate(zip(chains, aligning, strict=True)):
            scores = (kept["scores"][:, sample_row] - kept["raw_score_mean"][:, None]) @ turn
            moments[:, c] = scores.mean(axis=0), scores.var(axis=0)
        return moments[0], moments[1]

    for has_view, members in zip(*sample_patterns(problem), strict=True):
        observed = has_view[problem.feature_view]
        laws = [
            _condensed(kept, turn, observed) for kept, turn in zip(chains, aligning, strict=True)
        ]
        parts = list(chunks(members, problem.n_features))
        found = thread_map(partial(_moments, problem, has_view, laws), parts)
        moments[:, :, members] = np.concatenate(found, axis=2)
    return moments[0], moments[1]


def _aligning(kept: Arrays, labels: Labels) -> Floats:
    """(draw, factors, factors) what takes centred scores to the aligned scale and order."""
    order, signs = labels
    chosen = np.arange(order.shape[1])[:, None] == order[:, None]
    return chosen * signs[:, None] / kept["raw_score_sd"][:, :, None]


def _condensed(kept: Arrays, turn: Floats, observed: Bools) -> ScoreLaw:
    """The aligned law's mean over all draws, then the departures of a few draws from that mean.

    The means are linear in the data, so this gives their average exactly. Their spread adds little
    to the conditional variance, and needs few draws.
    """
    law = ScoreLaw.given(kept, observed)
    law.by_value[:, 0] -= kept["raw_score_mean"]
    picks = np.linspace(0, len(turn) - 1, _SPREAD_DRAWS).astype(int)
    linear = []
    for part in (law.by_value @ turn, law.by_donor @ turn):
        mean = part.mean(axis=0, keepdims=True)
        linear.append(np.concatenate([mean, part[picks] - mean]))
    covariance = (turn.swapaxes(1, 2) @ law.covariance @ turn).mean(axis=0, keepdims=True)
    return ScoreLaw(linear[0], linear[1], covariance)


def _moments(problem: Problem, has_view: Bools, laws: Sequence[ScoreLaw], samples: Ints) -> Floats:
    # All chains share one pass over the data.
    joined = ScoreLaw(*map(np.concatenate, zip(*(vars(law).values() for law in laws), strict=True)))
    means = joined.means(problem, samples, has_view)
    means = means.reshape(len(laws), -1, *means.shape[1:])
    within = np.diagonal(joined.covariance, axis1=1, axis2=2)[:, None]
    return np.array([means[:, 0], within + np.square(means[:, 1:]).mean(axis=1)])
