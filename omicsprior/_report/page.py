"""Putting the report together."""

import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from anndata import AnnData
from mudata import MuData

from omicsprior._files import whole_file
from omicsprior._inputs.containers import obs_column
from omicsprior._inputs.options import as_names
from omicsprior._report import sections, tables, words
from omicsprior._report.claims import readable_claims, tested_settings
from omicsprior._report.headline import stories
from omicsprior._report.paragraph import paragraph
from omicsprior._store import DEFAULT_KEY, REFERENCE
from omicsprior.get._reading import present_samples
from omicsprior.pl._results import Results
from omicsprior.pl._scores import grouped

HTML_SUFFIXES = (".html", ".htm")


def report(
    data: AnnData | MuData,
    path: str | PathLike[str],
    *,
    by: str | Sequence[str] | None = None,
    title: str = "Factor analysis",
    key: str = DEFAULT_KEY,
) -> Path:
    """Write one HTML file that opens offline: claims, factors, diagnostics and a methods paragraph.

    Parameters
    ----------
    data
        An object that holds a result of `op.tl.sensitivity` or `op.tl.fit`.
    path
        The file to write, ending in `.html`. It is replaced only once the new report is whole.
    by
        Columns of `obs` to plot each factor's scores by.
    title
        The heading.
    key
        The name of the result in `uns`.

    Returns
    -------
    The path.
    """
    if Path(path).suffix.lower() not in HTML_SUFFIXES:
        raise ValueError(f"The report's name must end in .html, unlike {str(path)!r}.")
    results, columns = Results(data, key), as_names("by", by)
    check_columns(data, columns)
    with whole_file(path) as partial:
        partial.write_text(_render(title=title, **_content(results, columns)), encoding="utf-8")
    return Path(path)


def check_columns(data: AnnData | MuData, by: Sequence[str]) -> None:
    """Refuse what the plots of scores would refuse."""
    samples = present_samples(data).unique().to_numpy(object)
    for column in by:
        grouped(obs_column(data, column, samples))


def _content(results: Results, by: list[str]) -> dict[str, Any]:
    stored, claims = results.stored, readable_claims(results)
    told = stories(results, claims)
    n_present = pd.Index(stored.samples).isin(present_samples(results.data)).sum()
    return {
        "n_samples": len(stored.samples),
        "n_present": n_present,
        "views": results.views,
        "n_pathways": results.table("pathways", REFERENCE)["pathway"].nunique(),
        "is_analysis": "claims" in stored,
        "tested": tested_settings(results),
        "implausible": sorted(results.implausible),
        "verdicts": claims["verdict"].value_counts().to_dict(),
        "stories": told,
        "overview": sections.overview(results),
        "factors": [(story, sections.factor(story, by)) for story in told],
        "claims": tables.claims_table(claims),
        "findings": _findings(results),
        "stalled": _stalled(results),
        "diagnostics": sections.diagnostics(results),
        "methods": paragraph(results),
        "notes": results.table("notes")["note"].tolist(),
        "versions": results.table("versions").to_numpy().tolist(),
    }


def _findings(results: Results) -> list[dict[str, Any]]:
    """The reference's, with those that share their advice together."""
    table = results.table("findings", REFERENCE)
    alike = table.groupby(["level", "check", "advice"], observed=True, sort=False)["message"]
    return [
        {"level": level, "check": check, "advice": advice, "messages": messages.tolist()}
        for (level, check, advice), messages in alike
    ]


def _stalled(results: Results) -> dict[str, list[str]]:
    """For each other setting, the factors that converged in the reference and not there."""
    settled = results.table("diagnostics", REFERENCE).query("alive and converged")["factor"]
    stalled = {
        setting: [name for name in settled if not results.converged(name, setting)]
        for setting in tested_settings(results)
    }
    return {setting: names for setting, names in stalled.items() if names}


def _render(**content: Any) -> str:
    import jinja2
    from markupsafe import Markup, escape

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("omicsprior._report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "counted": words.counted,
        "listed": words.listed,
        "code": lambda text: Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text)))),
    }
    return environment.get_template("report.html").render(**content)
