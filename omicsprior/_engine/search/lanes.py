"""Independent searches for the best mode, run until they confirm one another."""

import math
from collections.abc import Sequence

import numpy as np

from omicsprior._arrays import Floats, Ints
from omicsprior._engine.search.ascent import climb
from omicsprior._engine.search.landscape import Landscape
from omicsprior._engine.search.pathways import with_pathways
from omicsprior._engine.search.point import Point, point_at
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._posterior.matching import best_match
from omicsprior._threads import thread_map

N_LANES = 4
RIVAL_MARGIN = 15.0
"""A mode whose bound is this close to the best could hold real posterior mass."""
_FIRST_TRIES = 2
_RUGGED_TRIES = 8
_PATHWAY_ALLOWANCE = 30.0
_SAME_HEIGHT = 2.0


class Lane:
    """One search. Lanes share how high the best mode is, but never where it is."""

    def __init__(self, land: Landscape, prior: PriorArrays, rng: np.random.Generator) -> None:
        self._land, self._prior, self._rng = land, prior, rng
        bare = self._climb(self._random_scores(), self._tied_steps(), -math.inf)
        self.heights = [bare.height]
        """Where each try ended, before pathways."""
        self.best, self._bare_height = with_pathways(land, prior, bare), bare.height
        self.seen = [self.best]
        """The modes found that are within the margin of this lane's best."""

    def try_again(self) -> None:
        """In turn: climb from random scores; kill and regrow a few of the best mode's factors."""
        scores, tied = self._random_scores(), self._tied_steps()
        if len(self.heights) % 2 == 0:
            kept = np.setdiff1d(np.arange(scores.shape[1]), self._victims())
            scores[:, kept], tied = self.best.scores[:, kept], 2
        to_beat = self._bare_height - _PATHWAY_ALLOWANCE
        bare = self._climb(scores, tied, to_beat)
        self.heights.append(bare.height)
        familiar = abs(bare.height - self._bare_height) < _SAME_HEIGHT and _alike(bare, self.best)
        if bare.height > to_beat and not familiar:
            point = with_pathways(self._land, self._prior, bare)
            if point.height > self.best.height:
                self.best, self._bare_height = point, bare.height
            self.seen = _distinct([point, *self.seen])

    def _climb(self, scores: Floats, tied: int, to_beat: float) -> Point:
        start = point_at(self._land, self._prior, scores)
        return climb(self._land, self._prior, start, tied=tied, to_beat=to_beat)

    def _random_scores(self) -> Floats:
        shape = (len(self._land.design), self._prior.inclusion.shape[1])
        return self._rng.standard_normal(shape, np.float32)

    def _tied_steps(self) -> int:
        return int(self._rng.integers(8, 30)) if len(self._land.slabs) > 1 else 5

    def _victims(self) -> Ints:
        """The weak are chosen more often than the strong."""
        strength = sum((np.square(fit.loadings) / fit.noise).sum(axis=1) for fit in self.best.views)
        weakness = 1 / (np.asarray(strength, float) + 1e-6)
        count = min(len(weakness), self._rng.integers(1, 3 + len(weakness) // 8))
        return self._rng.choice(len(weakness), count, replace=False, p=weakness / weakness.sum())


def best_modes(land: Landscape, prior: PriorArrays, seed: int, most_tries: int) -> list[Point]:
    """The modes to start chains in: the best, and its rivals.

    Lanes search until three have reached the same height, and for longer if their first tries show
    many modes. A mode far below a height that two have reached is dropped. If no two agree, each
    lane's mode gets a chain, and the chains will show the disagreement.
    """
    streams = np.random.default_rng(seed).spawn(N_LANES)
    lanes = thread_map(lambda rng: Lane(land, prior, rng), streams)
    thread_map(Lane.try_again, lanes)
    heights = np.array([lane.heights for lane in lanes])
    rugged = (heights < heights.max() - RIVAL_MARGIN).sum() > 1
    for tries in range(_FIRST_TRIES, most_tries):
        leaders = _leaders(lanes)
        exploring = rugged and tries < _RUGGED_TRIES
        if len(leaders) >= N_LANES - 1 and not exploring:
            break
        thread_map(Lane.try_again, [lane for lane in lanes if exploring or lane not in leaders])
    leaders = _leaders(lanes)
    if len(leaders) < 2:
        return [lane.best for lane in lanes]
    return _distinct([point for lane in lanes for point in lane.seen])


def _distinct(points: Sequence[Point]) -> list[Point]:
    """The best point, and up to three others within the margin that are different solutions."""
    ranked = sorted(points, key=lambda point: -point.height)
    kept: list[Point] = []
    for point in ranked:
        close = point.height >= ranked[0].height - RIVAL_MARGIN
        if close and not any(_alike(point, other) for other in kept):
            kept.append(point)
    return kept[:N_LANES]


def _alike(first: Point, second: Point) -> bool:
    """Each factor's loadings in one are matched in the other. Dead factors count for nothing."""
    a, b = (np.hstack([fit.loadings for fit in point.views]) for point in (first, second))
    order, signs = best_match(a @ b.T, np.zeros(len(a), int))
    distance = np.square(a - signs[:, None] * b[order]).sum(axis=1)
    uncertainty = sum(fit.variances[-len(a) :].sum(axis=1) for fit in first.views)
    return bool((distance <= 0.05 * np.square(a).sum(axis=1) + uncertainty).all())


def _leaders(lanes: Sequence[Lane]) -> list[Lane]:
    top = max(lane.best.height for lane in lanes)
    return [lane for lane in lanes if lane.best.height >= top - RIVAL_MARGIN]
