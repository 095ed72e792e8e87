"""Comparisons, claims and verdicts as flat tables."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd

from omicsprior._summaries import DELTAS, Summary
from omicsprior._verdicts.claims import Claim, Wording
from omicsprior._verdicts.evidence import Trial, cited_converged, probability, unconverged_reference
from omicsprior._verdicts.fates import Comparison
from omicsprior._verdicts.measures import loading_measures, score_measures, strongest
from omicsprior._verdicts.settings import Setting, describe
from omicsprior._verdicts.thresholds import Thresholds
from omicsprior._verdicts.verdict import Verdict, decide

_ABOUT = ["claim", "kind", "factor", "view", "subject"]
_CLAIMS = [*_ABOUT, "statement", "probability", "verdict", "setting", "reason", "technical"]
_EVIDENCE = [*_ABOUT, "setting", "value", "mcse", "outcome", "reason"]
_NUMBERS = {"claim": int, "probability": float, "value": float, "mcse": float}


def claim_tables(
    claims: Sequence[Claim],
    reference: Summary,
    trials: Sequence[Trial],
    wording: Wording,
    technical: Mapping[int, str],
) -> dict[str, pd.DataFrame]:
    """`claims`, with one verdict each, and `claim_evidence`, with one row a claim and setting."""
    verdicts, evidence = [], []
    for number, claim in enumerate(claims, 1):
        about = (number, claim.kind, wording.factors[claim.factor], claim.view, claim.subject)
        found = [trial.weigh(claim) for trial in trials]
        verdict, mark = decide(found), technical.get(claim.factor, "")
        if not cited_converged(claim, reference):  # no other setting is to blame
            verdict = Verdict("unresolved", "", unconverged_reference(claim, reference))
        caution = f" It may be technical: {mark}." if mark and claim.kind == "factor" else ""
        said = claim.statement, probability(claim, reference)[0]
        verdicts.append(
            (*about, *said, verdict.name, verdict.setting, verdict.reason + caution, mark)
        )
        evidence += [(*about, e.setting, e.value, e.mcse, e.outcome, e.reason) for e in found]
    return {"claims": _frame(verdicts, _CLAIMS), "claim_evidence": _frame(evidence, _EVIDENCE)}


def factor_table(comparison: Comparison, wording: Wording) -> pd.DataFrame:
    """A row for each factor of the reference, which comes first in a padded comparison."""
    reference, other, fates = comparison.reference, comparison.other, comparison.fates
    names = dict(enumerate(wording.factors))
    columns = {
        "factor": wording.factors,
        "fate": [fate.name for fate in fates],
        **score_measures(reference, other),
        **loading_measures(reference, other, comparison.thresholds.top_features),
        "similarity_mcse": comparison.similarity_mcse,
        "magnitude_mcse": comparison.ratio_mcse,
        "partner": ["" if fate.partner is None else names[fate.partner] for fate in fates],
        **{
            name: [getattr(fate, name) for fate in fates]
            for name in ("ambiguity", "ambiguous", "converged", "beyond_noise")
        },
        "alive": reference.alive,
    }
    return pd.DataFrame(columns)


def view_table(comparison: Comparison, wording: Wording) -> pd.DataFrame:
    ends = np.searchsorted(wording.feature_view, np.arange(len(wording.views) + 1))
    sides, n_top = (comparison.reference, comparison.other), comparison.thresholds.top_features
    return pd.concat(
        pd.DataFrame(
            {"factor": wording.factors, "view": view}
            | loading_measures(*sides, n_top, slice(ends[v], ends[v + 1]))
        )
        for v, view in enumerate(wording.views)
    )


def alignment_table(comparison: Comparison, wording: Wording) -> pd.DataFrame:
    n_factors = len(wording.factors)
    return pd.DataFrame(
        {
            "factor": np.repeat(wording.factors, n_factors),
            "other_factor": np.tile(wording.factors, n_factors),
            "loading_cosine": comparison.cosine.ravel(),
            "score_correlation": comparison.correlation.ravel(),
        }
    )


def new_factor_table(comparison: Comparison, wording: Wording) -> pd.DataFrame:
    """Factors that appear only in the other fit, by the name that they have there."""
    new = np.flatnonzero(comparison.new)
    likeness = abs(comparison.cosine[:, new]) * comparison.reference.alive[:, None]
    top = wording.features[strongest(comparison.other.loadings[:, new], 5)]
    return pd.DataFrame(
        {
            "factor": wording.factors[new],
            "closest_factor": np.where(likeness.any(0), wording.factors[likeness.argmax(0)], ""),
            "loading_cosine": likeness.max(0),
            "size": comparison.other.size[new],
            "converged": comparison.other.converged[new],
            "top_features": np.array([", ".join(names) for names in top.T], object),
        }
    )


def comparison_tables(trials: Sequence[Trial], wording: Wording) -> dict[str, pd.DataFrame]:
    builders = {
        "factor_sensitivity": factor_table,
        "view_sensitivity": view_table,
        "alignment": alignment_table,
        "new_factors": new_factor_table,
    }
    return {
        name: stacked("setting", {t.name: build(t.comparison, wording) for t in trials})
        for name, build in builders.items()
    }


def delta_table(
    claims: Sequence[Claim], summaries: Mapping[str, Summary], wording: Wording
) -> pd.DataFrame:
    """How the probability of each feature claim depends on delta, under each setting."""
    cells = [(claim.features[0], claim.factor) for claim in claims if claim.kind == "feature"]
    rows, factors = np.array(cells, np.intp).reshape(-1, 2).T

    def curves(summary: Summary) -> pd.DataFrame:
        deltas = sorted({*DELTAS, summary.loadings.delta})
        chances = [summary.loadings.beyond(delta)[rows, factors] for delta in deltas]
        return pd.DataFrame(
            {
                "factor": wording.factors[factors].repeat(len(deltas)),
                "view": wording.views[wording.feature_view[rows]].repeat(len(deltas)),
                "feature": wording.features[rows].repeat(len(deltas)),
                "delta": np.tile(deltas, len(rows)),
                "probability": np.column_stack(chances).ravel(),
            }
        )

    return stacked("setting", {name: curves(summary) for name, summary in summaries.items()})


def settings_table(settings: Sequence[Setting]) -> pd.DataFrame:
    """The reference comes first."""
    return pd.DataFrame(
        {
            "setting": setting.name,
            "prior": setting.prior.to_json(),
            "description": describe(setting.prior, settings[0].prior),
            "role": setting.role,
            "implausible": bool(setting.implausible),
            "note": setting.implausible,
        }
        for setting in settings
    )


def removed_table(settings: Sequence[Setting], wording: Wording) -> pd.DataFrame:
    pairs = [(setting.name, wording.pathways[g]) for setting in settings for g in setting.removed]
    return _frame(pairs, ["setting", "pathway"])


def thresholds_table(thresholds: Thresholds, delta: float) -> pd.DataFrame:
    values = asdict(thresholds) | {"delta": delta}
    return pd.DataFrame({"name": list(values), "value": np.array(list(values.values()), float)})


def stacked[T](column: str, tables: Mapping[T, pd.DataFrame]) -> pd.DataFrame:
    """One table, whose first column says which of `tables` a row came from."""
    joined = pd.concat(tables, names=[column])
    return joined.reset_index(column).reset_index(drop=True)


def _frame(rows: Sequence[tuple[object, ...]], columns: list[str]) -> pd.DataFrame:
    """With the right column types even when there are no rows."""
    return pd.DataFrame(rows, columns=columns).astype({c: _NUMBERS.get(c, object) for c in columns})
