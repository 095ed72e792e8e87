"""Which features of a view are fitted."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._messages import a_few

SCANPY_SELECTION = "highly_variable"


def requested_features(
    view: str, var: pd.DataFrame, features: str | Collection[str] | Collection[bool] | None
) -> Bools | None:
    """The user's own selection as a mask, or None if there is none."""
    if features is None:
        return _column_mask(view, var, SCANPY_SELECTION) if SCANPY_SELECTION in var else None
    if isinstance(features, str):
        return np.ones(len(var), bool) if features == "all" else _column_mask(view, var, features)
    named = isinstance(features, pd.Series) and pd.api.types.is_string_dtype(features.index)
    if named and pd.api.types.is_bool_dtype(features):
        features = pd.Series(features).loc[lambda mask: mask].index
    given = np.asarray(list(features))
    if given.dtype == bool:
        if len(given) != len(var):
            raise ValueError(
                f"View {view!r} has {len(var)} features, but the mask in `features` has "
                f"{len(given)} entries."
            )
        return given
    if len(unknown := pd.Index(given).difference(var.index)):
        raise ValueError(
            f"View {view!r} has no feature {a_few(unknown)}; its names are like "
            f"{a_few(var.index)}. Give `features` as a mapping from view to names."
        )
    return var.index.isin(given)


def most_variable(variance: Floats, limit: int) -> Ints:
    """Ascending positions of the `limit` largest variances."""
    return np.sort(np.argsort(-variance, kind="stable")[:limit])


def _column_mask(view: str, var: pd.DataFrame, column: str) -> Bools:
    if column not in var:
        raise ValueError(
            f"View {view!r} has no column {column!r} in `var`; it has {a_few(var, 20)}. "
            "`features` takes such a column, 'all', a list of names, or a mapping by view."
        )
    values = var[column].astype(object)
    if not values.dropna().isin([True, False]).all():
        raise TypeError(f"View {view!r}: `var[{column!r}]` must hold True and False.")
    return values.isin([True]).to_numpy()
