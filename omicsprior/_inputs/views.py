"""One view: from an AnnData to its selected, transformed values."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData
from scipy.special import ndtri

from omicsprior._arrays import Bools, Floats, Ints, Names
from omicsprior._inputs.containers import check_names_are_unique, modalities
from omicsprior._inputs.likelihoods import choose_likelihood
from omicsprior._inputs.limits import MIN_SAMPLES
from omicsprior._inputs.matrix import (
    Matrix,
    canonical,
    cells,
    column_moments,
    divide_rows,
    missing,
    stored_matrix,
)
from omicsprior._inputs.options import ViewOptions
from omicsprior._inputs.recipe import ViewRecipe
from omicsprior._inputs.selection import SCANPY_SELECTION, most_variable, requested_features
from omicsprior._inputs.sizes import geometric_mean, given_sizes, total_sizes, typical_profile
from omicsprior._inputs.transforms import transformed
from omicsprior._messages import a_few
from omicsprior._model.problem import Likelihood, View

_HUGE = 1e100  # `nan_to_num` turns infinity into a number whose square overflows


@dataclass(frozen=True, eq=False)
class PreparedView:
    recipe: ViewRecipe
    samples: Names
    """Sorted; only those with something observed."""
    values: Matrix
    size: Floats
    notes: tuple[str, ...] = ()
    n_unusable: int = 0
    """Features left out for being constant or never observed."""

    def among(self, samples: Names) -> View:
        """The view as part of a study of these sorted samples."""
        recipe = self.recipe
        counts = recipe.likelihood == "counts"
        return View(
            name=recipe.name,
            likelihood=recipe.likelihood,
            features=recipe.features,
            rows=pd.Index(samples).get_indexer(pd.Index(self.samples)),
            values=self.values,
            center=recipe.center,
            spread=recipe.spread,
            log_size=np.log(self.size) if counts else np.zeros(len(self.samples)),
        )


@dataclass(frozen=True, eq=False)
class Source:
    """A view as the user stores it, read with its samples sorted by name."""

    name: str
    stored: Any
    order: Ints
    samples: Names
    features: Names

    @classmethod
    def of(cls, name: str, part: AnnData, layer: str | None) -> Source:
        check_names_are_unique(name, part)
        samples = part.obs_names.to_numpy(object)
        order = np.argsort(samples)
        stored = stored_matrix(name, part, layer)
        return cls(name, stored, order, samples[order], part.var_names.to_numpy(object))

    def read(self, columns: Ints) -> Matrix:
        values = canonical(self.stored, self.order, columns)
        if (cells(values) > _HUGE).any() or (cells(values) < -_HUGE).any():
            infinite = (abs(values) > _HUGE).sum(axis=0) > 0
            raise ValueError(
                f"View {self.name!r} has infinite values, in "
                f"{a_few(self.features[columns][infinite])}. A logarithm of zero makes them: use "
                "log1p, or set those cells to NaN to leave them out."
            )
        return values


def prepare_view(data: AnnData | MuData, name: str, options: ViewOptions) -> PreparedView:
    part = modalities(data)[name]
    source = Source.of(name, part, options.layer)
    requested = requested_features(name, part.var, options.features)
    columns = np.arange(part.n_vars) if requested is None else np.flatnonzero(requested)
    values = source.read(columns)
    _check_enough(name, *values.shape)
    likelihood, likelihood_note = choose_likelihood(name, values, options)
    transform = options.transform or "none"

    rule = options.size_factors if likelihood == "counts" or transform == "lognorm" else "none"
    size, unit, profile = _learn_sizes(data, source, rule, values)
    rows = np.flatnonzero(observed_rows(values, size))
    values, size = take(values, rows), size[rows]
    values = transformed(name, values, transform, size)

    usable, kept = _informative(values, likelihood, size, options, capped=requested is None)
    values = take(values, columns=kept)
    left = np.flatnonzero(observed_rows(values, size))
    values, size, rows = take(values, left), size[left], rows[left]
    _check_enough(name, *values.shape)

    center, spread = _location_and_scale(values, likelihood, size, options.standardize)
    if likelihood == "gaussian" and not options.standardize:
        _check_unit(name, values)
    recipe = ViewRecipe(
        name=name,
        likelihood=likelihood,
        layer=options.layer,
        transform=transform,
        size_factors=rule,
        size_unit=unit,
        size_profile=profile,
        features=source.features[columns[kept]],
        center=center,
        spread=spread,
        selection=_selection_in_words(options, len(kept), usable, part.n_vars),
    )
    notes = [likelihood_note, _selection_note(name, options, len(kept), usable, part.n_vars)]
    return PreparedView(
        recipe, source.samples[rows], values, size, tuple(filter(None, notes)), int((~usable).sum())
    )


def observed_rows(values: Matrix, size: Floats) -> Bools:
    """A sample with no reads at all was not measured either."""
    return (missing(values).sum(axis=1) < values.shape[1]) & (size > 0)


def take(values: Matrix, rows: Ints | None = None, columns: Ints | None = None) -> Matrix:
    """Ascending rows and columns, without a copy when that is all of them."""
    rows = np.arange(values.shape[0]) if rows is None else rows
    columns = np.arange(values.shape[1]) if columns is None else columns
    return values if values.shape == (len(rows), len(columns)) else canonical(values, rows, columns)


def _learn_sizes(
    data: AnnData | MuData, source: Source, rule: str, selected: Matrix
) -> tuple[Floats, float, pd.Series]:
    """Size factors, with the unit or the profile that gives new samples theirs."""
    no_profile = pd.Series([], pd.Index([], object), np.float64)
    if rule == "none":
        return np.ones(len(source.samples)), 1.0, no_profile
    if rule != "total":
        given = given_sizes(data, source.name, rule, source.samples)
        return given / geometric_mean(given), geometric_mean(given), no_profile
    # Variable features are a biased sample of the library, so the total is over all features.
    n_features = len(source.features)
    counts = selected if selected.shape[1] == n_features else source.read(np.arange(n_features))
    profile = typical_profile(counts)
    return total_sizes(counts, profile), 1.0, pd.Series(profile, source.features)


def _informative(
    values: Matrix, likelihood: Likelihood, size: Floats, options: ViewOptions, *, capped: bool
) -> tuple[Bools, Ints]:
    """Which features vary, and the positions of those to fit."""
    moments = column_moments(values)
    usable = np.flatnonzero(moments.varies)
    if not capped or len(usable) <= options.max_features:
        return moments.varies, usable
    ranked = moments
    if likelihood == "counts":
        ranked = column_moments(transformed("", values, "lognorm", size))
    return moments.varies, usable[most_variable(ranked.variance[usable], options.max_features)]


def _check_unit(name: str, values: Matrix) -> None:
    """The priors on loadings and noise are in the data's unit, and would overrule these data."""
    typical = np.sqrt(np.median(column_moments(values).variance))
    if not 0.1 <= typical <= 50:
        raise ValueError(
            f"View {name!r} has a typical standard deviation of {typical:.2g}, but with "
            "standardize=False the priors need one between 0.1 and 50. Divide the view by about "
            "that number, or leave `standardize` on."
        )


