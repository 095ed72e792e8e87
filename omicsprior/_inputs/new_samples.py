"""New samples, prepared exactly as the fitted ones were."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData
from scipy import sparse

from omicsprior._arrays import Floats, Ints, Names
from omicsprior._inputs.containers import modalities
from omicsprior._inputs.design import design_matrix
from omicsprior._inputs.likelihoods import check_support
from omicsprior._inputs.matrix import Matrix
from omicsprior._inputs.options import ByView, for_view
from omicsprior._inputs.recipe import Recipe, ViewRecipe
from omicsprior._inputs.sizes import given_sizes, total_sizes
from omicsprior._inputs.study import sorted_union
from omicsprior._inputs.transforms import transformed
from omicsprior._inputs.views import PreparedView, Source, observed_rows, take
from omicsprior._messages import a_few
from omicsprior._model.problem import View

logger = logging.getLogger("omicsprior")


@dataclass(frozen=True, eq=False)
class NewSamples:
    samples: Names
    """Sorted by name."""
    views: tuple[View, ...]
    """Every view of the fit, with all its features: NaN or no rows where nothing is given."""
    sizes: Mapping[str, Floats]
    """(samples,) each view's size factors; one where a sample lacks the view."""
    design: Floats


def read_new_samples(
    new: AnnData | MuData,
    recipe: Recipe,
    *,
    view: str | None = None,
    layer: ByView[str | None] = None,
) -> NewSamples:
    """`view` says which fitted view an AnnData holds, where its features do not."""
    given = _match_views(new, recipe, view)
    names = [fitted.name for fitted in recipe.views]
    layers = {
        fitted.name: fitted.layer
        if layer is None or (isinstance(layer, Mapping) and fitted.name not in layer)
        else for_view("layer", layer, fitted.name, names)
        for fitted in recipe.views
    }
    prepared = [
        _prepare(new, given[fitted.name], fitted, layers[fitted.name])
        if fitted.name in given
        else PreparedView(
            fitted, np.zeros(0, object), np.zeros((0, len(fitted.center))), np.ones(0)
        )
        for fitted in recipe.views
    ]
    samples = sorted_union([part.obs_names for part in modalities(new).values()])
    _report_unobserved(samples, prepared)
    views = tuple(part.among(samples) for part in prepared)
    sizes = {name: np.ones(len(samples)) for name in names}
    for placed, part in zip(views, prepared, strict=True):
        sizes[placed.name][placed.rows] = part.size
    return NewSamples(samples, views, sizes, design_matrix(new, recipe.effects, samples))


def _match_views(new: AnnData | MuData, recipe: Recipe, view: str | None) -> dict[str, str]:
    """From the name of a fitted view to its name in `new`."""
    parts, names = modalities(new), [fitted.name for fitted in recipe.views]
    if isinstance(new, MuData):
        if view is not None:
            raise ValueError("`view` is for an AnnData. A MuData's views are matched by name.")
        if shared := [name for name in names if name in parts]:
            return dict(zip(shared, shared, strict=True))
        raise ValueError(
            f"The new data have the views {a_few(parts, 20)}, and the fit has {a_few(names, 20)}. "
            "Rename them, or pass one view as an AnnData."
        )
    if view is not None and view not in names:
        raise ValueError(f"The fit has no view {view!r}; it has {a_few(names, 20)}.")
    candidates = [view] if view is not None else names
    if len(candidates) > 1:
        candidates = [v.name for v in recipe.views if new.var_names.isin(v.features).any()]
    if len(candidates) != 1:
        raise ValueError(
            f"The features of this AnnData ({a_few(new.var_names)}) do not say which fitted view "
            f"it holds. Pass `view`, one of {a_few(names, 20)}."
        )
    return {candidates[0]: next(iter(parts))}


def _prepare(
    new: AnnData | MuData, name: str, fitted: ViewRecipe, layer: str | None
) -> PreparedView:
    source = Source.of(fitted.name, modalities(new)[name], layer)
    columns = pd.Index(source.features).get_indexer(pd.Index(fitted.features))
    found = columns >= 0
    if not found.any():
        raise ValueError(
            f"View {fitted.name!r} has none of the fitted features: it has "
            f"{a_few(source.features)}, and the fit has {a_few(fitted.features)}."
        )
    if not found.all():
        logger.warning(
            f"View {fitted.name!r} lacks {(~found).sum():,} of its {len(found):,} fitted features "
            f"({a_few(fitted.features[~found])}); they count as missing."
        )
    values = source.read(columns[found])
    check_support(fitted.name, values, fitted.likelihood)
    size = _sizes(new, name, source, fitted)
    rows = np.flatnonzero(observed_rows(values, size))
    values = transformed(fitted.name, take(values, rows), fitted.transform, size[rows])
    values = _with_missing_columns(values, np.flatnonzero(found), len(found))
    return PreparedView(fitted, source.samples[rows], values, size[rows])


def _sizes(new: AnnData | MuData, name: str, source: Source, fitted: ViewRecipe) -> Floats:
    if fitted.size_factors == "none":
        return np.ones(len(source.samples))
    if fitted.size_factors != "total":
        return given_sizes(new, name, fitted.size_factors, source.samples) / fitted.size_unit
    columns = pd.Index(source.features).get_indexer(fitted.size_profile.index)
    found = columns >= 0
    return total_sizes(source.read(columns[found]), fitted.size_profile.to_numpy()[found])


def _with_missing_columns(values: Matrix, positions: Ints, n_columns: int) -> Matrix:
    absent = np.setdiff1d(np.arange(n_columns), positions)
    if len(absent) == 0:
        return values
    filler = np.full((values.shape[0], len(absent)), np.nan)
    order = np.argsort(np.concatenate([positions, absent]))
    if isinstance(values, sparse.csr_array):
        return sparse.hstack([values, sparse.csr_array(filler)], format="csr")[:, order]
    return np.hstack([values, filler])[:, order]


def _report_unobserved(samples: Names, prepared: list[PreparedView]) -> None:
    unobserved = sorted(set(samples).difference(*(part.samples for part in prepared)))
    if len(unobserved) == len(samples):
        raise ValueError("No sample has an observed value in any fitted view.")
    if unobserved:
        logger.warning(
            f"{len(unobserved):,} samples ({a_few(unobserved)}) have no observed value in any "
            "fitted view. They get the prior: a typical sample, with wide intervals."
        )
