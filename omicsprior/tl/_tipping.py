"""Where each pathway claim tips, as enrichment and prior inclusion change."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Unpack

import pandas as pd
from anndata import AnnData
from mudata import MuData

from omicsprior import _store
from omicsprior._model import fields as check
from omicsprior._posterior.draws import Draws
from omicsprior._store import DEFAULT_KEY, REFERENCE
from omicsprior._summaries import Summary, summarise
from omicsprior._verdicts.case import Case
from omicsprior._verdicts.claims import Claim
from omicsprior._verdicts.power_scaling import power_scaling
from omicsprior._verdicts.reweighting import Estimate, PriorDensity, can_reweight, reweighted
from omicsprior._verdicts.settings import Setting, same_prior
from omicsprior._verdicts.tipping import (
    Point,
    Reading,
    curve_points,
    curve_table,
    fitted_reading,
    holding_ranges,
    reference_reading,
    reweighted_reading,
)
from omicsprior.tl._analysis import Analysis
from omicsprior.tl._reopen import RefitOptions, reopen
from omicsprior.tl._settings import aligned_fits, plan


def tipping(
    data: AnnData | MuData,
    *,
    enrichment: Sequence[float] | None = None,
    inclusion: Sequence[float] | None = None,
    reweight: bool = True,
    key: str = DEFAULT_KEY,
    copy: bool = False,
    **options: Unpack[RefitOptions],
) -> AnnData | MuData | None:
    """Trace each pathway claim's probability as enrichment and prior inclusion change.

    A point comes from a stored fit where there is one, from reweighting the reference's draws
    where Pareto k and the Monte Carlo error allow, and otherwise from a refit. ArviZ's
    power-scaling diagnostic for the hyperpriors is stored too. No verdict changes.

    Parameters
    ----------
    data
        Holds a result of `sensitivity`, and the data that it was run on.
    enrichment
        The values to try; for the default prior 1.5, 2, 3, 5, 8, 15 and 30. Where enrichment
        differs by view, these are values of the largest.
    inclusion
        Multipliers of the reference's prior odds of inclusion; by default from 1/25 to 25.
    reweight
        If False, every point is a real fit.
    key
        The `key_added` of that analysis.
    copy
        Return a copy with the results, and leave `data` as it is.
    **options
        `max_sweeps`, `n_jobs`, `executor`, `checkpoint` and `progress`, as for `fit`.

    Returns
    -------
    The copy if `copy`, else None.

    `uns["omicsprior"]`
        Gains the tables `tipping`, the curves; `tipping_ranges`, where each claim holds; and
        `power_scaling`.
    """
    analysis, case = reopen(data, key, options, copy=copy)
    points = curve_points(case.settings[0].prior, enrichment, inclusion)
    claims = case.claims(analysis.problem)
    draws = _store.read(data, key).draws(main_mode=True)
    traced = {n: c for n, c in enumerate(claims, 1) if c.is_about_activity}
    tracer = _Tracer(analysis, case, traced, draws, check.flag("reweight", reweight))
    curves = tracer.curves(points)
    tables = {
        "tipping": curves,
        "tipping_ranges": holding_ranges(curves, case.thresholds.hold),
        "power_scaling": power_scaling(analysis.priors[REFERENCE], draws, claims, case.wording),
    }
    target = _store.writable(data, copy=copy)
    _store.amend(target, key, tables=tables)
    return target if copy else None


@dataclass(frozen=True, eq=False)
class _Tracer:
    """Finds each point of the curves in the cheapest way that is safe."""

    analysis: Analysis
    case: Case
    claims: Mapping[int, Claim]
    draws: Draws
    reweight: bool

    def curves(self, points: Sequence[Point]) -> pd.DataFrame:
        priors = {f"tipping: {point.name}": point.prior for point in points}
        settings = plan(self.analysis, self.case.settings[0].prior, priors, "tipping")
        readings: dict[str, list[Reading]] = {}
        estimates = {setting.name: self._estimates(setting) for setting in settings}
        for setting in settings:
            if (found := self._without_refit(setting, estimates[setting.name])) is not None:
                readings[setting.name] = found
        left = {setting.name: setting for setting in settings if setting.name not in readings}
        for name, summary in self._refits(list(left.values())):
            trial = self.case.trial(left[name], summary)
            readings[name] = [fitted_reading(trial, claim) for claim in self.claims.values()]
        return curve_table(
            self.claims,
            self.case.wording,
            [
                (point, readings[setting.name], estimates[setting.name])
                for point, setting in zip(points, settings, strict=True)
            ],
        )

    def _without_refit(self, setting: Setting, estimates: list[Estimate]) -> list[Reading] | None:
        case, claims, priors = self.case, self.claims.values(), self.analysis.priors
        if same_prior(priors[setting.name], priors[REFERENCE]):
            return [reference_reading(case, claim) for claim in claims]
        same = [s.name for s in case.settings if s.prior == setting.prior]
        for trial in case.trials:
            if trial.name in same:
                return [fitted_reading(trial, claim) for claim in claims]
        if len(estimates) == len(claims) and all(estimate.reliable for estimate in estimates):
            return [reweighted_reading(case, *pair) for pair in zip(claims, estimates, strict=True)]
        return None

    def _estimates(self, setting: Setting) -> list[Estimate]:
        if not (self.reweight and can_reweight(self._reference.prior, self.draws)):
            return []
        new = self._density(setting.name)
        return [
            reweighted(self._reference, new, c.pathways, c.factor) for c in self.claims.values()
        ]

    @cached_property
    def _reference(self) -> PriorDensity:
        return self._density(REFERENCE)

    def _density(self, name: str) -> PriorDensity:
        return PriorDensity(self.analysis.priors[name], self.draws, self.case.wording.feature_view)

    def _refits(self, settings: Sequence[Setting]) -> Iterator[tuple[str, Summary]]:
        analysis, reference = self.analysis, self.case.reference
        for name, fit in aligned_fits(analysis, settings):
            given = analysis.problem, analysis.priors[name], fit
            yield name, summarise(*given, delta=analysis.delta, reference=reference)
