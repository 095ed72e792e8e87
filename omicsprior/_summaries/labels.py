"""Names for the axes of arrays, and long tables built from them."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from omicsprior._model.problem import Problem


def factor_names(n_factors: int) -> list[str]:
    return [f"Factor{k + 1}" for k in range(n_factors)]


def categorical(values: Any) -> pd.Categorical:
    """Text, with categories in order of first appearance."""
    codes, names = pd.factorize(np.asarray(values, object))
    return pd.Categorical.from_codes(codes, pd.Index(names, dtype=object))


def axis(**columns: Any) -> pd.DataFrame:
    return pd.DataFrame({name: categorical(values) for name, values in columns.items()})


@dataclass(frozen=True, eq=False)
class Labels:
    """For each axis, a table with one row for each position along it."""

    samples: pd.DataFrame
    views: pd.DataFrame
    features: pd.DataFrame
    pathways: pd.DataFrame
    factors: pd.DataFrame

    @classmethod
    def of(cls, problem: Problem) -> Self:
        views = np.array([view.name for view in problem.views], object)
        return cls(
            samples=axis(sample=problem.samples),
            views=axis(view=views),
            features=axis(view=views[problem.feature_view], feature=problem.features),
            pathways=axis(pathway=problem.annotation.names),
            factors=axis(factor=factor_names(problem.n_factors)),
        )


def rows(*places: tuple[pd.DataFrame, ArrayLike], **columns: Any) -> pd.DataFrame:
    """A table whose first columns name the given positions along each axis."""
    named = {
        name: labels[name].array.take(np.asarray(positions, np.intp))
        for labels, positions in places
        for name in labels
    }
    return pd.DataFrame(named | columns, copy=False)


def grid(*axes: pd.DataFrame, **arrays: Any) -> pd.DataFrame:
    """A long table of arrays that share these axes; the last axis varies fastest."""
    positions = np.indices([len(labels) for labels in axes]).reshape(len(axes), -1)
    columns = {
        name: values if isinstance(values, pd.Categorical) else np.ravel(values)
        for name, values in arrays.items()
    }
    return rows(*zip(axes, positions, strict=True), **columns)
