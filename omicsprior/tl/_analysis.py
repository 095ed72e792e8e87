"""The path that every fitting call shares: read the study, sample, summarise, write."""

import logging
from collections import defaultdict
from collections.abc import Generator, Iterator, Mapping
from dataclasses import fields
from importlib.metadata import version
from numbers import Real
from os import PathLike
from typing import Any, Literal, TypedDict

import orjson
import pandas as pd
from anndata import AnnData
from mudata import MuData

from omicsprior import _store
from omicsprior._arrays import Floats
from omicsprior._engine import cmdstan
from omicsprior._engine.options import Sampling
from omicsprior._engine.rotation import oriented
from omicsprior._engine.sampling import sample
from omicsprior._inputs import InputOptions, Study, read_study
from omicsprior._model.prior import Prior
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.resolve import resolve
from omicsprior._posterior.fit import Fit
from omicsprior._store import REFERENCE, Stored
from omicsprior._store.draws_file import DrawsWriter, holds_draws
from omicsprior._store.format import Arrays, Scalar, Tables, with_setting
from omicsprior._store.summary_tables import summary_tables
from omicsprior._store.thinned import MAX_DRAWS_MB, draw_matrices
from omicsprior._summaries import Summary, summarise
from omicsprior._summaries.checks.findings import findings_table
from omicsprior._summaries.checks.technical import technical_marks
from omicsprior._summaries.labels import Labels
from omicsprior._summaries.tables import problem_tables, reference_tables, setting_tables

logger = logging.getLogger("omicsprior")

_SOFTWARE = ("omicsprior", "cmdstanpy", "numpy", "scipy", "pandas", "anndata", "mudata")
_SAMPLING = tuple(part.name for part in fields(Sampling))
_DECIDES_THE_ANSWER = ("seed", "method", "chains", "max_sweeps")

type Kind = Literal["fit", "sensitivity"]


class RunOptions(TypedDict, total=False):
    """How to sample, and where draws go. `None` means the default."""

    seed: int
    method: Literal["gibbs", "nuts"]
    chains: int
    max_sweeps: int
    n_jobs: int | None
    executor: Any
    checkpoint: str | PathLike[str] | None
    progress: bool
    draws_file: str | PathLike[str] | None
    max_draws_mb: float


class FitOptions(InputOptions, RunOptions, total=False):
    """The keywords that `fit` and `sensitivity` share."""


