"""Every diagnostic in plain words, with what to do about it."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from omicsprior._summaries.checks.technical import technical_marks
from omicsprior._summaries.factors import NEGLIGIBLE

SCORE_VARIANCE_RANGE = (0.5, 2.0)
"""The prior says 1. Outside this range the scores are making up for the loadings' prior."""
UNCERTAIN = (0.25, 0.75)
LEFTOVER = 0.02
"""Share of a view's variance, beyond noise, at which a leftover pattern deserves a factor."""
COVARIANCE_ERROR = 0.1
"""Root mean square difference between fitted and observed correlations, beyond chance."""

type Tables = Mapping[str, pd.DataFrame]


class Finding(NamedTuple):
    check: str
    level: Literal["warning", "note"]
    message: str
    advice: str
    factor: str = ""
    view: str = ""


def findings_table(tables: Tables) -> pd.DataFrame:
    """Word whatever the tables of one setting show; warnings come first."""
    found = [finding for name, check in _CHECKS if name in tables for finding in check(tables)]
    found.sort(key=lambda finding: finding.level != "warning")
    table = pd.DataFrame(found, columns=Finding._fields)
    return table[["check", "level", "factor", "view", "message", "advice"]]


def _alive(tables: Tables, name: str) -> pd.DataFrame:
    """The rows about factors that found something."""
    factors, table = tables["diagnostics"], tables[name]
    alive = factors["alive"].to_numpy()
    return table if alive.all() else table[table["factor"].isin(factors["factor"][alive])]


def _rows(table: pd.DataFrame, column: str, *, where: bool) -> Iterator[Any]:
    return (row for row in table.itertuples() if getattr(row, column) == where)


def _convergence(tables: Tables) -> Iterator[Finding]:
    for row in _rows(tables["diagnostics"], "converged", where=False):
        yield Finding(
            "not converged",
            "warning" if row.alive else "note",
            f"The chains do not yet agree on {row.factor} (R-hat {row.rhat:.2f}, {row.ess:.0f} "
            f"effective draws, pathway probabilities up to {row.pathway_gap:.2f} apart).",
            "Make no claim from this factor. Raise `max_sweeps`, or fit fewer factors.",
            row.factor,
        )


def _unconfirmed_mode(tables: Tables) -> Iterator[Finding]:
    if not tables["diagnostics"]["mode_confirmed"].all():
        yield Finding(
            "unconfirmed mode",
            "warning",
            "These data allow many solutions. The chains are in the best that was found, but "
            "independent searches did not agree on it, so a better one may exist.",
            "Trust the factors that return under another `seed`. Fewer factors leave fewer "
            "solutions, and a larger `max_sweeps` searches for longer.",
        )


def _rival_modes(tables: Tables) -> Iterator[Finding]:
    for factor, modes in _alive(tables, "modes").groupby("factor", observed=True, sort=False):
        yield Finding(
            "rival modes",
            "warning",
            f"The chains found {len(modes)} different versions of {factor}. The one shown comes "
            f"from {modes['n_chains'].iloc[0]} of {modes['n_chains'].sum()} chains.",
            "Compare the versions with `op.get.modes`. If each is a real pattern, more factors "
            "would make room for all of them.",
            str(factor),
        )


def _dead_factors(tables: Tables) -> Iterator[Finding]:
    for row in _rows(tables["diagnostics"], "alive", where=False):
        yield Finding(
            "dead factor",
            "note",
            f"{row.factor} found nothing: it has no clear loading and no steady pattern that "
            "explains 1% of any view.",
            "Do not interpret it. A spare factor does no harm: unless the prior is too narrow to "
            "let it grow, it shows that the rank is enough.",
            row.factor,
        )


def _scale_conflict(tables: Tables) -> Iterator[Finding]:
    low, high = SCORE_VARIANCE_RANGE
    for row in tables["diagnostics"].itertuples():
        variance = row.raw_score_sd**2
        if not low <= variance <= high:
            expects, cure = ("smaller", "Raise") if variance > 1 else ("larger", "Lower")
            yield Finding(
                "prior scale conflict",
                "warning",
                f"The prior expects {expects} loadings than {row.factor} has: its scores made up "
                f"for that with a variance of {variance:.2g} instead of 1.",
                f"{cure} the prior's `scale`, or learn it with `learn_scale=True`.",
                row.factor,
            )


