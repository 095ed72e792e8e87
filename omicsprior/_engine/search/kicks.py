"""Ways to throw a search out of its mode. Each returns scores to climb from."""

import numpy as np

from omicsprior._arrays import Floats
from omicsprior._engine.search.landscape import Landscape
from omicsprior._engine.search.point import Point


def regrown(point: Point, rng: np.random.Generator) -> Floats:
    """Kill a few factors, the weak more often than the strong."""
    scores = point.scores.copy()
    weakness = 1 / _strength(point).sum(axis=0)
    count = min(len(weakness), int(rng.integers(1, 3 + len(weakness) // 8)))
    victims = rng.choice(len(weakness), count, replace=False, p=weakness / weakness.sum())
    scores[:, victims] = rng.standard_normal((len(scores), count))
    return scores


def rejoined(land: Landscape, point: Point, rng: np.random.Generator) -> Floats:
    """A factor that lives in one view does other work in the samples that lack that view, and
    little ties the two parts together. Join them up another way."""
    scores, strength = point.scores.copy(), _strength(point)
    lacking = len(scores) - np.array([len(slab.rows) for slab in land.slabs])
    looseness = (lacking[:, None] * (strength / strength.sum(axis=0)) ** 8).ravel() + 1e-12
    chosen = rng.choice(len(looseness), p=looseness / looseness.sum())
    view, factor = divmod(int(chosen), scores.shape[1])
    rows = np.setdiff1d(np.arange(len(scores)), land.slabs[view].rows)
    own = looseness.reshape(strength.shape)[view]
    pair = np.unique([factor, int(rng.choice(len(own), p=own / own.sum()))])
    signs = rng.choice([-1, 1], 2) if len(pair) == 2 else -1
    scores[np.ix_(rows, pair)] = scores[np.ix_(rows, pair[::-1])] * signs
    return scores


def pulls(land: Landscape, point: Point) -> tuple[Floats, Floats]:
    """(views, rows, factors) how far each view alone would move the scores; and (views, factors)
    the strain: twice the log likelihood that it would gain."""
    predictors = np.hstack([land.design, point.scores])
    information = _strength(point) + 1
    steps = np.zeros((len(land.slabs), *point.scores.shape), np.float32)
    for v, (slab, fit) in enumerate(zip(land.slabs, point.views, strict=True)):
        weights = (fit.loadings / fit.noise).T
        slope = slab.values @ weights - predictors[slab.rows] @ (fit.coefficients @ weights)
        steps[v, slab.rows] = slope / information[v]
    return steps, np.square(steps).sum(axis=1) * information


def split(point: Point, factor: int, pull: Floats, rng: np.random.Generator) -> Floats:
    """Give one view's version of a factor the place of a weak one.

    A source in few features explains too little variance to grow from random scores, but it may
    already ride on a factor of another view.
    """
    scores = point.scores.copy()
    weakness = 1 / _strength(point).sum(axis=0)
    weakness[factor] *= 1e-12  # unless it is the only one
    own = scores[:, factor] + pull
    victim = rng.choice(len(weakness), p=weakness / weakness.sum())
    scores[:, victim] = own * np.linalg.norm(scores[:, factor]) / (np.linalg.norm(own) + 1e-12)
    return scores


def _strength(point: Point) -> Floats:
    """(views, factors)"""
    by_view = [(np.square(fit.loadings) / fit.noise).sum(axis=1) for fit in point.views]
    return np.array(by_view, float) + 1e-6