class Analysis:
    """Gathers the tables of one fit after another. Only `write` changes the user's object."""

    def __init__(
        self,
        data: AnnData | MuData,
        pathways: Any = None,
        *,
        key: str,
        options: Mapping[str, Any],
        n_factors: int | float | None = None,
        delta: float = 0.1,
        copy: bool = False,
        study: Study | None = None,
    ) -> None:
        """Check all that can be checked before sampling. A ready `study` is used as it is."""
        _store.check_writable(data, key, copy=copy)
        given = {name: value for name, value in options.items() if value is not None}
        self.data, self.key, self.delta = data, key, _positive("delta", delta)
        self.sampling = Sampling(**{name: given.pop(name) for name in _SAMPLING if name in given})
        self._max_draws_mb = _positive("max_draws_mb", given.pop("max_draws_mb", MAX_DRAWS_MB))
        draws_file = given.pop("draws_file", None)
        self.study = study or read_study(data, pathways, **{"n_factors": n_factors, **given})
        self.problem = self.study.problem
        self.priors: dict[str, PriorArrays] = {}
        self.summaries: dict[str, Summary] = {}
        self._stated: dict[str, Prior] = {}
        self._labels = Labels.of(self.problem)
        self._by_setting: dict[str, list[pd.DataFrame]] = defaultdict(list)
        self._tables: dict[str, pd.DataFrame] = {}
        self._arrays: dict[str, Any] = {}
        self._info: dict[str, Scalar] = {}
        self._draws = DrawsWriter(draws_file) if draws_file else None
        self._resumed = False

    @property
    def technical(self) -> dict[int, str]:
        """For each factor that may be technical, what it follows."""
        names = _store.factor_names(self.problem.n_factors)
        marks = technical_marks(self._tables["technical"])
        return {names.index(factor): mark for factor, mark in marks.items()}

    def resume(self, stored: Stored) -> None:
        """Carry on from finished fits."""
        if stored.info["fingerprint"] != self.study.fingerprint:
            raise ValueError(
                "The data, features or likelihoods differ from those of the stored analysis, so "
                "new fits could not be compared with it. Run a new analysis."
            )
        if len(stored.factors) != self.problem.n_factors:
            raise ValueError(f"The stored analysis has {len(stored.factors)} factors.")
        self._info, self._arrays = dict(stored.info), dict(stored.arrays)
        self._tables = {name: stored.entry[name] for name in stored.table_names}
        self.summaries = {name: stored.summary(name) for name in stored.settings}
        self.delta, self._resumed = stored.info["delta"], True
        # The object may have travelled without its file of draws: then nothing is written there.
        path = stored.info["draws_file"]
        if holds_draws(path, REFERENCE, self.summaries[REFERENCE].score_mean):
            self._draws = DrawsWriter(path, append=True)

    def sample(self, priors: Mapping[str, Prior]) -> Iterator[tuple[str, Fit]]:
        """Every prior is checked against the problem before the first is sampled."""
        resolved = self.resolve(priors)
        return self._oriented(sample(self.problem, resolved, self.sampling))

    def _oriented(self, fits: Generator[tuple[str, Fit]]) -> Iterator[tuple[str, Fit]]:
        try:
            for name, fit in fits:
                given = self.problem, self.priors[name], fit, self._reference_loadings()
                yield name, oriented(*given)
        except BaseException as error:
            if self._draws is not None:
                self._draws.discard(error)
            raise
        finally:
            # A notebook keeps the traceback, and with it the chains, alive.
            fits.close()

    def _reference_loadings(self) -> Floats | None:
        return self.summaries[REFERENCE].loadings.mean if self.summaries else None

    def resolve(self, priors: Mapping[str, Prior]) -> dict[str, PriorArrays]:
        for name, prior in priors.items():
            if not isinstance(prior, Prior):
                raise TypeError(
                    f"The prior {name!r} must be an `op.Prior`, not {type(prior).__name__}."
                )
        resolved = {name: resolve(prior, self.problem) for name, prior in priors.items()}
        self._stated |= priors
        self.priors |= resolved
        return resolved

    def keep(self, name: str, fit: Fit) -> Summary:
        """Summarise a fit: the reference first, then others that are aligned to it."""
        problem, prior, labels = self.problem, self.priors[name], self._labels
        reference = self.summaries.get(REFERENCE)
        summary = summarise(problem, prior, fit, delta=self.delta, reference=reference)
        tables = summary_tables(summary, labels)
        tables |= setting_tables(problem, prior, fit, summary, labels)
        tables["diagnostics"] = tables["diagnostics"].assign(sweeps=fit.sweeps)
        tables["settings"] = pd.DataFrame({"prior": [self._stated[name].to_json()]})
        once = self._keep_reference(fit, summary) if name == REFERENCE else {}
        tables["findings"] = findings_table(tables | once)
        if name == REFERENCE:
            _warn(tables["findings"])
        for table, rows in tables.items():
            self._by_setting[table].append(with_setting(rows, name))
        if self._draws is not None:
            self._draws.add(name, fit)
        self.summaries[name] = summary
        return summary

    def write(
        self,
        *,
        kind: Kind,
        tables: Tables | None = None,
        arrays: Arrays | None = None,
        copy: bool = False,
    ) -> AnnData | MuData | None:
        """Store everything; `tables` add to or replace those gathered. Returns only a copy."""
        gathered = {
            name: _store.stack([self._tables[name], *parts] if name in self._tables else parts)
            for name, parts in self._by_setting.items()
            if name not in (tables or {})
        }
        entry = _store.pack(
            self._info | {"kind": kind},
            {**self._tables, **gathered, **(tables or {})},
            {**self._arrays, **(arrays or {})},
        )
        if self._draws is not None:
            self._draws.finish()
        target = _store.writable(self.data, copy=copy)
        if self._resumed:
            # The reference has not changed, and a modality may have been fitted alone since.
            target.uns[self.key] = entry
        else:
            _store.write(target, self.key, entry, self.problem, self.summaries[REFERENCE])
        return target if copy else None

    def _keep_reference(self, fit: Fit, summary: Summary) -> dict[str, pd.DataFrame]:
        study, problem, labels = self.study, self.problem, self._labels
        self._info = {
            **{name: getattr(self.sampling, name) for name in _DECIDES_THE_ANSWER},
            "n_factors": problem.n_factors,
            "delta": self.delta,
            "draws_file": str(self._draws.path) if self._draws else "",
            "fingerprint": study.fingerprint,
            "options": orjson.dumps(study.options).decode(),
        }
        report = study.annotation_report
        versions = [(name, version(name)) for name in _SOFTWARE]
        versions += [("cmdstan", cmdstan.version())]
        versions += [("annotation", source) for source in (report.sources if report else ())]
        self._arrays = draw_matrices(fit, self._max_draws_mb)
        self._tables = {
            **study.recipe.to_tables(),
            **(report.to_tables() if report else {}),
            **problem_tables(problem, labels, report.genes if report else ()),
            **reference_tables(
                problem,
                self.priors[REFERENCE],
                fit,
                summary,
                labels,
                depth=study.depth,
                group=study.group,
            ),
            "versions": pd.DataFrame(versions, columns=["name", "version"]),
            "notes": pd.DataFrame({"note": study.notes}, dtype=object),
        }
        return self._tables


def check_nothing_is_lost(
    data: AnnData | MuData, key: str, kind: Kind, *, overwrite: bool, copy: bool
) -> None:
    """A new result replaces the object's last one, but not a fuller one or a modality's own."""
    _store.check_writable(data, key, copy=copy)
    if overwrite or copy:
        return
    cure = "Choose another `key_added`, or pass `overwrite=True`."
    if kind == "fit" and data.uns.get(key, {}).get("kind") == "sensitivity":
        raise ValueError(
            f"uns[{key!r}] holds a sensitivity analysis, which a single fit would erase. {cure}"
        )
    _store.check_views_hold_no_result(data, key, cure)


def _positive(option: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"`{option}` must be a number, not {value!r}.")
    if not 0 < float(value) < float("inf"):
        raise ValueError(f"`{option}` must be positive and finite, not {value!r}.")
    return float(value)


def _warn(findings: pd.DataFrame) -> None:
    """One line for all warnings, so that nobody reads a fit without knowing of them."""
    warned = findings[findings["level"] == "warning"]
    subjects = warned["factor"].where(warned["factor"] != "", warned["view"])
    listed = [
        f"{check} ({', '.join(names.unique())})" if names.ne("").any() else check
        for check, names in subjects.groupby(warned["check"], sort=False)
    ]
    if listed:
        logger.warning("Take care: %s. `op.get.findings` says what to do.", "; ".join(listed))
