"""Columns of `obs` as numbers that scores can be regressed on."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData

from omicsprior._arrays import Floats, Names
from omicsprior._inputs.containers import modalities, obs_column
from omicsprior._inputs.design import is_number
from omicsprior._inputs.options import as_names

logger = logging.getLogger("omicsprior")

MAX_LEVELS = 50


@dataclass(frozen=True, eq=False)
class Variable:
    column: str
    level: str
    """The level that is set against the others; "" for a quantity."""
    values: Floats
    """A standardised quantity or an indicator; NaN where unknown."""


def read_variables(
    data: AnnData | MuData, columns: str | Sequence[str] | None, samples: Names
) -> Iterator[Variable]:
    """A column that cannot be tested is an error if it was named, and else passed over."""
    for column in _all_columns(data) if columns is None else as_names("columns", columns):
        values = obs_column(data, column, samples)
        if columns is None and is_number(values):
            values = _finite(values)
        n_levels = values.nunique()
        if n_levels > 2 and is_number(values):
            yield _quantity(values)
        elif 2 <= n_levels <= MAX_LEVELS and n_levels < values.count():
            yield from _indicators(values)
        elif columns is not None:
            raise ValueError(
                f"`obs[{column!r}]` has {n_levels} distinct values in {values.count()} fitted "
                f"samples. A label needs from 2 to {MAX_LEVELS}, and fewer than its samples."
            )


def _all_columns(data: AnnData | MuData) -> list[str]:
    own = list(data.obs)
    if isinstance(data, MuData):
        parts = modalities(data).items()
        own += [f"{view}:{name}" for view, part in parts for name in part.obs if name not in own]
    return [name for name in dict.fromkeys(own) if isinstance(name, str)]


def _finite(values: pd.Series) -> pd.Series:
    infinite = np.isinf(values.to_numpy(np.float64, na_value=np.nan))
    if infinite.any():
        logger.warning(
            "`obs[%r]` has %d infinite values; they count as missing.", values.name, infinite.sum()
        )
    return values.mask(infinite)


def _quantity(values: pd.Series) -> Variable:
    numbers = values.to_numpy(np.float64, na_value=np.nan)
    if np.isinf(numbers).any():
        raise ValueError(f"`obs[{values.name!r}]` has infinite values. Set them to NaN.")
    return Variable(str(values.name), "", (numbers - np.nanmean(numbers)) / np.nanstd(numbers))


def _indicators(values: pd.Series) -> Iterator[Variable]:
    """Of two levels only the second, since the first is its mirror image."""
    labels = pd.Categorical(values).remove_unused_categories()
    for code in range(len(labels.categories) == 2, len(labels.categories)):
        indicator = np.where(labels.codes < 0, np.nan, labels.codes == code)
        yield Variable(str(values.name), str(labels.categories[code]), indicator)
