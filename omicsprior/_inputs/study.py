"""A whole study: views matched by sample name, known effects and pathways."""

import hashlib
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Unpack

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from omicsprior._annotation import AnnotationOptions, AnnotationReport, annotate
from omicsprior._arrays import Floats, Ints, Names
from omicsprior._inputs.containers import chosen_views, complete_obs_column, modalities, obs_column
from omicsprior._inputs.design import (
    check_effects_are_distinct,
    design_matrix,
    effect_names,
    learn_effects,
)
from omicsprior._inputs.limits import check_size, number_of_factors
from omicsprior._inputs.matrix import cells, missing, zero_filled
from omicsprior._inputs.options import (
    InputOptions,
    ViewOptions,
    as_names,
    check_keywords,
    options_of_view,
)
from omicsprior._inputs.recipe import Recipe
from omicsprior._inputs.views import PreparedView, prepare_view
from omicsprior._messages import a_few
from omicsprior._model.problem import Annotation, Problem, View

logger = logging.getLogger("omicsprior")


@dataclass(frozen=True, eq=False)
class Study:
    problem: Problem
    recipe: Recipe
    notes: tuple[str, ...]
    """What was decided or left out on the user's behalf."""
    group: pd.Categorical | None
    annotation_report: AnnotationReport
    options: dict[str, Any]
    """Every choice, fit for JSON. With the fitted `features`, they read this study again."""

    @cached_property
    def fingerprint(self) -> str:
        """Of the data, likelihoods, covariates and donors; not of the pathways or the rank."""
        problem = self.problem
        digest = hashlib.sha256(repr(problem.samples.tolist()).encode())
        arrays = [problem.design, np.zeros(0) if problem.donor is None else problem.donor]
        for view in problem.views:
            digest.update(repr((view.name, view.likelihood, view.features.tolist())).encode())
            # Equal data can hold NaN with different bits.
            arrays += [view.rows, view.spread, view.log_size, cells(zero_filled(view.values))]
            arrays.append(np.flatnonzero(np.isnan(cells(view.values))))
            if isinstance(view.values, sparse.csr_array):
                arrays += [view.values.indices, view.values.indptr]
        for array in arrays:
            digest.update(np.ascontiguousarray(array, np.float64))
        return digest.hexdigest()

    @cached_property
    def depth(self) -> Floats:
        """(samples, views) log size factor for counts, else the mean value; NaN where absent."""
        depth = np.full((self.problem.n_samples, len(self.problem.views)), np.nan)
        for position, view in enumerate(self.problem.views):
            observed = len(view.features) - missing(view.values).sum(axis=1)
            mean = zero_filled(view.values).sum(axis=1) / observed
            depth[view.rows, position] = view.log_size if view.likelihood == "counts" else mean
        return depth


def read_study(
    data: AnnData | MuData, pathways: Any = None, **options: Unpack[InputOptions]
) -> Study:
    """Check and prepare the data. `data` is never changed, and the result shares nothing with it.

    Samples are sorted by name, so that their order in `data` cannot change an answer.
    """
    check_keywords(options)
    parts = chosen_views(data, options.get("views"))
    by_view = {name: options_of_view(options, name, modalities(data)) for name in parts}
    prepared = [prepare_view(data, name, by_view[name]) for name in parts]
    _check_size_factors_are_used(by_view, prepared)
    samples = sorted_union([view.samples for view in prepared])
    views = tuple(view.among(samples) for view in prepared)
    _check_views_overlap(views, samples)

    effects = learn_effects(data, as_names("covariates", options.get("covariates")), samples)
    design, names = design_matrix(data, effects, samples), effect_names(effects)
    check_effects_are_distinct(design, names)
    labels = _sample_labels(data, samples, options.get("donor"), options.get("group"))
    n_features = sum(len(view.features) for view in views)
    n_factors = number_of_factors(options.get("n_factors"), len(samples), n_features, len(names))
    donor = _donor_codes(labels["donor"]) if options.get("donor") is not None else None
    problem = Problem(samples, views, Annotation(), n_factors, design, names, donor)
    check_size(problem)

    annotation, report = _annotation(data, views, pathways, options)
    problem = replace(problem, annotation=annotation)
    check_size(problem)

    notes = [note for view in prepared for note in view.notes]
    notes += [*_left_out(prepared, parts, samples), *report.notes]
    for note in notes:
        logger.warning(note)
    return Study(
        problem=problem,
        recipe=Recipe(tuple(view.recipe for view in prepared), effects, labels),
        notes=tuple(notes),
        group=pd.Categorical(labels["group"]) if options.get("group") is not None else None,
        annotation_report=report,
        options=_settled(options, by_view, prepared, n_factors),
    )


