"""Independent searches for the best mode, run until they confirm one another."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from omicsprior._arrays import Floats
from omicsprior._engine.search.ascent import climb
from omicsprior._engine.search.landscape import Landscape
from omicsprior._engine.search.pathways import with_pathways
from omicsprior._engine.search.point import Point, point_at
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._posterior.matching import best_match
from omicsprior._threads import thread_map

N_LANES = 4
RIVAL_MARGIN = 10.0
"""A mode whose bound is this close to the best could hold real posterior mass."""
_FIRST_TRIES = 2
_RUGGED_TRIES = 9
_PATHWAY_ALLOWANCE = 30.0
_SAME_HEIGHT = 2.0
_KICKED_TIED = 2


class Lane:
    """One search. Lanes share how high the best mode is, but never where it is."""

    def __init__(
        self, land: Landscape, prior: PriorArrays, rng: np.random.Generator, hint: Floats | None
    ) -> None:
        self._land, self._prior, self._rng = land, prior, rng
        start = self._random_start() if hint is None else (hint, _KICKED_TIED)
        bare = self._climb(*start, -math.inf)
        self.heights = [bare.height]
        """Where each try ended, before pathways."""
        self.best, self._bare_height = with_pathways(land, prior, bare), bare.height
        self.seen = [self.best]
        """The modes found that are within the margin of this lane's best."""

    def try_again(self) -> None:
        moves = [self._random_start, self._regrown]
        if not self._land.pattern_has_view.all():
            moves += [self._rejoined, self._rejoined]
        to_beat = self._bare_height - _PATHWAY_ALLOWANCE
        bare = self._climb(*moves[(len(self.heights) - 1) % len(moves)](), to_beat)
        self.heights.append(bare.height)
        level = abs(bare.height - self._bare_height) < _SAME_HEIGHT + self._land.rounding
        familiar = level and _alike(bare, self.best)
        if bare.height > to_beat and not familiar:
            point = with_pathways(self._land, self._prior, bare)
            if point.height > self.best.height:
                self.best, self._bare_height = point, bare.height
            self.seen = _distinct([point, *self.seen])

    def _climb(self, scores: Floats, tied: int, to_beat: float) -> Point:
        start = point_at(self._land, self._prior, scores)
        return climb(self._land, self._prior, start, tied=tied, to_beat=to_beat)

    def _random_start(self) -> tuple[Floats, int]:
        shape = (len(self._land.design), self._prior.inclusion.shape[1])
        tied = int(self._rng.integers(8, 30)) if len(self._land.slabs) > 1 else 5
        return self._rng.standard_normal(shape, np.float32), tied

    def _regrown(self) -> tuple[Floats, int]:
        """Kill a few factors, the weak more often than the strong."""
        scores = self.best.scores.copy()
        weakness = 1 / self._strength().sum(axis=0)
        count = min(len(weakness), int(self._rng.integers(1, 3 + len(weakness) // 8)))
        victims = self._rng.choice(len(weakness), count, replace=False, p=weakness / weakness.sum())
        scores[:, victims] = self._rng.standard_normal((len(scores), count))
        return scores, _KICKED_TIED

    def _rejoined(self) -> tuple[Floats, int]:
        """A factor that lives in one view does other work in the samples that lack that view, and
        little ties the two parts together. Join them up another way."""
        land, scores, strength = self._land, self.best.scores.copy(), self._strength()
        lacking = len(scores) - np.array([len(slab.rows) for slab in land.slabs])
        looseness = (lacking[:, None] * (strength / strength.sum(axis=0)) ** 8).ravel() + 1e-12
        chosen = self._rng.choice(len(looseness), p=looseness / looseness.sum())
        view, factor = divmod(int(chosen), scores.shape[1])
        rows = np.setdiff1d(np.arange(len(scores)), land.slabs[view].rows)
        own = looseness.reshape(strength.shape)[view]
        pair = np.unique([factor, int(self._rng.choice(len(own), p=own / own.sum()))])
        signs = self._rng.choice([-1, 1], 2) if len(pair) == 2 else -1
        scores[np.ix_(rows, pair)] = scores[np.ix_(rows, pair[::-1])] * signs
        return scores, _KICKED_TIED

    def _strength(self) -> Floats:
        """(views, factors)"""
        by_view = [(np.square(fit.loadings) / fit.noise).sum(axis=1) for fit in self.best.views]
        return np.array(by_view, float) + 1e-6


def best_modes(
    land: Landscape,
    prior: PriorArrays,
    seed: int,
    most_tries: int,
    hints: Sequence[Floats] = (),
    wanted: Callable[[], bool] = lambda: True,
) -> tuple[list[Point], bool]:
    """The modes to start chains in (the best, then its rivals), and whether the best is confirmed.

    Lanes search until three have reached the same height, which confirms it, and for longer if
    their first tries show several poor modes.
    """
    streams = np.random.default_rng(seed).spawn(N_LANES)
    firsts = [*hints, *[None] * N_LANES]
    lanes = thread_map(lambda i: Lane(land, prior, streams[i], firsts[i]), range(N_LANES))
    thread_map(Lane.try_again, lanes)
    heights = np.array([lane.heights for lane in lanes])
    poor = heights[heights < heights.max() - 3 * RIVAL_MARGIN]
    rugged = poor.size > 0 and bool(np.ptp(poor) > _SAME_HEIGHT + land.rounding)
    # With hints, an earlier search has done the exploring.
    rugged, enough = (False, 2) if hints else (rugged, N_LANES - 1)
    for tries in range(_FIRST_TRIES, most_tries):
        leaders = _leaders(land, lanes)
        exploring = rugged and tries < _RUGGED_TRIES
        if (len(leaders) >= enough and not exploring) or not wanted():
            break
        thread_map(Lane.try_again, [lane for lane in lanes if exploring or lane not in leaders])
    modes = _distinct([point for lane in lanes for point in lane.seen])
    return modes, len(_leaders(land, lanes)) >= enough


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


def _leaders(land: Landscape, lanes: Sequence[Lane]) -> list[Lane]:
    top = max(lane.best.height for lane in lanes)
    return [lane for lane in lanes if lane.best.height >= top - RIVAL_MARGIN - land.rounding]
