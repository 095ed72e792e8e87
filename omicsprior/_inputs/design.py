"""Known effects: from columns of `obs` to the design matrix."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData

from omicsprior._arrays import Floats, Names
from omicsprior._inputs.containers import complete_obs_column
from omicsprior._inputs.limits import MAX_EFFECTS
from omicsprior._inputs.recipe import Effect
from omicsprior._messages import a_few


def is_number(values: pd.Series) -> bool:
    """Whether a column of `obs` is a quantity rather than a label."""
    return pd.api.types.is_any_real_numeric_dtype(values)


def learn_effects(
    data: AnnData | MuData, covariates: Sequence[str], samples: Names
) -> tuple[Effect, ...]:
    """Numbers are standardised. A label gets a centred indicator for each level but its first."""
    effects: list[Effect] = []
    for column in covariates:
        values = complete_obs_column(data, column, samples)
        if values.nunique() < 2:
            raise ValueError(f"The covariate {column!r} is the same in every sample. Leave it out.")
        if is_number(values):
            numbers = _finite_numbers(values)
            effects.append(
                Effect(column, "number", "", float(numbers.mean()), float(numbers.std()))
            )
        else:
            shares = values.astype(str).value_counts(normalize=True).sort_index()
            effects += [
                Effect(column, "level" if position else "baseline", str(level), share, 1.0)
                for position, (level, share) in enumerate(shares.items())
            ]
    n_effects = len(effect_names(effects))
    if n_effects > min(MAX_EFFECTS, len(samples) - 2):
        raise ValueError(
            f"The covariates {a_few(covariates)} make {n_effects} effects for {len(samples)} "
            f"samples; the limit is {MAX_EFFECTS}, and two fewer than the samples. "
            "A label with a level for each individual belongs in `donor`."
        )
    return tuple(effects)


def effect_names(effects: Sequence[Effect]) -> Names:
    names = [effect.name for effect in effects if effect.kind != "baseline"]
    return np.array(["intercept", *names], object)


def design_matrix(data: AnnData | MuData, effects: Sequence[Effect], samples: Names) -> Floats:
    """(samples, effects), the intercept first."""
    columns = [np.ones(len(samples))]
    for name in dict.fromkeys(effect.column for effect in effects):
        values = complete_obs_column(data, name, samples)
        own = [effect for effect in effects if effect.column == name]
        if own[0].kind == "number":
            columns.append((_finite_numbers(values) - own[0].center) / own[0].spread)
        else:
            labels = _known_labels(values, [effect.level for effect in own])
            columns += [(labels == e.level) - e.center for e in own if e.kind == "level"]
    return np.column_stack(columns)


def check_effects_are_distinct(design: Floats, names: Names) -> None:
    diagonal = abs(np.diag(np.linalg.qr(design, mode="r")))
    if (redundant := diagonal < 1e-8 * np.linalg.norm(design, axis=0)).any():
        raise ValueError(
            f"The effect {a_few(names[redundant])} follows from the covariates before it, so they "
            "cannot be told apart. Of nested labels (plate within batch), keep only the finer."
        )


def _finite_numbers(values: pd.Series) -> Floats:
    numbers = values.to_numpy(np.float64) if is_number(values) else np.array([np.nan])
    if not np.isfinite(numbers).all():
        raise ValueError(f"The covariate {values.name!r} must hold finite numbers.")
    return numbers


def _known_labels(values: pd.Series, levels: Sequence[str]) -> Names:
    labels = values.astype(str)
    if len(unknown := labels[~labels.isin(levels)].unique()):
        raise ValueError(
            f"The covariate {values.name!r} has the level {a_few(unknown)}, whose effect was never "
            f"fitted (the fit saw {a_few(levels)}). Fit the old and new samples together."
        )
    return labels.to_numpy(object)