def sorted_union(names: Sequence[Any]) -> Names:
    return np.array(sorted(set().union(*names)), object)


def _settled(
    options: Mapping[str, Any],
    by_view: Mapping[str, ViewOptions],
    prepared: Sequence[PreparedView],
    n_factors: int,
) -> dict[str, Any]:
    return {
        "n_factors": n_factors,
        "views": list(by_view),
        **{
            name: {view.recipe.name: getattr(view.recipe, name) for view in prepared}
            for name in ("layer", "likelihood", "transform", "size_factors")
        },
        "standardize": {name: bool(view.standardize) for name, view in by_view.items()},
        "covariates": as_names("covariates", options.get("covariates")),
        "donor": options.get("donor"),
        "group": options.get("group"),
    }


def _annotation(
    data: AnnData | MuData, views: Sequence[View], pathways: Any, options: Mapping[str, Any]
) -> tuple[Annotation, AnnotationReport]:
    parts = modalities(data)
    var = {view.name: pd.DataFrame(parts[view.name].var).loc[view.features] for view in views}
    keywords = {name: options[name] for name in AnnotationOptions.__optional_keys__ & {*options}}
    unused = [name for name in parts if name not in var]
    return annotate(views, var, pathways, unused_views=unused, **keywords)


def _check_size_factors_are_used(
    by_view: Mapping[str, ViewOptions], prepared: Sequence[PreparedView]
) -> None:
    used = {"total", "none", *(view.recipe.size_factors for view in prepared)}
    if idle := sorted({options.size_factors for options in by_view.values()} - used):
        raise ValueError(
            f"size_factors={idle[0]!r} would do nothing: only count views and "
            "transform='lognorm' use size factors."
        )


def _check_views_overlap(views: Sequence[View], samples: Names) -> None:
    """Every view must be tied to the others by shared samples, if only through a third view."""
    present = np.zeros((len(views), len(samples)), bool)
    for position, view in enumerate(views):
        present[position, view.rows] = True
    n_islands, island = connected_components(present @ present.T)
    if n_islands > 1:
        first, second = views[0], views[int(np.argmax(island != island[0]))]
        raise ValueError(
            f"Views {first.name!r} and {second.name!r} have no shared samples. Samples are matched "
            f"by name: {first.name!r} has {a_few(samples[first.rows])} and {second.name!r} has "
            f"{a_few(samples[second.rows])}. Make `obs_names` agree, or fit the views apart."
        )


def _sample_labels(
    data: AnnData | MuData, samples: Names, donor: str | None, group: str | None
) -> pd.DataFrame:
    labels = pd.DataFrame({"sample": samples, "donor": "", "group": ""})
    if donor is not None:
        labels["donor"] = complete_obs_column(data, donor, samples).astype(str).to_numpy()
    if group is not None:
        values = obs_column(data, group, samples)
        labels["group"] = values.astype(str).fillna("(missing)").to_numpy()
    return labels


def _donor_codes(donors: pd.Series) -> Ints | None:
    """None if every sample is its own donor: then the samples are independent."""
    codes, names = pd.factorize(donors)
    if len(names) < 2:
        raise ValueError(
            "All samples have the same `donor`, so there is nothing to model. Omit it."
        )
    return None if len(names) == len(codes) else codes


def _left_out(
    prepared: Sequence[PreparedView], parts: Mapping[str, AnnData], samples: Names
) -> list[str]:
    """One message that counts everything with no information in it."""
    findings = [
        f"{view.n_unusable:,} constant or all-missing features of {view.recipe.name!r}"
        for view in prepared
        if view.n_unusable
    ]
    nowhere = sorted(set().union(*(part.obs_names for part in parts.values())) - set(samples))
    if nowhere:
        findings.append(f"{len(nowhere):,} samples observed in no view ({a_few(nowhere)})")
    return [f"Left out: {'; '.join(findings)}."] if findings else []