def _location_and_scale(
    values: Matrix, likelihood: Likelihood, size: Floats, standardize: bool
) -> tuple[Floats, Floats]:
    """For binary and count views, a rough intercept: the fitted one is a small correction to it."""
    moments = column_moments(divide_rows(values, size) if likelihood == "counts" else values)
    ones = np.ones(values.shape[1])
    if likelihood == "gaussian":
        return moments.mean, np.sqrt(moments.variance) if standardize else ones
    if likelihood == "binary":
        return ndtri(moments.mean), ones
    # The mean of the log rate, from the first two moments of a Poisson log-normal.
    excess = np.maximum(moments.variance - moments.mean * np.mean(1 / size), 0)
    return np.log(moments.mean) - np.log1p(excess / moments.mean**2) / 2, ones


def _check_enough(name: str, n_samples: int, n_features: int) -> None:
    if n_features == 0:
        raise ValueError(
            f"View {name!r} has no feature to fit: all are constant, missing or not selected. "
            "Leave it out with `views`, or change `features`."
        )
    if n_samples < MIN_SAMPLES:
        raise ValueError(
            f"View {name!r} has {n_samples} observed samples, and needs at least {MIN_SAMPLES}. "
            "Leave it out with `views`."
        )


def _selection_in_words(options: ViewOptions, kept: int, usable: Bools, total: int) -> str:
    """For the methods paragraph. `usable` has an entry for each feature that was asked for."""
    if kept < usable.sum():
        return f"the most variable of {total:,}"
    if len(usable) == total:
        return f"those of {total:,} that varied" * (kept < total)
    column = SCANPY_SELECTION if options.features is None else options.features
    how = f"marked as {column} among" if isinstance(column, str) else "chosen beforehand from"
    return f"{how} {total:,}" + ", less those that did not vary" * (kept < len(usable))


def _selection_note(name: str, options: ViewOptions, kept: int, usable: Bools, total: int) -> str:
    if kept < usable.sum():
        return (
            f"View {name!r}: using the {kept:,} most variable of {total:,} features. "
            "Set `max_features` or `features` to change that."
        )
    if options.features is None and len(usable) < total:
        return (
            f"View {name!r}: using the {len(usable):,} of {total:,} features marked in "
            f"`var[{SCANPY_SELECTION!r}]`. Set `features='all'` to use them all."
        )
    return ""
