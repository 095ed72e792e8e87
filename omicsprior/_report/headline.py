"""What can be claimed and what cannot, factor by factor, in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from omicsprior._report.claims import PATHWAY_KINDS
from omicsprior._report.words import listed, percent, probability
from omicsprior._store import REFERENCE
from omicsprior._summaries.checks.technical import technical_marks
from omicsprior.pl._results import Results

VISIBLE_SHARE = 0.01
_N_FEATURES = 5
_SURE = 0.9
_ASPECTS = {"direction": "direction", "feature": "relevance", "sign": "sign", "magnitude": "size"}
_MOVES = {"up": "members go up", "down": "members go down", "mixed": "members move both ways"}


@dataclass(frozen=True)
class Point:
    """One line. `verdict` is empty for a remark that is no verdict."""

    text: str
    verdict: str = ""
    reason: str = ""


@dataclass(frozen=True, eq=False)
class Story:
    """All that the report says in words about one factor."""

    results: Results
    name: str
    claims: pd.DataFrame

    @cached_property
    def diagnostics(self) -> pd.Series:
        return self.results.rows("diagnostics", REFERENCE, factor=self.name).iloc[0]

    @property
    def status(self) -> str:
        if not self.diagnostics["alive"]:
            return "empty"
        if not self.diagnostics["converged"]:
            return "not converged"
        return next(iter(self._of("factor")["verdict"]), "untested")

    @cached_property
    def views(self) -> list[str]:
        """Those in which the factor shows, the main one first."""
        shares = self.results.shares(self.name).sort_values(ascending=False)
        return shares.index[: max(1, (shares >= VISIBLE_SHARE).sum())].tolist()

    @property
    def size(self) -> str:
        shares = self.results.shares(self.name)
        if len(shares) == 1:
            return f"explains {percent(shares.iloc[0])} of the variance"
        return "explains " + listed(f"{percent(shares[view])} of {view}" for view in self.views)

    @property
    def caution(self) -> str:
        mark = technical_marks(self.results.table("technical")).get(self.name)
        return f"May be technical: it {mark}." if mark else ""

    @cached_property
    def supported(self) -> list[Point]:
        """The robust claims or, after a single fit, what a converged factor suggests."""
        if self.status == "untested":
            return list(self._suggested())
        if not self.diagnostics["converged"]:
            return []
        points = [Point("The factor itself is found under every prior tried.")] * (
            self.status == "robust"
        )
        return [*points, *self._robust_pathways(), *self._robust_features()]

    @cached_property
    def unsupported(self) -> list[Point]:
        if self.status == "empty":
            return [Point("It found nothing. Do not interpret it.")]
        if self.status == "not converged":
            reason = "Raise max_sweeps, or fit fewer factors."
            return [
                Point(
                    "The chains do not agree on it, so nothing about it is established.",
                    "unresolved",
                    reason,
                )
            ]
        weak = self.claims[self.claims["verdict"] != "robust"]
        # Claims about one feature, or about a direction, name a view.
        major, minor = weak[weak["view"] == ""], weak[weak["view"] != ""]
        points = [
            Point(" ".join(map(self._sentence, own.itertuples())), verdict, reason)
            for (verdict, reason), own in major.groupby(["verdict", "reason"], sort=False)
        ]
        return points + [
            Point(_minor(own), verdict, _why(own)) for verdict, own in minor.groupby("verdict")
        ]

    def _sentence(self, claim: Any) -> str:
        """A group goes by its lead term; the table of claims names every member."""
        if claim.kind != "pathway_group":
            return claim.statement
        others = (
            len(
                self.results.rows("pathway_groups", REFERENCE, factor=self.name, lead=claim.subject)
            )
            - 1
        )
        which = "an overlapping pathway" if others == 1 else f"one of {others} overlapping pathways"
        return f"{claim.subject} or {which} is active on {self.name}."

    def _of(self, *kinds: str, **wanted: str) -> pd.DataFrame:
        table = self.claims[self.claims["kind"].isin(kinds)]
        for column, value in wanted.items():
            table = table[table[column] == value]
        return table

    def _robust_pathways(self) -> Iterator[Point]:
        found = self.results.rows("pathways", REFERENCE, factor=self.name).set_index("pathway")
        directed = set(self._of("direction", verdict="robust")["subject"])
        for claim in self._of(*PATHWAY_KINDS, verdict="robust").itertuples():
            notes = [probability(claim.probability)]
            if claim.kind == "pathway" and claim.subject in directed:
                notes.append(_MOVES[found.at[claim.subject, "direction"]])
            yield Point(f"{self._sentence(claim).removesuffix('.')} ({'; '.join(notes)}).")

    def _robust_features(self) -> Iterator[Point]:
        relevant, signed = (self._of(kind, verdict="robust") for kind in ("feature", "sign"))
        both = relevant.merge(signed[["view", "subject"]])
        for view in self.views:
            table = self.results.rows("loadings", REFERENCE, factor=self.name, view=view)
            yield from self._moves(
                view, table[table["feature"].isin(both["subject"][both["view"] == view])]
            )

    def _suggested(self) -> Iterator[Point]:
        groups = self.results.rows("pathway_groups", REFERENCE, factor=self.name)
        for _, own in groups[groups["probability"] > _SURE].groupby("group"):
            names = "; ".join(own["pathway"])
            what = (
                f"{names} is active"
                if len(own) == 1
                else f"At least one of these is active: {names}"
            )
            yield Point(f"{what} ({probability(own['probability'].iloc[0])}).")
        for view in self.views:
            table = self.results.rows("loadings", REFERENCE, factor=self.name, view=view)
            signed = (table["p_positive"] - 0.5).abs() > _SURE - 0.5
            yield from self._moves(view, table[signed & (table["p_relevant"] > _SURE)])

    def _moves(self, view: str, loadings: pd.DataFrame) -> Iterator[Point]:
        sides = {
            "up": loadings[loadings["mean"] > 0].nlargest(_N_FEATURES, "mean"),
            "down": loadings[loadings["mean"] < 0].nsmallest(_N_FEATURES, "mean"),
        }
        ways = [
            listed(self.results.labels(view, own["feature"]))
            + (f" goes {way}" if len(own) == 1 else f" go {way}")
            for way, own in sides.items()
            if len(own)
        ]
        if ways:
            yield Point(f"In {view}: " * (len(self.results.views) > 1) + "; ".join(ways) + ".")


def _minor(claims: pd.DataFrame) -> str:
    """The kinds of claim that concern the same subjects are named together."""
    aspects: dict[tuple[str, ...], list[str]] = {}
    for kind, aspect in _ASPECTS.items():
        if subjects := tuple(claims["label"][claims["kind"] == kind].unique()):
            aspects.setdefault(subjects, []).append(aspect)
    return " ".join(f"The {listed(own)} of {listed(names, 3)}." for names, own in aspects.items())


def _why(claims: pd.DataFrame) -> str:
    if claims["reason"].nunique() == 1:
        return claims["reason"].iloc[0]
    settings = claims["setting"][claims["setting"] != ""].value_counts().index
    return f"Under {listed((f'“{name}”' for name in settings), 2)}." if len(settings) else ""


def stories(results: Results, claims: pd.DataFrame) -> list[Story]:
    return [
        Story(results, name, claims[claims["factor"] == name]) for name in results.stored.factors
    ]
