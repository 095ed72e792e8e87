"""How the fitted samples were prepared, kept so that new samples are prepared alike."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from omicsprior._arrays import Floats, Names
from omicsprior._model.problem import Likelihood


@dataclass(frozen=True, eq=False)
class ViewRecipe:
    name: str
    likelihood: Likelihood
    layer: str | None
    transform: str
    size_factors: str
    """"total", "none" or a column of `obs`."""
    size_unit: float
    """The value in that column that stands for a size factor of one."""
    size_profile: pd.Series
    """For "total": the counts, by feature, of a sample whose size factor is one."""
    features: Names
    center: Floats
    spread: Floats
    selection: str = ""
    """How `features` were chosen, in words; empty if they are all that the view has."""


@dataclass(frozen=True)
class Effect:
    """One column of the design: `obs[column]`, or whether it is `level`, centred and scaled."""

    column: str
    kind: str
    """"number", "level", or "baseline" for the level that has no column of its own."""
    level: str
    center: float
    spread: float

    @property
    def name(self) -> str:
        return self.column if self.kind == "number" else f"{self.column}={self.level}"


@dataclass(frozen=True, eq=False)
class Recipe:
    views: tuple[ViewRecipe, ...]
    effects: tuple[Effect, ...]
    samples: pd.DataFrame
    """`sample`, `donor` and `group` in fitted order; "" where none was declared."""

    def to_tables(self) -> dict[str, pd.DataFrame]:
        """Flat tables that survive h5ad, h5mu and R."""
        views = self.views
        settings = [
            (v.name, v.likelihood, v.layer or "", v.transform, v.size_factors, v.size_unit)
            for v in views
        ]
        features = [
            pd.DataFrame(dict(view=v.name, feature=v.features, center=v.center, spread=v.spread))
            for v in views
        ]
        sizes = [
            pd.DataFrame(
                dict(view=v.name, feature=v.size_profile.index, count=v.size_profile.array)
            )
            for v in views
        ]
        tables = {
            "input_views": pd.DataFrame(settings, columns=_VIEW_COLUMNS),
            "input_features": pd.concat(features, ignore_index=True),
            "input_sizes": pd.concat(sizes, ignore_index=True),
            "input_effects": pd.DataFrame(self.effects, columns=list(Effect.__annotations__)),
            "input_samples": self.samples,
        }
        if chosen := [(v.name, v.selection) for v in views if v.selection]:
            tables["input_selection"] = pd.DataFrame(chosen, columns=["view", "selection"])
        return {name: _text_as_categories(table) for name, table in tables.items()}

    @classmethod
    def from_tables(cls, tables: Any) -> Self:
        """`tables[name]` gives each table of `to_tables`."""
        views = tables["input_views"][_VIEW_COLUMNS].itertuples(index=False)
        effects = tables["input_effects"].to_dict("records")
        return cls(
            views=tuple(_view_from_tables(row, tables) for row in views),
            effects=tuple(Effect(**row) for row in effects),
            samples=tables["input_samples"].astype(str).reset_index(drop=True),
        )


_VIEW_COLUMNS = ["view", "likelihood", "layer", "transform", "size_factors", "size_unit"]
_NUMBER_COLUMNS = ("size_unit", "center", "spread", "count")


def _text_as_categories(table: pd.DataFrame) -> pd.DataFrame:
    def typed(column: pd.Series) -> Any:
        if column.name in _NUMBER_COLUMNS:
            return column.to_numpy(np.float64)
        return pd.Categorical(column, pd.Index(column.unique(), dtype=object))

    return pd.DataFrame({name: typed(table[name]) for name in table})


def _view_from_tables(row: Any, tables: Any) -> ViewRecipe:
    features, sizes = (
        tables[name][tables[name]["view"] == row.view] for name in ("input_features", "input_sizes")
    )
    return ViewRecipe(
        name=row.view,
        likelihood=row.likelihood,
        layer=row.layer or None,
        transform=row.transform,
        size_factors=row.size_factors,
        size_unit=row.size_unit,
        size_profile=pd.Series(sizes["count"].to_numpy(), sizes["feature"].to_numpy(object)),
        features=features["feature"].to_numpy(object),
        center=features["center"].to_numpy(np.float64),
        spread=features["spread"].to_numpy(np.float64),
        selection=stored_selection(tables, row.view),
    )


def stored_selection(tables: Any, view: str) -> str:
    """The table is there only if some view had features left out."""
    if "input_selection" not in tables:
        return ""
    table = tables["input_selection"]
    return next(iter(table["selection"][table["view"] == view]), "")
