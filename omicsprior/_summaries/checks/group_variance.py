"""Variance explained within each group of samples."""

from dataclasses import replace

import numpy as np
import pandas as pd

from omicsprior._arrays import Ints
from omicsprior._model.problem import Problem
from omicsprior._posterior.draws import spaced
from omicsprior._posterior.fit import Fit
from omicsprior._posterior.variance import variance_explained
from omicsprior._summaries.chains import thinned
from omicsprior._summaries.labels import Labels, axis, grid
from omicsprior._summaries.loadings import interval

_MIN_SAMPLES = 3
_DRAWS_PER_CHAIN = 50


def variance_by_group_table(
    problem: Problem, fit: Fit, group: pd.Categorical, labels: Labels
) -> pd.DataFrame:
    """NaN where a group has under three samples with the view."""
    draws = thinned(fit.draws, slice(None), spaced(fit.draws.noise.shape[1], _DRAWS_PER_CHAIN))
    shape = (len(group.categories), len(problem.views), problem.n_factors)
    found, counts = np.full((3, *shape), np.nan), np.zeros(shape, int)
    for code in range(len(group.categories)):
        inside = np.flatnonzero(group.codes[fit.score_rows] == code)
        part = _among(problem, fit.score_rows[inside])
        counts[code] = [[(group.codes[view.rows] == code).sum()] for view in problem.views]
        enough = np.array([len(view.rows) >= _MIN_SAMPLES for view in part.views])
        if enough.any():
            shares = variance_explained(part, replace(draws, scores=draws.scores[:, :, inside]))
            share = interval(shares[:, :, enough], fit.convergence.mode)
            found[:, code, enough] = share.mean, share.lower, share.upper
    return grid(
        axis(group=group.categories),
        labels.views,
        labels.factors,
        mean=found[0],
        lower=found[1],
        upper=found[2],
        n_samples=counts,
    )


def _among(problem: Problem, samples: Ints) -> Problem:
    """The layout of a problem with only these samples. A view with none keeps a placeholder."""
    views = []
    for view in problem.views:
        present = np.flatnonzero(np.isin(samples, view.rows))
        views.append(replace(view, rows=present if len(present) else np.zeros(1, int)))
    return replace(
        problem,
        samples=problem.samples[samples],
        views=tuple(views),
        design=problem.design[samples],
    )
