"""Predict missing cells and missing views."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData

from omicsprior._arrays import Floats, Names
from omicsprior._inputs import Recipe
from omicsprior._inputs.containers import joined
from omicsprior._inputs.memory import check_memory
from omicsprior._inputs.new_samples import read_new_samples
from omicsprior._inputs.options import ByView, as_names, probability
from omicsprior._inputs.recipe import ViewRecipe
from omicsprior._inputs.transforms import restored
from omicsprior._messages import a_few
from omicsprior._predict.evidence import Parameters
from omicsprior._predict.imputation import Imputed, impute_views
from omicsprior._predict.scale_check import check_scales
from omicsprior._store import DEFAULT_KEY, read_fit

_BYTES_A_CELL = 56


def impute(
    data: AnnData | MuData,
    fitted: AnnData | MuData | None = None,
    *,
    views: str | Sequence[str] | None = None,
    level: float = 0.95,
    view: str | None = None,
    layer: ByView[str | None] = None,
    key: str = DEFAULT_KEY,
) -> AnnData | MuData:
    """Predict NaN cells and whole missing views, with predictive intervals.

    A view has no rows for the samples that lack it, so the result is a new object and `data` is
    not changed. Needs neither Stan nor R.

    Parameters
    ----------
    data
        The samples to complete.
    fitted
        The object that holds the fit, if that is not `data`.
    views
        The views to complete; by default all that were fitted. All views inform the prediction.
    level
        The probability that an interval holds the value that would have been measured.
    view, layer
        As in `project`.
    key
        Where the fit is stored.

    Returns
    -------
    A MuData (an AnnData, if one was fitted) with every sample of `data` and the fitted features,
    on the scale of the data. Each view has:

    `X`
        Observed values, and elsewhere the prediction: a probability for a binary view, an expected
        count for a count view, and the predictive median for a Gaussian one.
    `layers["lower"]`, `layers["upper"]`
        The central predictive interval; the value itself where it was observed.
    `layers["imputed"]`
        True where `X` is a prediction.
    """
    level = probability("level", level)
    fitted = data if fitted is None else fitted
    stored = read_fit(fitted, key)
    recipe = Recipe.from_tables(stored)
    wanted = _wanted_views(recipe, views)
    new = read_new_samples(data, recipe, view=view, layer=layer)
    n_features = sum(len(part.features) for part in wanted)
    check_memory(
        _BYTES_A_CELL * len(new.samples) * n_features,
        f"Imputing {len(new.samples):,} samples x {n_features:,} features",
        "Impute fewer `views`, or a slice of the samples at a time.",
    )
    # A prediction does not depend on how factors are labelled, so rival modes count too.
    draws = Parameters.of(stored.draws())
    check_scales(new.views, draws.mean())
    imputed = impute_views(new.views, new.design, draws, [part.name for part in wanted], level)
    order = pd.Index(new.samples).get_indexer(data.obs_names)
    order = pd.unique(np.concatenate([order[order >= 0], np.arange(len(new.samples))]))
    parts = {
        part.name: _as_anndata(imputed.pop(part.name), part, new.sizes[part.name], new.samples)[
            order
        ].copy()
        for part in wanted
    }
    result = joined(parts) if isinstance(fitted, MuData) else parts[wanted[0].name]
    result.obs = pd.DataFrame(data.obs).reindex(result.obs_names)
    return result


def _wanted_views(recipe: Recipe, views: str | Sequence[str] | None) -> list[ViewRecipe]:
    known = [part.name for part in recipe.views]
    names = known if views is None else as_names("views", views)
    if not names or set(names) - set(known):
        raise ValueError(f"`views` must be among {a_few(known, 20)}, not {a_few(names, 20)}.")
    return [part for part in recipe.views if part.name in names]


def _as_anndata(imputed: Imputed, recipe: ViewRecipe, size: Floats, samples: Names) -> AnnData:
    value, lower, upper = (
        restored(values, recipe.transform, size)
        for values in (imputed.value, imputed.lower, imputed.upper)
    )
    return AnnData(
        value,
        obs=pd.DataFrame(index=samples),
        var=pd.DataFrame(index=recipe.features),
        layers={"lower": lower, "upper": upper, "imputed": imputed.missing},
    )
