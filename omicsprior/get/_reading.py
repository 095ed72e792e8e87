"""What every accessor shares: find the result, and tell when it is about other samples."""

import warnings
from pathlib import Path

import pandas as pd
from anndata import AnnData
from mudata import MuData

from omicsprior._store import Stored, read

type Data = AnnData | MuData

_PACKAGE = str(Path(__file__).parent.parent)


def present_samples(data: Data) -> pd.Index:
    """The object's samples in its own order. The modalities of a MuData are the truth."""
    names = data.obs_names
    if isinstance(data, MuData):
        held = names[:0].append([part.obs_names for part in data.mod.values()])
        names = names[names.isin(held)].append(held[~held.isin(names)]).unique()
    return names


def opened(data: Data, key: str) -> Stored:
    """Subsetting keeps `uns` whole, so the tables may describe samples that are gone."""
    stored = read(data, key)
    fitted = pd.Index(stored.samples)
    n_here = fitted.isin(present_samples(data)).sum()
    if n_here < len(fitted):
        warnings.warn(
            f"These results are about the {len(fitted):,} samples that were fitted; this object "
            f"has {n_here:,} of them. `op.get.table(data, 'samples')` lists them all.",
            skip_file_prefixes=(_PACKAGE,),
        )
    return stored


def one_setting(stored: Stored, name: str, setting: str | None) -> pd.DataFrame:
    """The rows of one setting, by default the reference."""
    return stored.table(name, stored.fitted_as(setting)).drop(columns="setting")


def made_by(data: Data, key: str, name: str, call: str) -> pd.DataFrame:
    """A table that exists only after some call."""
    stored = opened(data, key)
    if name not in stored:
        raise ValueError(f"The result in uns[{key!r}] has no {name!r} yet. Run `{call}` first.")
    return stored.table(name)
