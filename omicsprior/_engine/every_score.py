"""A large study keeps only some samples' score draws; here every sample gets a summary."""

from functools import partial

import numpy as np

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._engine.compression import chunks, pattern_values
from omicsprior._engine.kept import Kept
from omicsprior._engine.output import Arrays
from omicsprior._engine.scores import ScoreLaw
from omicsprior._model.missing import sample_patterns
from omicsprior._model.problem import Problem
from omicsprior._posterior.draws import batches, indexed, spaced
from omicsprior._posterior.modes import pooled_moments, score_moments
from omicsprior._threads import thread_map

_SPREAD_DRAWS = 16  # of each chain


def every_score(kept: Kept, mode: Ints) -> tuple[Floats, Floats]:
    """(samples, factors) the aligned scores' mean and standard deviation."""
    if kept.has_every_score:
        return score_moments(kept.arrays["scores"], mode)

    problem = kept.target.problem
    chains = [indexed(kept.arrays, c) for c in range(len(mode))]
    moments = np.empty((2, problem.n_samples, problem.n_factors))
    for has_view, members in zip(*sample_patterns(problem), strict=True):
        observed = has_view[problem.feature_view]
        # All chains share one pass over the data.
        law = ScoreLaw.joined([_condensed(chain, observed) for chain in chains])
        parts = chunks(members, max(problem.n_features, len(law.by_value) * problem.n_factors))
        found = thread_map(partial(_moments, problem, has_view, law, mode), parts)
        moments[:, members] = np.concatenate(found, axis=1)
    return moments[0], moments[1]


def _condensed(chain: Arrays, observed: Bools) -> ScoreLaw:
    """The law's mean over all draws, then the departures of a few draws from that mean.

    The means are linear in the data, so this gives their average exactly. Their spread is only a
    part of the variance, and needs fewer draws.
    """
    n_draws = len(chain["noise"])
    law = ScoreLaw.joined(
        [ScoreLaw.given(indexed(chain, some), observed) for some in batches(n_draws)]
    )
    picks = spaced(n_draws, _SPREAD_DRAWS)
    linear = []
    for part in (law.by_value, law.by_donor):
        mean = part.mean(axis=0, keepdims=True)
        linear.append(np.concatenate([mean, part[picks] - mean]))
    return ScoreLaw(linear[0], linear[1], law.covariance.mean(axis=0, keepdims=True))


def _moments(problem: Problem, has_view: Bools, law: ScoreLaw, mode: Ints, samples: Ints) -> Floats:
    values = pattern_values(problem, samples, np.flatnonzero(has_view).tolist(), np.float32)
    means = law.means(problem, samples, values).reshape(len(mode), -1, len(samples), len(mode.T))
    within = np.diagonal(law.covariance, axis1=1, axis2=2)[:, None]
    return np.array(pooled_moments(means[:, 0], within + np.square(means[:, 1:]).mean(1), mode))
