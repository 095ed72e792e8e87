"""Take up a stored sensitivity analysis again."""

import json
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, TypedDict

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData

from omicsprior import _store
from omicsprior._arrays import Ints, Names
from omicsprior._inputs import Study, read_study
from omicsprior._inputs.limits import check_size
from omicsprior._model.prior import Prior
from omicsprior._model.problem import Annotation
from omicsprior._store import REFERENCE, Stored
from omicsprior._summaries import Summary
from omicsprior._summaries.checks.technical import technical_marks
from omicsprior._verdicts import Thresholds
from omicsprior._verdicts.case import Case
from omicsprior._verdicts.claims import Wording
from omicsprior._verdicts.settings import Setting
from omicsprior.tl._analysis import Analysis


class RefitOptions(TypedDict, total=False):
    """How to run further fits. The seed, method and chains are those of the stored analysis."""

    max_sweeps: int
    n_jobs: int | None
    executor: Any
    checkpoint: Any
    progress: bool


def read_analysis(data: AnnData | MuData, key: str) -> Stored:
    stored = _store.read(data, key)
    if stored.info["kind"] != "sensitivity":
        raise ValueError(f"uns[{key!r}] is not a sensitivity analysis. Run `op.tl.sensitivity`.")
    return stored


def reopen(
    data: AnnData | MuData,
    key: str,
    options: Mapping[str, Any],
    *,
    copy: bool,
    stale: Collection[str] = (),
) -> tuple[Analysis, Case]:
    """Read the data as they were read before, and refuse them if they have changed.

    The `stale` tables are not carried on.
    """
    if unknown := sorted(set(options) - RefitOptions.__optional_keys__):
        raise TypeError(
            f"{unknown} cannot be given here: further fits keep the data, likelihoods, rank and "
            f"seed of the stored analysis. The options are {sorted(RefitOptions.__annotations__)}."
        )
    stored = read_analysis(data, key)
    sampling = {name: stored.info[name] for name in ("seed", "method", "chains", "max_sweeps")}
    sampling |= {name: value for name, value in options.items() if value is not None}
    analysis = Analysis(data, key=key, options=sampling, copy=copy, study=read_again(data, stored))
    analysis.resume(
        replace(stored, entry={n: v for n, v in stored.entry.items() if n not in stale})
    )
    return analysis, read_case(stored, dict(analysis.summaries))


def read_again(data: AnnData | MuData, stored: Stored) -> Study:
    by_view = stored.table("features").groupby("view", observed=True)["feature"]
    features = {view: names.tolist() for view, names in by_view}
    try:
        study = read_study(data, features=features, **json.loads(stored.info["options"]))
    except ValueError as error:
        raise ValueError(f"The data differ from those of the stored analysis. {error}") from error
    problem = replace(study.problem, annotation=_annotation(stored))
    check_size(problem)
    return replace(study, problem=problem)


def read_case(stored: Stored, summaries: Mapping[str, Summary]) -> Case:
    wording, removed = _wording(stored), stored.table("removed_pathways")
    position = _positions(removed["pathway"], wording.pathways)
    settings = [
        Setting(
            row["setting"],
            Prior.from_json(row["prior"]),
            row["role"],
            tuple(position[removed["setting"].astype(str) == row["setting"]].tolist()),
            row["note"],
        )
        for row in stored.table("settings").to_dict("records")
    ]
    rules = dict(stored.table("thresholds").to_numpy().tolist())
    del rules["delta"]
    marks = technical_marks(stored.table("technical"))
    technical = {stored.factors.index(factor): mark for factor, mark in marks.items()}
    return Case(settings, summaries, wording, Thresholds(**rules), technical)


def _wording(stored: Stored) -> Wording:
    features = stored.table("features")
    feature_view, views = pd.factorize(features["view"].to_numpy(object))
    return Wording(
        factors=np.array(stored.factors, object),
        pathways=pd.unique(stored.table("pathways", REFERENCE)["pathway"].to_numpy(object)),
        views=views,
        features=features["feature"].to_numpy(object),
        feature_view=feature_view,
    )


def _annotation(stored: Stored) -> Annotation:
    entries, wording = stored.table("annotation"), _wording(stored)
    features = pd.MultiIndex.from_arrays([wording.views[wording.feature_view], wording.features])
    aliases = stored.table("pathway_aliases").groupby("pathway", observed=True)["alias"]
    return Annotation(
        names=wording.pathways,
        pathway=_positions(entries["pathway"], wording.pathways),
        feature=features.get_indexer(pd.MultiIndex.from_frame(entries[["view", "feature"]])),
        gene=entries["gene"].to_numpy(np.intp),
        confidence=entries["confidence"].to_numpy(float),
        sign=entries["sign"].to_numpy(np.intp),
        merged={name: tuple(found) for name, found in aliases},
    )


def _positions(column: pd.Series, names: Names) -> Ints:
    return pd.Index(names).get_indexer(column.to_numpy(object))
