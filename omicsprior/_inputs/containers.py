"""Views and sample columns of an AnnData or a MuData. The modalities are the truth."""

import warnings
from collections.abc import Mapping, Sequence

import pandas as pd
from anndata import AnnData
from mudata import MuData

from omicsprior._arrays import Names
from omicsprior._inputs.options import as_names
from omicsprior._messages import a_few

ONLY_VIEW = "data"


def modalities(data: AnnData | MuData) -> dict[str, AnnData]:
    """Each view by name. An AnnData is one view, named "data"."""
    if isinstance(data, MuData):
        _check_axis(data)
        views = {name: part for name, part in data.mod.items() if isinstance(part, AnnData)}
        if nested := [name for name in data.mod if name not in views]:
            raise TypeError(f"View {a_few(nested)} is itself a MuData. Make each view an AnnData.")
        return views
    if isinstance(data, AnnData):
        return {ONLY_VIEW: data}
    raise TypeError(
        f"Expected an AnnData or a MuData, not {type(data).__name__}. "
        "Wrap a samples x features table with `anndata.AnnData(table)`."
    )


def joined(parts: Mapping[str, AnnData]) -> MuData:
    """A MuData of these views. The same gene in two views is no cause for a warning."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".*var_names are not unique")
        return MuData(dict(parts))


def chosen_views(data: AnnData | MuData, views: str | Sequence[str] | None) -> dict[str, AnnData]:
    """The views asked for, in the object's own order."""
    available = modalities(data)
    wanted = list(available) if views is None else as_names("views", views)
    if unknown := [name for name in wanted if name not in available]:
        raise ValueError(f"There is no view {a_few(unknown)}; there are {a_few(available, 20)}.")
    if not wanted:
        raise ValueError("There is no view to fit: `views` or the MuData is empty.")
    return {name: part for name, part in available.items() if name in wanted}


def check_names_are_unique(view: str, part: AnnData) -> None:
    for kind, axis, names in (
        ("sample", "obs", part.obs_names),
        ("feature", "var", part.var_names),
    ):
        if not names.is_unique:
            raise ValueError(
                f"View {view!r} has repeated {kind} names ({a_few(names[names.duplicated()])}). "
                f"Merge or drop the repeats, or call `{axis}_names_make_unique()` on the view."
            )


def obs_column(data: AnnData | MuData, column: str, samples: Names) -> pd.Series:
    """A column of `obs` for these samples, NaN where there is no value.

    A MuData's own `obs` comes first. Else the modalities are asked, and must agree; "view:column"
    asks one of them.
    """
    if not isinstance(column, str):
        raise TypeError(f"Expected the name of a column of `obs`, not {type(column).__name__}.")
    parts = modalities(data)
    view, _, name = column.partition(":")
    if view in parts and name in parts[view].obs:
        found = [parts[view].obs[name]]
    elif column in data.obs:
        found = [data.obs[column]]
    else:
        found = [part.obs[column] for part in parts.values() if column in part.obs]
    if not found:
        known = dict.fromkeys(name for part in (data, *parts.values()) for name in part.obs)
        raise ValueError(f"`obs` has no column {column!r}; it has {a_few(known, 20)}.")
    values = pd.concat(found).dropna()
    values = values[~pd.MultiIndex.from_arrays([values.index, values]).duplicated()]
    if not values.index.is_unique:
        raise ValueError(
            f"The views disagree on `obs[{column!r}]` for "
            f"{a_few(values.index[values.index.duplicated()])}. Name one, as 'view:{column}'."
        )
    return values.reindex(samples).rename(column)


def complete_obs_column(data: AnnData | MuData, column: str, samples: Names) -> pd.Series:
    """A column of `obs` in which every sample has a value."""
    values = obs_column(data, column, samples)
    if values.hasnans:
        raise ValueError(
            f"`obs[{column!r}]` is missing for {values.isna().sum()} samples "
            f"({a_few(samples[values.isna().to_numpy()])}). Fill it in, or drop those samples."
        )
    return values


def _check_axis(data: MuData) -> None:
    if data.axis == 1:
        raise ValueError(
            "This MuData has axis=1: its modalities are data sets with the same features, not "
            "views of the same samples. Join them with `anndata.concat(dict(mdata.mod), "
            "label='dataset')` and pass `covariates='dataset'`."
        )
    if data.axis == -1:
        raise ValueError(
            "This MuData has axis=-1: its modalities are versions of the same measurements, which "
            "would be counted twice. Pass one of them, as `mdata[name]`."
        )
