"""Variance explained, in a form that holds for correlated factors."""

import numpy as np

from omicsprior._arrays import Floats, Ints
from omicsprior._model.problem import Problem
from omicsprior._posterior.draws import Draws, spaced

MAX_SCORE_ROWS = 2_000


def score_rows(n_samples: int) -> Ints:
    """The samples whose score draws are kept: all of them, or an even subset of a large study."""
    return spaced(n_samples, MAX_SCORE_ROWS)


def variance_explained(problem: Problem, draws: Draws) -> Floats:
    """(chain, draw, views, factors) each factor's share of each view's variance.

    A factor's share is the covariance of its own part with the whole fitted signal, over the view's
    samples. The shares add up to the variance of that signal, and a factor without loadings in a
    view has none of it. For binary and count views the variance is that of the latent Gaussian
    layer.
    """
    kept = score_rows(problem.n_samples)
    shares = []
    for view, features in zip(problem.views, problem.view_slices, strict=True):
        present = np.isin(kept, view.rows)
        # Too few kept samples have this view to show their own covariance.
        present |= present.sum() < min(len(view.rows), 30)
        scores = draws.scores if present.all() else draws.scores.mT.compress(present, axis=3).mT
        sums = np.ones((1, present.sum()), np.float32) @ scores
        gram = _cross(scores, scores) - _cross(sums, sums) / present.sum()
        design = problem.design[kept[present], 1:].astype(np.float32)
        design -= design.mean(axis=0)
        loadings, effects = draws.loadings[:, :, features], draws.effects[:, :, features, 1:]
        parts = (gram * _cross(loadings, loadings)).sum(axis=-1)
        mixed = (_cross(scores, design) * _cross(loadings, effects)).sum(axis=-1)
        known = (_cross(design, design) * _cross(effects, effects)).sum(axis=(-1, -2))
        noise = present.sum() * draws.noise[:, :, features].sum(axis=-1)
        total = (parts + 2 * mixed).sum(axis=-1) + known + noise
        shares.append((parts + mixed) / total[..., None])
    return np.stack(shares, axis=2).astype(np.float32)


def _cross(first: Floats, second: Floats) -> Floats:
    return first.swapaxes(-1, -2) @ second
