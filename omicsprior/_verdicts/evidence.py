"""What one setting says about one claim."""

from dataclasses import dataclass, fields, replace
from math import hypot, nan

import numpy as np

from omicsprior._arrays import Bools, Floats, Names
from omicsprior._posterior.convergence import rhat_and_ess
from omicsprior._posterior.judgement import MAX_RHAT, MIN_ESS
from omicsprior._summaries import Summary
from omicsprior._summaries.chains import proportion_mcse
from omicsprior._summaries.summary import Loadings
from omicsprior._verdicts.claims import Claim
from omicsprior._verdicts.fates import LOST, Comparison
from omicsprior._verdicts.support import earned_probability, is_imposed

HOLDS, FAILS, UNRESOLVED, NO_VERDICT = "holds", "fails", "unresolved", "no verdict"
OUTCOMES = {1: HOLDS, -1: FAILS, 0: UNRESOLVED}
_LOSSES = {
    "vanished": "The factor vanishes",
    "unmatched": "No factor matches it",
    "split": "The factor splits in two",
    "merged": "The factor merges with {partner}",
}


@dataclass(frozen=True)
class Evidence:
    setting: str
    outcome: str
    value: float
    """A probability; for a factor its similarity to the reference, and for a size the ratio."""
    mcse: float
    reason: str = ""
    severity: float = 0.0
    """Orders the failures of one claim."""


@dataclass(frozen=True, eq=False)
class Trial:
    """One setting's aligned fit, set against the reference."""

    name: str
    reference: Summary
    summary: Summary
    comparison: Comparison
    informative: Bools
    """(pathways, factors) false where the setting removes the pathway."""
    implausible: bool
    factor_names: Names

    def weigh(self, claim: Claim) -> Evidence:
        """The gates come first: only a plausible, converged, clearly matched fit may decide."""
        kept = tuple(g for g in claim.pathways if self.informative[g, claim.factor])
        if claim.pathways and not kept:
            return Evidence(self.name, NO_VERDICT, nan, nan, f"`{self.name}` removes the pathway.")
        tested = replace(claim, pathways=kept)
        found = self._measure(tested)
        fate = self.comparison.fates[claim.factor]
        if self.implausible:
            reason = f"The scale of `{self.name}` is implausible for these data."
            return replace(found, outcome=NO_VERDICT, reason=reason)
        if not cited_converged(claim, self.reference):
            return _unresolved(found, unconverged_reference(claim, self.reference))
        if not fate.converged:
            return _unresolved(found, f"The fit under `{self.name}` has not converged.")
        if fate.name not in LOST and not cited_converged(tested, self.summary):
            return _unresolved(found, f"{_cited(claim)} has not converged under `{self.name}`.")
        if fate.ambiguous:
            return _unresolved(found, f"The factor's match under `{self.name}` is ambiguous.")
        if fate.name in LOST:
            found = self._lost(claim.factor, found)
        elif claim.is_about_activity and (reason := self._owed_to_prior(tested, found)):
            return replace(found, outcome=NO_VERDICT, reason=reason)
        if found.outcome != HOLDS and kept != claim.pathways:
            reason = f"`{self.name}` removes a part of the group."
            return replace(found, outcome=NO_VERDICT, reason=reason)
        sides = (self.reference, self.summary)
        if found.outcome == FAILS and not all(side.factors.mode_confirmed.all() for side in sides):
            return _unresolved(found, f"{found.reason}, but a fit may have missed its best mode.")
        if found.outcome == UNRESOLVED:
            return _unresolved(found, f"{found.reason}, within Monte Carlo error of the threshold.")
        return replace(found, reason=f"{found.reason}." if found.outcome == FAILS else "")

    def _owed_to_prior(self, claim: Claim, found: Evidence) -> str:
        """Why this setting is no evidence for an active pathway, if it is none."""
        about, thresholds = (claim.pathways, claim.factor), self.comparison.thresholds
        if is_imposed(self.summary, *about):
            return f"`{self.name}` holds the pathway active, whatever the data."
        # A claim that the reference owes to its prior has yet to be earned.
        earned = earned_probability(self.reference, *about) > thresholds.claim
        needed = thresholds.hold if earned else thresholds.claim
        if found.outcome == HOLDS and earned_probability(self.summary, *about) <= needed:
            return f"Under `{self.name}` the data add too little to the pathway's prior."
        return ""

    def _lost(self, k: int, found: Evidence) -> Evidence:
        """Whatever was said of a factor goes with it."""
        fate = self.comparison.fates[k]
        loss = _LOSSES[fate.name].format(partner=self.factor_names[fate.partner or 0])
        return replace(
            found,
            outcome=FAILS if fate.beyond_noise else UNRESOLVED,
            reason=f"{loss} under `{self.name}`",
            severity=2 + (fate.name == "vanished") - min(self.comparison.ratio[k], 1) / 2,
        )

    def _measure(self, claim: Claim) -> Evidence:
        if claim.kind == "factor":
            return self._factor(claim.factor)
        if claim.kind == "magnitude":
            return self._magnitude(claim)
        thresholds = self.comparison.thresholds
        before, before_mcse = probability(claim, self.reference)
        after, after_mcse = probability(claim, self.summary)
        mcse = hypot(before_mcse, after_mcse)
        outcome = OUTCOMES[thresholds.side(after, mcse, thresholds.hold)]
        reason = f"The probability falls from {before:.2f} to {after:.2f} under `{self.name}`"
        return Evidence(self.name, outcome, after, mcse, reason, 1 - after)

    def _factor(self, k: int) -> Evidence:
        found, fate = self.comparison, self.comparison.fates[k]
        outcome = FAILS if fate.name == "reshaped" else HOLDS
        return Evidence(
            self.name,
            outcome if fate.beyond_noise else UNRESOLVED,
            found.similarity[k],
            found.similarity_mcse[k],
            f"The factor changes under `{self.name}`: loading cosine {found.cosine[k, k]:.2f}, "
            f"score correlation {found.correlation[k, k]:.2f}, size {found.ratio[k]:.0%}",
            1 - found.similarity[k],
        )

    def _magnitude(self, claim: Claim) -> Evidence:
        found, k, thresholds = self.comparison, claim.factor, self.comparison.thresholds
        if claim.features:
            ratio, mcse, same_way = self._loading_ratio(claim.features[0], k)
        else:
            ratio, mcse = found.ratio[k], found.ratio_mcse[k]
            same_way = found.similarity[k] >= thresholds.same_factor
        least = 1 - thresholds.size_change
        side = min(thresholds.side(ratio, mcse, least), -thresholds.side(ratio, mcse, 1 / least))
        verb = "fall" if ratio < 1 else "grow"
        what = f"the loading {verb}s" if claim.features else f"loadings {verb}"
        change = f"{what} by {abs(1 - ratio):.0%} under `{self.name}`"
        if side < 0 and same_way:
            change = f"direction stable, magnitude sensitive: {change}"
        severity = 1 - (ratio if ratio < 1 else 1 / ratio)
        reason = change[0].upper() + change[1:]
        return Evidence(self.name, OUTCOMES[side], ratio, mcse, reason, min(severity, 1))

    def _loading_ratio(self, i: int, k: int) -> tuple[float, float, bool]:
        sides = self.reference.loadings, self.summary.loadings
        before, after = (float(side.mean[i, k]) for side in sides)
        errors = [side.sd[i, k] / np.sqrt(np.fmax(side.ess[i, k], 1)) for side in sides]
        ratio = after / before
        same_sign = sides[1].sign_probability([i], k, np.sign([before]))
        mcse = hypot(errors[1], ratio * errors[0]) / abs(before)
        return ratio, mcse, same_sign > self.comparison.thresholds.claim


