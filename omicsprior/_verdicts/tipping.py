"""The range of enrichment and of prior inclusion over which each pathway claim holds."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, fields

import numpy as np
import pandas as pd

from omicsprior._model import fields as check
from omicsprior._model.prior import Prior
from omicsprior._verdicts.case import Case
from omicsprior._verdicts.claims import Claim, Wording
from omicsprior._verdicts.evidence import (
    FAILS,
    HOLDS,
    OUTCOMES,
    UNRESOLVED,
    Trial,
    cited_converged,
    probability,
)
from omicsprior._verdicts.reweighting import Estimate
from omicsprior._verdicts.settings import with_excess, with_odds

ENRICHMENTS = (1.5, 2, 3, 5, 8, 15, 30)
INCLUSION_MULTIPLIERS = (0.04, 0.2, 0.5, 1, 2, 5, 25)
_ABOVE_ONE = check.Range("a finite number above 1", lambda x: 1 < x < np.inf)
_CURVE = ["claim", "kind", "factor", "subject", "parameter"]


@dataclass(frozen=True)
class Point:
    parameter: str
    value: float
    prior: Prior

    @property
    def name(self) -> str:
        return f"{self.parameter} {self.value!r}"


@dataclass(frozen=True)
class Reading:
    """One claim at one point."""

    probability: float
    mcse: float
    method: str
    outcome: str
    converged: bool


def reference_reading(case: Case, claim: Claim) -> Reading:
    converged = cited_converged(claim, case.reference)
    outcome = HOLDS if converged else UNRESOLVED
    return Reading(*probability(claim, case.reference), "reference", outcome, converged)


def fitted_reading(trial: Trial, claim: Claim) -> Reading:
    found, fate = trial.weigh(claim), trial.comparison.fates[claim.factor]
    converged = fate.converged and cited_converged(claim, trial.summary)
    return Reading(found.value, found.mcse, "refit", found.outcome, converged)


def reweighted_reading(case: Case, claim: Claim, found: Estimate) -> Reading:
    converged, thresholds = cited_converged(claim, case.reference), case.thresholds
    side = thresholds.side(found.probability, found.mcse, thresholds.hold) if converged else 0
    return Reading(found.probability, found.mcse, "reweighted", OUTCOMES[side], converged)


def curve_table(
    claims: Mapping[int, Claim],
    wording: Wording,
    points: Sequence[tuple[Point, Sequence[Reading], Sequence[Estimate]]],
) -> pd.DataFrame:
    """A refitted point keeps the Pareto k of the reweighting that was turned down."""
    rows = [
        (
            *(number, claim.kind, wording.factors[claim.factor], claim.subject),
            *(point.parameter, point.value, *astuple(readings[place])),
            estimates[place].pareto_k if estimates else np.nan,
        )
        for place, (number, claim) in enumerate(claims.items())
        for point, readings, estimates in points
    ]
    columns = [*_CURVE, "value", *(part.name for part in fields(Reading)), "pareto_k"]
    return pd.DataFrame(rows, columns=columns)


def curve_points(
    prior: Prior, enrichments: Sequence[float] | None, multipliers: Sequence[float] | None
) -> list[Point]:
    """Each curve passes through the reference. Enrichment by view is moved in proportion."""
    given = prior.enrichment
    top = max(given.values()) if isinstance(given, Mapping) else given
    if top == 1:
        raise ValueError("The reference has `enrichment=1`: its pathways have no effect to trace.")

    def enriched(value: float) -> Prior:
        return prior if value == top else with_excess(prior, (value - 1) / (top - 1))

    if enrichments is None:
        # Under the literal prior the weights are small and enrichment is large to match.
        enrichments = [1 + (rho - 1) * (top - 1) / 4 for rho in ENRICHMENTS]
    rhos = _values(_ABOVE_ONE, "enrichment", enrichments, top)
    steps = INCLUSION_MULTIPLIERS if multipliers is None else multipliers
    return [Point("enrichment", rho, enriched(rho)) for rho in rhos] + [
        Point("inclusion", step, with_odds(prior, step))
        for step in _values(check.POSITIVE, "inclusion", steps, 1)
    ]


def holding_ranges(curves: pd.DataFrame, hold: float) -> pd.DataFrame:
    """For each claim and parameter, the stretch around the reference where the claim holds.

    An end is `tips` where the claim is seen to fail beyond it, `open` where the curve ends first,
    and `unresolved` where the next point decides nothing.
    """
    rows = []
    for about, curve in curves.groupby(_CURVE, sort=False, observed=True):
        points = curve.sort_values("value").reset_index(drop=True)
        # Where every inclusion is 0 or 1, all multipliers give the reference's prior; its own is 1.
        start = int((points["value"][points["method"] == "reference"] - 1).abs().idxmin())
        lower, upper = _end(points.iloc[start::-1], hold), _end(points.iloc[start:], hold)
        rows.append((*about, points.at[start, "value"], lower[0], upper[0], lower[1], upper[1]))
    ends = ["reference", "lower", "upper", "lower_end", "upper_end"]
    return pd.DataFrame(rows, columns=[*_CURVE, *ends])


def _end(outward: pd.DataFrame, hold: float) -> tuple[float, str]:
    """Walk away from the reference, and interpolate on the log scale where the claim tips."""
    value, chance, outcome = (outward[c].to_numpy() for c in ("value", "probability", "outcome"))
    stops = np.flatnonzero(outcome != HOLDS)
    if not len(stops):
        return value[-1], "open"
    at = stops[0]
    if at == 0:
        return np.nan, "unresolved"
    if outcome[at] != FAILS:
        return value[at - 1], "unresolved"
    if chance[at] >= hold:  # the factor itself was lost somewhere in between
        return value[at - 1], "tips"
    log_value = np.interp(hold, chance[[at, at - 1]], np.log(value[[at, at - 1]]))
    return float(np.exp(log_value)), "tips"


def _values(allowed: check.Range, name: str, given: object, centre: object) -> list[float]:
    values = {allowed.number(name, value) for value in np.atleast_1d(np.asarray(given)).tolist()}
    return sorted(values | {allowed.number(name, centre)})
