"""Everything that verdicts rest on: the settings, their summaries and the thresholds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from omicsprior._arrays import Bools
from omicsprior._model.problem import Problem
from omicsprior._summaries import Summary
from omicsprior._verdicts import tables
from omicsprior._verdicts.claims import Claim, Claimant, Wording
from omicsprior._verdicts.enrichment import enrichment_table
from omicsprior._verdicts.evidence import Trial, cited_converged, probability
from omicsprior._verdicts.fates import Comparison
from omicsprior._verdicts.settings import Setting
from omicsprior._verdicts.solution import Solution
from omicsprior._verdicts.thresholds import Thresholds


@dataclass(frozen=True, eq=False)
class Case:
    settings: Sequence[Setting]
    """The reference first. Those without a summary were not fitted."""
    summaries: Mapping[str, Summary]
    wording: Wording
    thresholds: Thresholds
    technical: Mapping[int, str]
    """For each factor that may be technical, what it follows."""

    @property
    def reference(self) -> Summary:
        return self.summaries[self.settings[0].name]

    @cached_property
    def trials(self) -> list[Trial]:
        fitted = (setting for setting in self.settings[1:] if setting.name in self.summaries)
        return [self.trial(setting, self.summaries[setting.name]) for setting in fitted]

    def trial(self, setting: Setting, summary: Summary) -> Trial:
        return Trial(
            name=setting.name,
            reference=self.reference,
            summary=summary,
            comparison=Comparison(self.solution, Solution.of(summary), self.thresholds),
            informative=_informative(setting, summary),
            implausible=bool(setting.implausible),
            factor_names=self.wording.factors,
        )

    @cached_property
    def solution(self) -> Solution:
        return Solution.of(self.reference)

    def claims(self, problem: Problem) -> list[Claim]:
        informative = _informative(self.settings[0], self.reference)
        claimant = Claimant(problem, self.reference, informative, self.wording, self.thresholds)
        return list(claimant.claims())

    def claim_tables(self, claims: Sequence[Claim]) -> dict[str, pd.DataFrame]:
        return tables.claim_tables(
            claims, self.reference, self.trials, self.wording, self.technical
        )

    def stated(self, claim: Claim) -> pd.DataFrame:
        """The row of a claim that the user makes, which the reference may not support at all."""
        row = self.claim_tables([claim])["claims"].drop(columns="claim")
        if not cited_converged(claim, self.reference):
            return row
        doubt = self._doubt(claim)
        return row.assign(verdict="unsupported", setting="", reason=doubt) if doubt else row

    def _doubt(self, claim: Claim) -> str:
        k, needed = claim.factor, self.thresholds.claim
        if not self.reference.factors.alive[k]:
            return f"{self.wording.factors[k]} explains nothing in the reference fit."
        if not _informative(self.settings[0], self.reference)[list(claim.pathways), k].all():
            return "The reference prior leaves the pathway out."
        if claim.kind == "direction" and (doubt := self._doubt(replace(claim, kind="pathway"))):
            return f"The pathway is not clearly active. {doubt}"
        if (chance := probability(claim, self.reference)[0]) > needed:
            return ""
        return f"Its probability in the reference fit is {chance:.2f}; a claim needs {needed:g}."

    def tables(self, problem: Problem) -> dict[str, pd.DataFrame]:
        """Every table of a sensitivity analysis."""
        claims, wording = self.claims(problem), self.wording
        found = {
            **self.claim_tables(claims),
            **tables.comparison_tables(self.trials, wording),
            "delta_curves": tables.delta_table(claims, self.summaries, wording),
            "settings": tables.settings_table(self.settings),
            "removed_pathways": tables.removed_table(self.settings, wording),
            "thresholds": tables.thresholds_table(self.thresholds, self.reference.loadings.delta),
        }
        enriched = {
            s.name: enrichment_table(problem, self.summaries[s.name], self.reference, wording)
            for s in self.settings
            if s.prior.membership == "none" and s.name in self.summaries and problem.n_pathways
        }
        return found | ({"enrichment": tables.stacked("setting", enriched)} if enriched else {})


def _informative(setting: Setting, summary: Summary) -> Bools:
    possible = summary.pathways.prior > 0
    return possible & ~np.isin(np.arange(len(possible)), setting.removed)[:, None]