def _uncertain_pathways(tables: Tables) -> Iterator[Finding]:
    pathways = _alive(tables, "pathways")
    unsure = pathways[pathways["probability"].between(*UNCERTAIN)]
    by_factor: dict[str, list[str]] = {}
    for row in unsure.sort_values("probability", ascending=False).itertuples():
        by_factor.setdefault(row.factor, []).append(f"{row.pathway} ({row.probability:.2f})")
    for factor, own in by_factor.items():
        listed = ", ".join(own[:3])
        more = f" and {len(own) - 3} more" if len(own) > 3 else ""
        yield Finding(
            "uncertain pathways",
            "note",
            f"The data neither confirm nor rule out {listed}{more} on {factor}.",
            "Do not name the factor after these alone. `op.get.pathway_groups` shows whether a "
            "group of overlapping pathways is certain as a whole.",
            factor,
        )


def _competing_pathways(tables: Tables) -> Iterator[Finding]:
    pairs = _alive(tables, "competing_pathways").sort_values("correlation")
    for row in pairs.drop_duplicates("factor").itertuples():
        yield Finding(
            "competing pathways",
            "note",
            f"{row.pathway} ({row.probability:.2f}) and {row.rival} ({row.rival_probability:.2f}) "
            f"compete for the same genes on {row.factor}: when one is on, the other tends to be "
            f"off. They overlap by {row.overlap:.0%}.",
            "Report them together. `op.get.competing_pathways` lists all such pairs.",
            row.factor,
        )


def _prior_influence(tables: Tables) -> Iterator[Finding]:
    table = _alive(tables, "prior_influence")
    # Where a factor is absent or sparse, loadings held near zero by the prior are the answer.
    present = tables["variance_explained"]["lower"][table.index] >= NEGLIGIBLE
    dense = ~tables["scales"]["sparse"][table.index]
    for row in table[present & dense & (table["share_dominated"] > 0.5)].itertuples():
        yield Finding(
            "prior dominates loadings",
            "warning",
            f"For {row.share_dominated:.0%} of the loadings of {row.factor} in {row.view}, the "
            "prior weighs more than the data.",
            "Trust only loadings whose interval excludes zero, and check the sizes with "
            "`op.tl.sensitivity`. More samples, or a wider prior, would let the data speak.",
            row.factor,
            row.view,
        )
    for row in table[table["n_prior_driven"] > 0].itertuples():
        yield Finding(
            "relevant only through a pathway",
            "warning" if row.n_prior_driven > row.n_relevant / 4 else "note",
            f"{row.n_prior_driven} of the {row.n_relevant} relevant features of {row.factor} in "
            f"{row.view} would not be relevant without the wider prior that their pathway gives.",
            "Do not cite them as support for that pathway: the argument would be circular. "
            "`op.get.prior_driven` lists them; a lower `enrichment` weakens the effect.",
            row.factor,
            row.view,
        )


def _technical(tables: Tables) -> Iterator[Finding]:
    for factor, mark in technical_marks(tables["technical"]).items():
        yield Finding(
            "technical factor",
            "warning",
            f"{factor} {mark}. It may be technical, however robust it is to the prior.",
            "Plot its scores before naming it. If it is technical, normalise, declare the cause "
            "in `covariates`, or leave out the outlying samples.",
            factor,
        )


def _rank(tables: Tables) -> Iterator[Finding]:
    factors = tables["diagnostics"]
    if not factors["alive"].all():
        return
    for row in tables["residuals"].itertuples():
        if (excess := row.leftover_share - row.noise_share) >= LEFTOVER:
            yield Finding(
                "rank too low",
                "note",
                f"All {len(factors)} factors are in use, and a pattern that none of them captures "
                f"still explains {excess:.0%} of {row.view} beyond noise.",
                "Raise `n_factors`. With too few, one factor can blend several processes.",
                view=row.view,
            )


def _covariance(tables: Tables) -> Iterator[Finding]:
    pairs, sample_views = tables["covariance"], tables["sample_views"]
    within = pairs[pairs["view"].to_numpy() == pairs["other_view"].to_numpy()]
    for view, own in within.groupby("view", observed=True):
        error = np.sqrt(np.mean((own["observed"] - own["fitted"]) ** 2))
        chance = 1 / sample_views["observed_share"][sample_views["view"] == view].sum()
        if error**2 - chance > COVARIANCE_ERROR**2:
            yield Finding(
                "covariance misfit",
                "warning",
                f"The model reproduces the correlations among features of {view} poorly: they "
                f"are off by {error:.2f} on average.",
                "Try more factors, a wider prior, or another transform or likelihood for the view.",
                view=str(view),
            )


_CHECKS = (
    ("diagnostics", _convergence),
    ("diagnostics", _unconfirmed_mode),
    ("modes", _rival_modes),
    ("technical", _technical),
    ("diagnostics", _scale_conflict),
    ("prior_influence", _prior_influence),
    ("covariance", _covariance),
    ("residuals", _rank),
    ("diagnostics", _dead_factors),
    ("competing_pathways", _competing_pathways),
    ("pathways", _uncertain_pathways),
)