def probability(claim: Claim, summary: Summary) -> tuple[float, float]:
    """The claim's posterior probability and its Monte Carlo error; NaN for a factor or a size."""
    k, loadings, rows = claim.factor, summary.loadings, list(claim.features)
    if claim.kind in ("factor", "magnitude"):
        return nan, nan
    if claim.is_about_activity:
        return summary.group_probability(claim.pathways, k)
    if claim.pathways:
        at, found = (claim.pathways[0], k), summary.pathways
        return float(found.p_direction[claim.direction][at]), float(found.direction_mcse[at])
    if claim.kind == "feature":
        chance = float(beyond(loadings, rows, k, claim.delta)[0])
    else:
        chance = loadings.sign_probability(rows, k, np.array(claim.signs))
    return chance, float(proportion_mcse(np.array(chance), loadings.ess[rows, k]).max())


def beyond(loadings: Loadings, rows: list[int], k: int, delta: float) -> Floats:
    """P(|loading| > delta) for a few features, without working it out for all the others."""
    if delta == loadings.delta:
        return loadings.p_relevant[rows, k]
    arrays = (part.name for part in fields(loadings) if part.name != "delta")
    few = replace(loadings, **{name: getattr(loadings, name)[..., rows, k] for name in arrays})
    return few.beyond(delta)


def cited_converged(claim: Claim, summary: Summary) -> bool:
    """Whether the factor has converged, and with it every quantity that the claim cites."""
    if not summary.factors.converged[claim.factor]:
        return False
    if claim.kind == "pathway":
        at = list(claim.pathways), claim.factor
        rhat, ess = summary.pathways.rhat[at], summary.pathways.ess[at]
    elif claim.kind == "pathway_group":
        any_active = summary.active[..., claim.factor][..., list(claim.pathways)].any(-1)
        if any_active.all() or not any_active.any():
            return True
        rhat, ess = rhat_and_ess(any_active[..., None].astype(np.float32))
    else:
        at = list(claim.features), claim.factor
        rhat, ess = summary.loadings.rhat[at], summary.loadings.ess[at]
    return not (np.any(rhat > MAX_RHAT) or np.any(ess < MIN_ESS))


def unconverged_reference(claim: Claim, reference: Summary) -> str:
    """Names what has not converged, since the diagnostics show only the factor as a whole."""
    if reference.factors.converged[claim.factor]:
        return f"{_cited(claim)} has not converged in the reference fit."
    return "The reference fit has not converged."


def _cited(claim: Claim) -> str:
    return "The probability of being active" if claim.pathways else "The loading"


def _unresolved(found: Evidence, reason: str) -> Evidence:
    return replace(found, outcome=UNRESOLVED, reason=reason)
