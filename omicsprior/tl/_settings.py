"""Plan named settings, and fit them against the reference one at a time."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from omicsprior._model.prior import Prior
from omicsprior._posterior.fit import Fit
from omicsprior._store import REFERENCE
from omicsprior._store.format import SAME_AS_REFERENCE
from omicsprior._verdicts import Thresholds
from omicsprior._verdicts.align import align_fit
from omicsprior._verdicts.case import Case
from omicsprior._verdicts.claims import Wording
from omicsprior._verdicts.plausibility import implausibility
from omicsprior._verdicts.settings import (
    MAX_SETTINGS,
    Setting,
    removed_pathways,
    same_prior,
)
from omicsprior.tl._analysis import Analysis

logger = logging.getLogger("omicsprior")


def check_names(priors: Mapping[str, Prior], taken: Sequence[str]) -> None:
    if not isinstance(priors, Mapping):
        raise TypeError(
            f"`priors` must be a mapping from name to `op.Prior`, not {type(priors).__name__}."
        )
    if len(priors) + len(taken) > MAX_SETTINGS + 1:
        raise ValueError(f"An analysis can have at most {MAX_SETTINGS} settings.")
    for name in priors:
        if not isinstance(name, str) or not name.strip() or not name.isprintable():
            raise ValueError(f"The name of a setting must be printable text, not {name!r}.")
        if name in taken:
            raise ValueError(f"The name {name!r} belongs to another setting. Choose a new one.")


def plan(
    analysis: Analysis, reference: Prior, priors: Mapping[str, Prior], role: str
) -> list[Setting]:
    """Check the settings against the data, and mark those whose change changes nothing.

    The reference prior itself under another name is a deliberate replicate, and is fitted.
    """
    resolved, settings = analysis.resolve({REFERENCE: reference, **priors}), []
    for name, prior in priors.items():
        idle = prior != reference and same_prior(resolved[name], resolved[REFERENCE])
        removed = removed_pathways(resolved[name])
        settings.append(Setting(name, prior, SAME_AS_REFERENCE if idle else role, removed))
    return settings


def aligned_fits(analysis: Analysis, settings: Sequence[Setting]) -> Iterator[tuple[str, Fit]]:
    """Fits in the reference's factor order. The reference must be kept before the next is asked."""
    wanted = {s.name: s.prior for s in settings if s.role != SAME_AS_REFERENCE}
    for name, fit in analysis.sample(wanted) if wanted else ():
        if name != REFERENCE:
            analysis.priors[name] = align_fit(
                fit,
                analysis.priors[name],
                analysis.summaries[REFERENCE].loadings.mean,
                analysis.priors[REFERENCE],
            )
        yield name, fit


def fit_settings(
    analysis: Analysis, settings: Sequence[Setting], thresholds: Thresholds
) -> list[Setting]:
    """Keep each fit's summary and drop its draws. Returns the settings with their flags."""
    flags = {}
    for name, fit in aligned_fits(analysis, settings):
        factors = analysis.keep(name, fit).factors
        flags[name] = implausibility(analysis.problem, analysis.priors[name], factors, thresholds)
        if flags[name]:
            logger.warning("The scale of %r is implausible for these data. %s", name, flags[name])
    return [replace(setting, implausible=flags.get(setting.name, "")) for setting in settings]


def verdict_tables(
    analysis: Analysis, settings: Sequence[Setting], thresholds: Thresholds
) -> dict[str, pd.DataFrame]:
    wording = Wording.of(analysis.problem)
    case = Case(settings, analysis.summaries, wording, thresholds, analysis.technical)
    tables = case.tables(analysis.problem)
    counts = Counter(tables["claims"]["verdict"])
    logger.info("Claims: %s.", ", ".join(f"{n} {verdict}" for verdict, n in counts.items()))
    merged = analysis.problem.annotation.merged
    aliases = [(name, alias) for name in merged for alias in merged[name]]
    return tables | {"pathway_aliases": pd.DataFrame(aliases, columns=["pathway", "alias"])}
