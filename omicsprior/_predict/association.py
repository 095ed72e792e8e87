"""Tests of every factor against sample variables, under every prior setting."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._inputs.variables import Variable
from omicsprior._predict.contrasts import Contrast, squared_correlation

logger = logging.getLogger("omicsprior")

_SUBJECT = ["column", "level", "factor"]
_FINDING = ["effect", "lower", "upper", "r2", "r2_lower", "r2_upper", "r2_of_means"]
_TEST = ["p_value", "q_value", "compared", "n"]
_EVIDENCE = [
    "setting",
    "effect",
    "standard_error",
    "r2_of_means",
    "p_value",
    "converged",
    "outcome",
]


@dataclass(frozen=True, eq=False)
class SettingScores:
    """The factors of one prior setting, matched to the reference's."""

    mean: Floats
    """(samples, factors)"""
    converged: Bools
    ess: Floats
    plausible: bool


@dataclass(frozen=True, eq=False)
class ScoreDraws:
    """The reference's draws."""

    values: Floats
    """(draws, rows, factors)"""
    rows: Ints


def association_tables(
    variables: Iterable[Variable],
    donor: Ints | None,
    settings: Mapping[str, SettingScores],
    draws: ScoreDraws,
    factors: Sequence[str],
    alpha: float,
) -> dict[str, pd.DataFrame]:
    """The findings of the reference, which is the first setting, and their evidence."""
    from scipy.stats import false_discovery_control

    findings, evidences = [], []
    for variable in variables:
        x = variable.values
        if (contrast := Contrast.of(x, donor)) is None:
            logger.warning("Too few samples or donors differ in %r to test it.", variable.column)
            continue
        spread = _posterior_spread(x, donor, draws, len(factors))
        evidence = _evidence_by_setting(x, contrast, settings, spread["posterior_sd"], alpha)
        evidence["factor"] = np.tile(factors, len(settings))
        evidences.append(evidence.assign(column=variable.column, level=variable.level))
        findings.append(_reference_row(evidences[-1], contrast, spread))
    if not findings:
        raise ValueError("No column of `obs` varies over enough samples or donors to be tested.")
    found, evidence = (pd.concat(parts, ignore_index=True) for parts in (findings, evidences))
    found["q_value"] = false_discovery_control(found["p_value"])
    by_subject = evidence.groupby(_SUBJECT, sort=False)
    verdicts = [
        _verdict(row, by_subject.get_group(tuple(row[_SUBJECT])), alpha)
        for _, row in found.iterrows()
    ]
    return {
        "associations": found[[*_SUBJECT, *_FINDING, *_TEST]].join(
            pd.DataFrame(verdicts, columns=["verdict", "setting", "reason"])
        ),
        "association_evidence": evidence[[*_SUBJECT, *_EVIDENCE]],
    }


def _posterior_spread(
    x: Floats, donor: Ints | None, draws: ScoreDraws, n_factors: int
) -> dict[str, Floats]:
    """(factors,) how the effect and r^2 vary over draws; NaN if the drawn samples cannot tell."""
    x = x[draws.rows]
    contrast = Contrast.of(x, None if donor is None else donor[draws.rows])
    if contrast is None:
        unknown = np.full(n_factors, np.nan)
        return dict.fromkeys(("posterior_sd", "r2", "r2_lower", "r2_upper"), unknown)
    r2 = squared_correlation(x, draws.values)
    lower, upper = np.quantile(r2, [0.025, 0.975], axis=0)
    return {
        "posterior_sd": (contrast.weights @ draws.values).std(axis=0, ddof=1),
        "r2": r2.mean(axis=0),
        "r2_lower": lower,
        "r2_upper": upper,
    }


def _evidence_by_setting(
    x: Floats,
    contrast: Contrast,
    settings: Mapping[str, SettingScores],
    posterior_sd: Floats,
    alpha: float,
) -> pd.DataFrame:
    """A row for each setting and factor. The first setting is the reference.

    The reference's finding holds in a setting while the effect keeps its sign and p < alpha, and
    fails when it does not, in either case by more than twice the Monte Carlo error.
    """
    critical, tables = contrast.critical_value(alpha), []
    side = np.sign(contrast.estimate(next(iter(settings.values())).mean)[0])
    for name, scores in settings.items():
        effect, error = contrast.estimate(scores.mean)
        margin = side * effect - critical * error
        noise = 2 * np.nan_to_num(posterior_sd) / np.sqrt(np.fmax(scores.ess, 1))
        decided = scores.converged & (abs(margin) > noise)
        outcome = np.where(decided, np.where(margin > 0, "holds", "fails"), "unresolved")
        columns = {
            "setting": name,
            "effect": effect,
            "standard_error": error,
            "r2_of_means": squared_correlation(x, scores.mean),
            "p_value": contrast.p_value(effect, error),
            "converged": scores.converged,
            "outcome": outcome if scores.plausible else "no verdict",
            "margin": margin,
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)


def _reference_row(
    evidence: pd.DataFrame, contrast: Contrast, spread: Mapping[str, Floats]
) -> pd.DataFrame:
    """A row for each factor. The interval adds the posterior's variance to that among units."""
    table = evidence.drop_duplicates("factor").assign(**spread)
    total = np.hypot(table["standard_error"], table["posterior_sd"].fillna(0))
    half = contrast.critical_value(0.05) * total
    return table.assign(
        lower=table["effect"] - half,
        upper=table["effect"] + half,
        compared=contrast.compared,
        n=len(contrast.regressor),
    )


def _verdict(row: pd.Series, evidence: pd.DataFrame, alpha: float) -> tuple[str, str, str]:
    """Verdict, the setting that breaks it worst, and the reason, for one variable and factor."""
    others = evidence.iloc[1:]
    if not row["q_value"] < alpha:
        return "not found", "", f"q = {row['q_value']:.2g} is not below {alpha:g}."
    if not row["converged"]:
        return "unresolved", "", "The factor has not converged in the reference fit."
    if row["lower"] <= 0 <= row["upper"]:
        return "unresolved", "", "With the scores' own uncertainty, the effect may be zero."
    if len(failed := others[others["outcome"] == "fails"]):
        worst = failed.loc[failed["margin"].idxmin()]
        reason = (
            f"The effect goes from {row['effect']:.2f} to {worst['effect']:.2f} "
            f"(p = {worst['p_value']:.2g}) under `{worst['setting']}`."
        )
        return "sensitive", worst["setting"], reason
    if len(open_ended := others[others["outcome"] == "unresolved"]):
        first = open_ended.iloc[0]
        why = "is within Monte Carlo error of the threshold" if first["converged"] else ""
        reason = f"Under `{first['setting']}` the factor {why or 'has not converged'}."
        return "unresolved", first["setting"], reason
    if (others["outcome"] == "holds").any():
        return "robust", "", "Robust to the priors tried."
    return "untested", "", "Found under one prior; `op.tl.sensitivity` tries others."
