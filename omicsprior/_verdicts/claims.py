"""The claims that a reference fit makes: the things that a paper would say."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from omicsprior._arrays import Bools, Ints, Names
from omicsprior._model.problem import Problem
from omicsprior._summaries import DIRECTIONS, PathwayGroup, Summary
from omicsprior._summaries.labels import factor_names
from omicsprior._verdicts.measures import strongest
from omicsprior._verdicts.thresholds import Thresholds

_MOVES = {"up": "go up", "down": "go down", "mixed": "move both ways"}


@dataclass(frozen=True, kw_only=True)
class Claim:
    kind: str
    factor: int
    view: str = ""
    subject: str
    statement: str
    pathways: tuple[int, ...] = ()
    """At least one of these is active or, for a direction, this one moves a certain way."""
    direction: int = 0
    """Position in `DIRECTIONS`."""
    features: tuple[int, ...] = ()
    signs: tuple[int, ...] = ()
    """The sign claimed for each of `features`."""
    delta: float = 0.0

    @property
    def is_about_activity(self) -> bool:
        return self.kind in ("pathway", "pathway_group")


@dataclass(frozen=True, eq=False)
class Wording:
    """Names for everything that a claim can be about, and the sentence for each kind of claim."""

    factors: Names
    pathways: Names
    views: Names
    features: Names
    feature_view: Ints

    @classmethod
    def of(cls, problem: Problem) -> Self:
        return cls(
            factors=np.array(factor_names(problem.n_factors), object),
            pathways=problem.annotation.names,
            views=np.array([view.name for view in problem.views], object),
            features=problem.features,
            feature_view=problem.feature_view,
        )

    def factor(self, k: int) -> Claim:
        name = self.factors[k]
        statement = f"{name} is a distinct pattern in the data."
        return Claim(kind="factor", factor=k, subject=name, statement=statement)

    def factor_size(self, k: int) -> Claim:
        name = self.factors[k]
        statement = f"The loadings of {name} are about as large as estimated."
        return Claim(kind="magnitude", factor=k, subject=name, statement=statement)

    def pathway(self, k: int, g: int) -> Claim:
        name = self.pathways[g]
        statement = f"{name} is active on {self.factors[k]}."
        return Claim(kind="pathway", factor=k, subject=name, statement=statement, pathways=(g,))

    def group(self, k: int, members: tuple[int, ...]) -> Claim:
        names = self.pathways[list(members)]
        statement = f"At least one of these is active on {self.factors[k]}: {'; '.join(names)}."
        return Claim(
            kind="pathway_group", factor=k, subject=names[0], statement=statement, pathways=members
        )

    def direction(self, k: int, g: int, view: int, direction: int) -> Claim:
        name, moves = self.pathways[g], _MOVES[DIRECTIONS[direction]]
        return Claim(
            kind="direction",
            factor=k,
            view=self.views[view],
            subject=name,
            statement=f"The members of {name} {moves} along {self.factors[k]}.",
            pathways=(g,),
            direction=direction,
        )

    def feature(self, k: int, i: int, delta: float) -> Claim:
        words = f"matters to {self.factors[k]}: its loading is beyond {delta:g}"
        return self._about("feature", k, (i,), (), words, delta)

    def sign(self, k: int, i: int, sign: int) -> Claim:
        return self._about("sign", k, (i,), (sign,), f"goes {_way(sign)} along {self.factors[k]}")

    def magnitude(self, k: int, i: int, mean: float) -> Claim:
        words = f"has a loading of about {mean:.2f} on {self.factors[k]}"
        return self._about("magnitude", k, (i,), (), words)

    def across_views(self, k: int, pair: tuple[int, ...], signs: tuple[int, ...]) -> Claim:
        ways = [
            f"{_way(sign)} in {self.views[self.feature_view[i]]}"
            + (f" (as {self.features[i]})" if self.features[i] != self.features[pair[0]] else "")
            for i, sign in zip(pair, signs, strict=True)
        ]
        words = f"goes {' and '.join(ways)} along {self.factors[k]}"
        return self._about("direction", k, pair, signs, words)

    def _about(
        self,
        kind: str,
        k: int,
        features: tuple[int, ...],
        signs: tuple[int, ...],
        words: str,
        delta: float = 0.0,
    ) -> Claim:
        name = self.features[features[0]]
        return Claim(
            kind=kind,
            factor=k,
            view=" + ".join(self.views[self.feature_view[list(features)]]),
            subject=name,
            statement=f"{name} {words}.",
            features=features,
            signs=signs,
            delta=delta,
        )


@dataclass(frozen=True, eq=False)
class Claimant:
    """Reads the claims off the reference fit. A dead factor makes none."""

    problem: Problem
    summary: Summary
    informative: Bools
    """(pathways, factors) whether the reference's prior lets the data speak on the pair."""
    wording: Wording
    thresholds: Thresholds

    def claims(self) -> Iterator[Claim]:
        for k in np.flatnonzero(self.summary.factors.alive).tolist():
            yield self.wording.factor(k)
            yield from self._about_pathways(k)
            yield self.wording.factor_size(k)
            yield from self._about_features(k, self._top[k])
            yield from self._across_views(k, self._top[k])

    def _about_pathways(self, k: int) -> Iterator[Claim]:
        found, needed = self.summary.pathways, self.thresholds.claim
        by_probability = np.argsort(-found.probability[:, k], kind="stable")
        sure = (found.probability[:, k] > needed) & self.informative[:, k]
        single = by_probability[sure[by_probability]].tolist()
        groups = [g for g in self.summary.groups if g.factor == k and self._adds_a_claim(g, sure)]
        yield from (self.wording.pathway(k, g) for g in single)
        yield from (self.wording.group(k, group.members) for group in groups)
        for g in [*single, *(group.members[0] for group in groups)]:
            direction = int(found.direction[g, k])
            if found.p_direction[direction, g, k] > needed:
                yield self.wording.direction(k, g, found.view[g, k], direction)

    def _adds_a_claim(self, group: PathwayGroup, sure: Bools) -> bool:
        members = list(group.members)
        usable = self.informative[members, group.factor].all() and not sure[members].any()
        return bool(usable) and len(members) > 1 and group.probability > self.thresholds.claim

    @cached_property
    def _top(self) -> list[list[int]]:
        """For each factor, its top features in every view."""
        views, factors = self.problem.view_slices, range(self.problem.n_factors)
        return [[i for rows in views for i in self._top_features(k, rows)] for k in factors]

    def _top_features(self, k: int, rows: slice) -> list[int]:
        loadings = self.summary.loadings
        relevant = loadings.p_relevant[rows, k] > self.thresholds.claim
        top = strongest(loadings.mean[rows, k] * relevant, self.thresholds.top_features)
        return (rows.start + top[relevant[top]]).tolist()

    def _about_features(self, k: int, top: list[int]) -> Iterator[Claim]:
        loadings = self.summary.loadings
        for i in top:
            yield self.wording.feature(k, i, loadings.delta)
            if self._sure_sign[i, k]:
                yield self.wording.sign(k, i, int(self._sure_sign[i, k]))
                yield self.wording.magnitude(k, i, loadings.mean[i, k])

    def _across_views(self, k: int, top: list[int]) -> Iterator[Claim]:
        """Pair each top feature with the strongest feature of the same gene in each other view."""
        loadings, view = self.summary.loadings, self.problem.feature_view
        pairs: dict[tuple[int, ...], None] = {}
        relevant = loadings.p_relevant[:, k] > self.thresholds.claim
        for i in top:
            twins = self._twins.get(i, np.zeros(0, np.intp))
            twins = twins[relevant[twins]]
            for v in np.unique(view[twins]):
                there = twins[view[twins] == v]
                pairs[tuple(sorted((i, int(there[abs(loadings.mean[there, k]).argmax()]))))] = None
        for pair in pairs:
            signs = self._sure_sign[list(pair), k]
            chance = loadings.sign_probability(list(pair), k, signs)
            if signs.all() and chance > self.thresholds.claim:
                yield self.wording.across_views(k, pair, tuple(signs.tolist()))

    @cached_property
    def _sure_sign(self) -> Ints:
        loadings, needed = self.summary.loadings, self.thresholds.claim
        return (loadings.p_positive > needed).astype(np.int8) - (loadings.p_negative > needed)

    @cached_property
    def _twins(self) -> dict[int, Ints]:
        """For each top feature, those of other views with the same name or annotated gene."""
        problem, annotation = self.problem, self.problem.annotation
        top = [i for features in self._top for i in features]
        identity = pd.DataFrame(
            {
                "feature": np.append(np.arange(problem.n_features), annotation.feature),
                "gene": np.append(-1 - pd.factorize(problem.features)[0], annotation.gene),
            }
        ).drop_duplicates()
        pairs = identity[identity["feature"].isin(top)].merge(identity, on="gene")
        first, second = pairs["feature_x"].to_numpy(), pairs["feature_y"].to_numpy()
        apart = problem.feature_view[first] != problem.feature_view[second]
        return {i: second[apart & (first == i)] for i in np.unique(first[apart]).tolist()}


def _way(sign: int) -> str:
    return "up" if sign > 0 else "down"
