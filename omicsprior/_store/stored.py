"""Read a stored result. Nothing here needs Stan, R or the measurements."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData
from numpy.typing import NDArray

from omicsprior._arrays import Ints, Names
from omicsprior._posterior.draws import Draws
from omicsprior._store.draws_file import read_all_draws
from omicsprior._store.format import DEFAULT_KEY, FORMAT_VERSION, REFERENCE, SAME_AS_REFERENCE
from omicsprior._store.summary_tables import read_summary
from omicsprior._store.thinned import read_draws
from omicsprior._summaries.chains import joint_chains, thinned
from omicsprior._summaries.summary import Summary


@dataclass(frozen=True, eq=False)
class Stored:
    """One `uns` entry. Whatever is read from it is a copy."""

    entry: Mapping[str, Any]
    key: str

    def __contains__(self, name: str) -> bool:
        return isinstance(self.entry.get(name), pd.DataFrame)

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self.table(name)

    @cached_property
    def info(self) -> dict[str, Any]:
        """The scalars, as Python's own types."""
        return {
            name: np.asarray(value).item()
            for name, value in sorted(self.entry.items())
            if np.isscalar(value)
        }

    @property
    def table_names(self) -> list[str]:
        return sorted(name for name in self.entry if name in self)

    @property
    def arrays(self) -> Mapping[str, Any]:
        return self.entry.get("arrays", {})

    @cached_property
    def settings(self) -> list[str]:
        """In the order they were fitted; the reference is first."""
        return self.entry["scores"]["setting"].unique().tolist()

    @cached_property
    def samples(self) -> Names:
        return self.table("scores", self.settings[0])["sample"].to_numpy(object)

    @cached_property
    def factors(self) -> list[str]:
        return self.entry["scores"].columns.drop(["setting", "sample"]).tolist()

    @property
    def score_rows(self) -> Ints:
        """Positions in `samples` of the samples whose score draws are kept."""
        return self.array("score_rows").ravel().astype(np.intp)

    def table(self, name: str, setting: str | None = None) -> pd.DataFrame:
        """A whole table, or the rows of one setting. It is the same before and after saving."""
        if name not in self:
            raise ValueError(
                f"The result in uns[{self.key!r}] has no table {name!r}. "
                f"It has: {', '.join(self.table_names)}."
            )
        table = self.entry[name]
        chosen: Any = slice(None)
        if setting is not None:
            self.check_setting(setting)
            if "setting" not in table:
                raise ValueError(f"The table {name!r} is not kept for each setting.")
            chosen = np.flatnonzero(table["setting"] == setting)
        return pd.DataFrame({column: _tidied(table[column], chosen) for column in table})

    def fitted_as(self, setting: str | None) -> str:
        """The reference's fit is the default, and stands for settings that changed nothing."""
        roles = self.entry.get("settings", {})
        idle = roles["setting"][roles["role"] == SAME_AS_REFERENCE] if "role" in roles else ()
        return self.settings[0] if setting is None or setting in list(idle) else setting

    def check_setting(self, setting: str) -> None:
        if setting not in self.settings:
            raise ValueError(f"There is no setting {setting!r}; there are {self.settings}.")

    def array(self, name: str) -> NDArray[Any]:
        return np.array(self.arrays[name])

    def summary(self, setting: str = REFERENCE) -> Summary:
        return read_summary(lambda name: self.table(name, setting), self.info["delta"])

    def draws(self, *, main_mode: bool = False) -> Draws:
        """The reference's thinned draws: all chains, or those that agree on the main solution."""
        mode = self.table("chain_modes", REFERENCE)["mode"].to_numpy()
        mode = mode.reshape(-1, len(self.factors))
        draws = read_draws(self.arrays, *mode.shape)
        return thinned(draws, joint_chains(mode), slice(None)) if main_mode else draws

    def all_draws(self, setting: str, path: str | PathLike[str] | None = None) -> Draws:
        scores = self.table("scores", setting)[self.factors].to_numpy()
        if not (path := path or self.info["draws_file"]):
            raise ValueError(
                f"This needs all draws of the setting {setting!r}, and the object keeps only a "
                "thinned set of the reference's. Run the analysis with `draws_file='draws.h5'`."
            )
        return read_all_draws(path, setting, scores)


def _tidied(column: pd.Series, chosen: Any) -> Any:
    if column.dtype.kind in "biuf":
        return column.to_numpy()[chosen]
    values = pd.Categorical(column)[chosen]
    used = np.bincount(values.codes.astype(np.intp) + 1, minlength=len(values.categories) + 1) > 0
    recoded = np.append(np.cumsum(used[1:]) - 1, -1)[values.codes]
    return pd.Categorical.from_codes(recoded, values.categories[used[1:]].astype(str))


def is_result(entry: Any) -> bool:
    return isinstance(entry, Mapping) and "format_version" in entry and "kind" in entry


def check_container(data: Any) -> None:
    if not isinstance(data, AnnData | MuData):
        raise TypeError(f"Expected an AnnData or a MuData, not {type(data).__name__}.")


def read(data: AnnData | MuData, key: str = DEFAULT_KEY) -> Stored:
    check_container(data)
    entry = data.uns.get(key)
    if not isinstance(entry, Mapping) or "format_version" not in entry:
        others = [name for name, value in data.uns.items() if is_result(value)]
        raise ValueError(
            f"There is no result in uns[{key!r}]. "
            + (f"Pass `key=` one of {others}." if others else _RUN_FIRST)
        )
    if entry["format_version"] != FORMAT_VERSION:
        raise ValueError(
            f"The result in uns[{key!r}] has format version {entry['format_version']}, and this "
            f"omicsprior reads version {FORMAT_VERSION}. Upgrade omicsprior to read newer results."
        )
    return Stored(entry, key)


def read_fit(data: AnnData | MuData, key: str) -> Stored:
    """A stored fit to build on, with a warning if some of its factors have not converged."""
    stored = read(data, key)
    if stored.info["kind"] == "projection":
        raise ValueError(f"uns[{key!r}] holds projected scores. Pass the object that was fitted.")
    diagnostics = stored.table("diagnostics", REFERENCE)
    if len(unsettled := diagnostics["factor"][~diagnostics["converged"]]):
        logging.getLogger("omicsprior").warning(
            "%s did not converge in the fit; take care.", ", ".join(unsettled)
        )
    return stored


_RUN_FIRST = (
    "Run `op.tl.fit` or `op.tl.sensitivity` first. "
    "The result of a MuData is in the MuData, not in its modalities."
)
