"""A stored result as plots and the report look things up in it."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from numbers import Real

import pandas as pd
from anndata import AnnData
from mudata import MuData

from omicsprior import _store
from omicsprior._inputs import modalities
from omicsprior._inputs.options import as_names
from omicsprior._messages import a_few
from omicsprior._posterior.draws import Draws
from omicsprior._store import REFERENCE

type Data = AnnData | MuData | Results
type Factor = str | int | float

UNCONVERGED = "†"
_SYMBOL_COLUMNS = ("symbol", "gene_symbol", "gene_symbols", "gene_name", "feature_name")
_IDENTIFIER = re.compile(r"ENS[A-Z]*G\d[\d._]*|\d+")
_MADE_BY = {
    "tipping": "Run `op.tl.tipping` first.",
    "variance_by_group": "Fit with `group=` a column of `obs`.",
}


class Results:
    """Reads each table once, so that a report can draw many plots from it."""

    def __init__(self, data: AnnData | MuData, key: str) -> None:
        self.data, self.stored = data, _store.read(data, key)
        self._tables: dict[tuple[str, str | None], pd.DataFrame] = {}

    @staticmethod
    def of(data: Data, key: str) -> Results:
        return data if isinstance(data, Results) else Results(data, key)

    def table(self, name: str, setting: str | None = None) -> pd.DataFrame:
        """Shared between callers, so never to be changed in place."""
        if name not in self.stored:
            cure = _MADE_BY.get(name, "Run `op.tl.sensitivity` first.")
            if self.stored.info["kind"] == "projection":
                cure = "A projection has only scores: use the object that was fitted."
            raise ValueError(f"The result in uns[{self.stored.key!r}] has no {name!r}. {cure}")
        if (name, setting) not in self._tables:
            self._tables[name, setting] = self.stored.table(name, setting)
        return self._tables[name, setting]

    def rows(self, name: str, setting: str | None = None, /, **wanted: str) -> pd.DataFrame:
        table = self.table(name, setting)
        for column, value in wanted.items():
            table = table[table[column] == value]
        return table

    def factor(self, factor: Factor) -> str:
        names = self.stored.factors
        if isinstance(factor, str) and factor in names:
            return factor
        if isinstance(factor, Real) and not isinstance(factor, bool):
            for number, name in enumerate(names, 1):
                if factor == number:
                    return name
        raise ValueError(
            f"There is no factor {factor!r}. Give a name from {names[0]!r} to {names[-1]!r}, or a "
            f"number from 1 to {len(names)}."
        )

    def factors(self, chosen: Factor | Iterable[Factor] | None) -> list[str]:
        if chosen is None:
            return self.stored.factors
        listed = [chosen] if isinstance(chosen, str | int | float) else chosen
        if not (names := list(dict.fromkeys(map(self.factor, listed)))):
            raise ValueError("`factors` is empty.")
        return names

    @cached_property
    def views(self) -> list[str]:
        return self.table("features")["view"].unique().tolist()

    def chosen_views(self, view: str | Sequence[str] | None, factor: str) -> list[str]:
        """By default, the one in which the factor explains most."""
        names = as_names("view", view) or [str(self.shares(factor).idxmax())]
        if unknown := [name for name in names if name not in self.views]:
            raise ValueError(f"There is no view {a_few(unknown)}; there are {self.views}.")
        return names

    def shares(self, factor: str) -> pd.Series:
        """The share of each view's variance that the factor explains."""
        return self.rows("variance_explained", REFERENCE, factor=factor).set_index("view")["mean"]

    def converged(self, factor: str, setting: str = REFERENCE) -> bool:
        return (setting, factor) not in self._unconverged

    @cached_property
    def _unconverged(self) -> set[tuple[str, str]]:
        if "diagnostics" not in self.stored:
            return set()
        table = self.table("diagnostics").query("not converged")
        return set(zip(table["setting"], table["factor"], strict=True))

    def marked(self, factors: Iterable[str], setting: str = REFERENCE) -> list[str]:
        """Names for an axis, with a dagger on those that have not converged."""
        return [name + UNCONVERGED * (not self.converged(name, setting)) for name in factors]

    def title(self, factor: str, setting: str = REFERENCE, view: str | None = None) -> str:
        where = f" in {view}" if view and len(self.views) > 1 else ""
        under = "" if setting == REFERENCE else f" under {setting}"
        return factor + where + under + " (unconverged)" * (not self.converged(factor, setting))

    def setting_label(self, setting: str) -> str:
        return setting + " (implausible)" * (setting in self.implausible)

    @cached_property
    def implausible(self) -> set[str]:
        table = self.table("settings")
        flagged = table["implausible"].to_numpy(bool) if "implausible" in table else slice(0)
        return set(table["setting"][flagged])

    @cached_property
    def thresholds(self) -> dict[str, float]:
        return dict(self.table("thresholds").itertuples(index=False))

    @cached_property
    def options(self) -> dict[str, object]:
        return json.loads(self.stored.info["options"])

    @cached_property
    def draws(self) -> Draws:
        return self.stored.draws()

    def top_loadings(self, factor: str, view: str, count: int, setting: str) -> pd.DataFrame:
        """The largest by absolute size, from most positive to most negative."""
        table = self.rows("loadings", setting, factor=factor, view=view)
        top = table.loc[table["mean"].abs().nlargest(count).index]
        return top.sort_values("mean", ascending=False, kind="stable")

    def labels(self, view: str, features: Iterable[str], column: str | None = None) -> list[str]:
        """A gene's symbol replaces its Ensembl or Entrez id, and stands beside any other name."""
        names = list(features)
        symbols = self._symbols(view, column).reindex(names).fillna("")
        return [_label(name, symbol) for name, symbol in zip(names, symbols, strict=True)]

    def _symbols(self, view: str, column: str | None) -> pd.Series:
        parts = modalities(self.data)
        if column is not None and not any(column in part.var for part in parts.values()):
            raise ValueError(f"`gene_symbols`: no view has a `var` column {column!r}.")
        var = parts[view].var if view in parts else pd.DataFrame()
        found = next(
            (name for name in ([column] if column else _SYMBOL_COLUMNS) if name in var), None
        )
        if found is None:
            return self._matched_genes.get(view, pd.Series(dtype=object))
        return pd.Series(var[found])[~var.index.duplicated()].dropna().astype(str)

    @cached_property
    def _matched_genes(self) -> dict[str, pd.Series]:
        """By view, the pathways' name for each feature that stands for exactly one gene."""
        links = self.table("annotation")[["view", "feature", "gene_name"]].drop_duplicates()
        links = links.drop_duplicates(["view", "feature"], keep=False).astype(str)
        return {view: own.set_index("feature")["gene_name"] for view, own in links.groupby("view")}


def _label(name: str, symbol: str) -> str:
    if symbol in ("", name) or _IDENTIFIER.fullmatch(symbol):
        return name
    return symbol if _IDENTIFIER.fullmatch(name) else f"{name} ({symbol})"
