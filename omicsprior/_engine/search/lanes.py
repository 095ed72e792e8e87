"""Independent searches for the best mode, run until they confirm one another."""

import math
from collections.abc import Callable, Sequence
from copy import copy, deepcopy
from functools import partial
from typing import Self

import numpy as np

from omicsprior._arrays import Floats
from omicsprior._engine.search import kicks
from omicsprior._engine.search.ascent import climb
from omicsprior._engine.search.landscape import Landscape
from omicsprior._engine.search.pathways import with_pathways, without_pathways
from omicsprior._engine.search.point import Point, point_at
from omicsprior._engine.search.weighing import reweighed
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._posterior.matching import best_match
from omicsprior._threads import thread_map

N_LANES = 4
RIVAL_MARGIN = 10.0
"""A mode whose bound is this close to the best could hold real posterior mass."""
_RUGGED_TRIES = 3  # of each kind
_ALLOWANCE = 30.0  # what pathways, or a tighter bound, can make up
_SAME_HEIGHT = 2.0
_KICKED_TIED = 2

type Start = tuple[Floats, int]
"""Scores, and the steps for which tau stays put."""


class Lane:
    """One search. Lanes share how high the best mode is, but never where it is."""

    def __init__(
        self, land: Landscape, prior: PriorArrays, rng: np.random.Generator, hint: Floats | None
    ) -> None:
        """It begins without pathways."""
        self._land, self._prior, self._rng = land, without_pathways(prior), rng
        self._were_split: frozenset[int] = frozenset()
        start = self._random_start() if hint is None else (hint, _KICKED_TIED)
        self.best = self._bare_best = self._climb(*start)
        self.heights = [self.best.height]
        """Where each try ended, before pathways."""
        self.seen = [self.best]
        """The modes found that pathways could bring level with this lane's best."""

    def under(self, prior: PriorArrays) -> Self:
        """A copy that goes on with this prior's pathways."""
        lane = copy(self)
        lane._prior, lane._rng, lane.heights = prior, deepcopy(self._rng), self.heights.copy()
        lane._were_split = frozenset()  # pathways can reorder the factors
        lane.seen = [with_pathways(self._land, prior, bare) for bare in self.seen]
        top = int(np.argmax([point.height for point in lane.seen]))
        lane.best, lane._bare_best = lane.seen[top], self.seen[top]
        return lane

    @property
    def moves(self) -> list[Callable[[], Start]]:
        """The kinds of try, which take turns."""
        land, rng = self._land, self._rng
        moves = [self._random_start, lambda: (kicks.regrown(self.best, rng), _KICKED_TIED)]
        if len(land.slabs) > 1:
            moves += [self._split] * 2
        if not land.pattern_has_view.all():
            moves += [lambda: (kicks.rejoined(land, self.best, rng), _KICKED_TIED)] * 2
        return moves

    def try_again(self) -> None:
        move = self.moves[(len(self.heights) - 1) % len(self.moves)]
        to_beat = self._bare_best.height - _ALLOWANCE
        bare = self._climb(*move(), to_beat, self._bare_best)
        self.heights.append(bare.height)
        level = abs(bare.height - self._bare_best.height) < _SAME_HEIGHT + self._land.rounding
        familiar = level and _alike(bare, self._bare_best)
        if bare.height > to_beat and not familiar:
            point = with_pathways(self._land, self._prior, bare)
            if point.height > self.best.height:
                self.best, self._bare_best = point, bare
                if move == self._random_start:
                    self._were_split = frozenset()
            self.seen = _distinct([point, *self.seen], _ALLOWANCE + self._land.rounding)

    def _climb(
        self, scores: Floats, tied: int, to_beat: float = -math.inf, known: Point | None = None
    ) -> Point:
        start = point_at(self._land, self._prior, scores)
        return climb(self._land, self._prior, start, tied=tied, to_beat=to_beat, known=known)

    def _random_start(self) -> Start:
        shape = (len(self._land.design), self._prior.inclusion.shape[1])
        tied = int(self._rng.integers(8, 30)) if len(self._land.slabs) > 1 else 5
        return self._rng.standard_normal(shape, np.float32), tied

    def _split(self) -> Start:
        """The view and factor under most strain, of those not yet tried."""
        pulls, strain = kicks.pulls(self._land, self.best)
        chosen = min(range(strain.size), key=lambda n: (n in self._were_split, -strain.flat[n]))
        self._were_split |= {chosen}
        view, factor = divmod(chosen, strain.shape[1])
        return kicks.split(self.best, factor, pulls[view, :, factor], self._rng), _KICKED_TIED


def best_modes(
    land: Landscape,
    prior: PriorArrays,
    seed: int,
    most_tries: int,
    hints: Sequence[Floats] = (),
    wanted: Callable[[], bool] = lambda: True,
    explored: list[Lane] | None = None,
) -> tuple[list[Point], bool]:
    """The modes to start chains in (the best, then its rivals), and whether the best is confirmed.

    Lanes search until three have reached the same height, which confirms it, and for longer if
    their tries show several poor modes. They do so first without pathways. That part is the
    same for priors that differ only in pathways, which may share it through `explored`.
    """
    enough = 2 if hints else N_LANES - 1

    def search(lanes: Sequence[Lane], *, explores: bool) -> None:
        for tries in range(max(len(lane.heights) for lane in lanes), most_tries):
            leaders = _leaders(land, lanes)
            exploring = explores and tries < _least_tries(land, lanes)
            if (len(leaders) >= enough and not exploring) or not wanted():
                break
            thread_map(Lane.try_again, [lane for lane in lanes if exploring or lane not in leaders])

    explored = [] if explored is None else explored
    if not explored:
        streams = np.random.default_rng(seed).spawn(N_LANES)
        firsts = [*hints, *[None] * N_LANES]
        lanes = thread_map(lambda i: Lane(land, prior, streams[i], firsts[i]), range(N_LANES))
        thread_map(Lane.try_again, lanes)
        # With hints, an earlier search has done the exploring.
        search(lanes, explores=not hints)
        explored[:] = lanes
    lanes = thread_map(lambda lane: lane.under(prior), list(explored))
    search(lanes, explores=False)
    modes = _distinct([point for lane in lanes for point in lane.seen], _ALLOWANCE)
    confirmed = len(_leaders(land, lanes)) >= enough
    if len(modes) > 1:
        weighed = thread_map(partial(reweighed, land, prior), modes)
        top = modes[int(np.argmax([point.height for point in weighed]))]
        # The lanes agreed on the old order.
        confirmed &= bool(top.height >= modes[0].height - RIVAL_MARGIN)
        modes = _distinct(weighed, RIVAL_MARGIN)
    return modes, confirmed


def _least_tries(land: Landscape, lanes: Sequence[Lane]) -> int:
    """With several views, random starts can all end in one poor mode, so every move is tried."""
    heights = np.concatenate([lane.heights for lane in lanes])
    poor = heights[heights < heights.max() - 3 * RIVAL_MARGIN]
    n_moves = len(lanes[0].moves)
    if poor.size and np.ptp(poor) > _SAME_HEIGHT + land.rounding:
        return 3 + _RUGGED_TRIES * n_moves
    return 1 + n_moves if len(land.slabs) > 1 else 0


def _distinct(points: Sequence[Point], margin: float) -> list[Point]:
    """The best point, and up to three others within the margin that are different solutions."""
    ranked = sorted(points, key=lambda point: -point.height)
    kept: list[Point] = []
    for point in ranked:
        close = point.height >= ranked[0].height - margin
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
