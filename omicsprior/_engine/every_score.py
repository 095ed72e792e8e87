"""A large study keeps only some samples' score draws; here every sample gets a summary."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._engine.compression import chunks, pattern_values
from omicsprior._engine.output import Arrays
from omicsprior._engine.scores import ScoreLaw
from omicsprior._engine.target import Target
from omicsprior._model.missing import sample_patterns
from omicsprior._model.problem import Problem
from omicsprior._posterior.alignment import Labels
from omicsprior._posterior.draws import spaced
from omicsprior._posterior.modes import pooled_moments
from omicsprior._threads import thread_map

_SPREAD_DRAWS = 16  # of each chain


def every_score(
    target: Target, chains: Sequence[Arrays], labels: Sequence[Labels], mode: Ints
) -> tuple[Floats, Floats]:
    """(samples, factors) the aligned scores' mean and standard deviation."""
    problem, sample_row = target.problem, target.layout.sample_row
    turned = [(kept, _aligning(kept, own)) for kept, own in zip(chains, labels, strict=True)]
    if sample_row is not None:
        draws = ((kept["scores"] - kept["raw_score_mean"][:, None]) @ turn for kept, turn in turned)
        means, variances = np.stack([(each.mean(axis=0), each.var(axis=0)) for each in draws], 1)
        return pooled_moments(means[:, sample_row], variances[:, sample_row], mode)

    moments = np.empty((2, problem.n_samples, problem.n_factors))
    for has_view, members in zip(*sample_patterns(problem), strict=True):
        laws = [vars(_condensed(*pair, has_view[problem.feature_view])) for pair in turned]
        # All chains share one pass over the data.
        law = ScoreLaw(**{name: np.concatenate([own[name] for own in laws]) for name in laws[0]})
        parts = chunks(members, max(problem.n_features, len(law.by_value) * problem.n_factors))
        found = thread_map(partial(_moments, problem, has_view, law, mode), parts)
        moments[:, members] = np.concatenate(found, axis=1)
    return moments[0], moments[1]


def _aligning(kept: Arrays, labels: Labels) -> Floats:
    """(draw, factors, factors) what takes centred scores to the aligned scale and order."""
    order, signs = labels
    chosen = np.arange(order.shape[1])[:, None] == order[:, None]
    return chosen * signs[:, None] / kept["raw_score_sd"][:, :, None]


def _condensed(kept: Arrays, turn: Floats, observed: Bools) -> ScoreLaw:
    """The aligned law's mean over all draws, then the departures of a few draws from that mean.

    The means are linear in the data, so this gives their average exactly. Their spread is only a
    part of the variance, and needs fewer draws.
    """
    law = ScoreLaw.given(kept, observed)
    law.by_value[:, 0] -= kept["raw_score_mean"]
    turn = turn.astype(np.float32)
    picks = spaced(len(turn), _SPREAD_DRAWS)
    linear = []
    for part in (law.by_value @ turn, law.by_donor @ turn):
        mean = part.mean(axis=0, keepdims=True)
        linear.append(np.concatenate([mean, part[picks] - mean]))
    covariance = (turn.swapaxes(1, 2) @ law.covariance @ turn).mean(axis=0, keepdims=True)
    return ScoreLaw(linear[0], linear[1], covariance)


def _moments(problem: Problem, has_view: Bools, law: ScoreLaw, mode: Ints, samples: Ints) -> Floats:
    values = pattern_values(problem, samples, np.flatnonzero(has_view).tolist(), np.float32)
    means = law.means(problem, samples, values).reshape(len(mode), -1, len(samples), len(mode.T))
    within = np.diagonal(law.covariance, axis1=1, axis2=2)[:, None]
    return np.array(pooled_moments(means[:, 0], within + np.square(means[:, 1:]).mean(1), mode))
