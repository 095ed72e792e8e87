"""The report's tables, as text to show and values to sort by."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from omicsprior._report.words import probability
from omicsprior._store import REFERENCE
from omicsprior.pl._results import Results

MAX_ROWS = 5_000
_LISTED_PROBABILITY = 0.05
_N_LOADINGS = 25

type Layout = dict[str, tuple[str, str]]
"""For each column, its heading and either a number format or "text", "long" or "badge"."""


@dataclass(frozen=True)
class Table:
    columns: list[tuple[str, str]]
    """Heading, and "number", "text", "long" or "badge"."""
    rows: list[tuple[tuple[str, str], ...]]
    """Each cell's text and, for a number, its exact value."""
    left_out: int


def tabulate(frame: pd.DataFrame, layout: Layout) -> Table:
    columns = [(heading, "number" if "." in style else style) for heading, style in layout.values()]
    cells = [
        [_cell(value, style) for value in frame[name].iloc[:MAX_ROWS].tolist()]
        for name, (_, style) in layout.items()
    ]
    return Table(columns, list(zip(*cells, strict=True)), max(0, len(frame) - MAX_ROWS))


def _cell(value: Any, style: str) -> tuple[str, str]:
    if pd.isna(value):
        return "", ""
    if "." in style:
        return format(value, style), f"{value:.7g}"
    return ("yes" if value else "no") if isinstance(value, bool) else str(value), ""


def claims_table(claims: pd.DataFrame) -> Table:
    layout = {
        "factor": ("Factor", "text"),
        "kind": ("Kind", "text"),
        "view": ("View", "text"),
        "statement": ("Claim", "long"),
        "verdict": ("Verdict", "badge"),
        "reason": ("Why", "long"),
    }
    # If there are too many, the claims about single features are the ones to leave out.
    minor = claims["kind"].isin(["feature", "sign", "magnitude"]) & (claims["view"] != "")
    return tabulate(claims.iloc[np.argsort(minor.to_numpy(), kind="stable")], layout)


def pathways_table(results: Results, factor: str, claims: pd.DataFrame) -> Table:
    table = results.rows("pathways", REFERENCE, factor=factor)
    table = table[table["probability"] >= _LISTED_PROBABILITY].astype({"pathway": str})
    genes = results.rows("leading_genes", REFERENCE, factor=factor).astype({"pathway": str})
    labels = pd.Series("", genes.index)
    for view, own in genes.groupby("view", observed=True):
        labels[own.index] = results.labels(view, own["feature"])
    leading = labels.groupby(genes["pathway"]).agg(lambda own: ", ".join(own.unique()))
    groups = results.rows("pathway_groups", REFERENCE, factor=factor).query("size > 1")
    together = groups.astype({"pathway": str}).set_index("pathway")
    # A group's verdict is not its lead's, which may be improbable alone.
    verdicts = claims[claims["kind"] == "pathway"].set_index("subject")["verdict"]
    table = table.assign(
        genes=table["pathway"].map(leading),
        verdict=table["pathway"].map(verdicts[~verdicts.index.duplicated()]),
        group=table["pathway"].map(
            {
                name: f"{'leads' if name == row['lead'] else 'in'} #{row['group']}, "
                + probability(row["probability"])
                for name, row in together.iterrows()
            }
        ),
    )
    layout = {
        "pathway": ("Pathway", "long"),
        "probability": ("Probability", ".2f"),
        "bayes_factor": ("Bayes factor", ".3g"),
        **({"group": ("Credible group", "text")} if len(groups) else {}),
        "direction": ("Direction", "text"),
        **({"view": ("View", "text")} if len(results.views) > 1 else {}),
        **({"verdict": ("Verdict", "badge")} if len(claims) else {}),
        "genes": ("Leading genes", "long"),
    }
    return tabulate(table.sort_values(["probability", "bayes_factor"], ascending=False), layout)


def loadings_table(results: Results, factor: str, views: list[str]) -> Table:
    tops = [results.top_loadings(factor, view, _N_LOADINGS, REFERENCE) for view in views]
    table = pd.concat(
        top.assign(label=results.labels(view, top["feature"]))
        for view, top in zip(views, tops, strict=True)
    )
    renamed = (table["label"] != table["feature"].astype(str)).any()
    layout = {
        "view": ("View", "text"),
        "label": ("Feature", "long"),
        **({"feature": ("Name in the data", "long")} if renamed else {}),
        "mean": ("Loading", ".2f"),
        "lower": ("2.5%", ".2f"),
        "upper": ("97.5%", ".2f"),
        "p_relevant": (f"P(beyond {results.stored.info['delta']:g})", ".2f"),
    }
    return tabulate(table, layout)


def fates_table(results: Results, factor: str) -> Table:
    table = results.rows("factor_sensitivity", factor=factor)
    layout = {
        "label": ("Setting", "long"),
        "fate": ("Fate", "text"),
        "score_correlation": ("Score correlation", ".2f"),
        "loading_cosine": ("Loading cosine", ".2f"),
        "magnitude_ratio": ("Size ratio", ".2f"),
        "converged": ("Converged", "text"),
    }
    return tabulate(table.assign(label=list(map(results.setting_label, table["setting"]))), layout)


def convergence_table(results: Results) -> Table:
    layout = {
        "setting": ("Setting", "long"),
        "factor": ("Factor", "text"),
        "converged": ("Converged", "text"),
        "rhat": ("R-hat", ".3f"),
        "ess": ("ESS", ".0f"),
        "pathway_gap": ("Pathway gap", ".2f"),
        "sweeps": ("Sweeps", ",.0f"),
    }
    return tabulate(results.table("diagnostics"), layout)


def settings_table(results: Results) -> Table:
    layout = {
        "setting": ("Setting", "long"),
        "description": ("Change from the reference", "long"),
        "role": ("Role", "text"),
        "note": ("Note", "long"),
    }
    return tabulate(results.table("settings"), layout)


def new_factors_table(results: Results) -> Table:
    layout = {
        "setting": ("Setting", "long"),
        "top_features": ("Top features", "long"),
        "closest_factor": ("Closest factor", "text"),
        "loading_cosine": ("Loading cosine", ".2f"),
        "converged": ("Converged", "text"),
    }
    return tabulate(results.table("new_factors"), layout)


def tipping_table(results: Results, factor: str) -> Table:
    layout = {
        "subject": ("Pathway", "long"),
        "parameter": ("Parameter", "text"),
        "reference": ("Reference", ".3g"),
        "lower": ("Holds from", ".3g"),
        "lower_end": ("Below that", "text"),
        "upper": ("Holds to", ".3g"),
        "upper_end": ("Above that", "text"),
    }
    table = results.rows("tipping_ranges", factor=factor)
    ends = {"tips": "fails", "open": "not tried", "unresolved": "unresolved"}
    worded = {name: table[name].astype(str).map(ends) for name in ("lower_end", "upper_end")}
    return tabulate(table.assign(**worded), layout)


def associations_table(results: Results, factor: str) -> Table:
    layout = {
        "column": ("Column of obs", "long"),
        "level": ("Level", "text"),
        "effect": ("Effect", ".2f"),
        "lower": ("Lower", ".2f"),
        "upper": ("Upper", ".2f"),
        "r2": ("R²", ".2f"),
        "q_value": ("q", ".2g"),
        "verdict": ("Verdict", "badge"),
    }
    return tabulate(results.rows("associations", factor=factor).sort_values("q_value"), layout)
