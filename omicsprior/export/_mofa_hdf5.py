"""The model file that mofapy2 writes and mofax reads."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData

from omicsprior._arrays import Ints, Names
from omicsprior._files import whole_file
from omicsprior._inputs import Recipe
from omicsprior._inputs.design import is_number
from omicsprior._inputs.matrix import row_blocks
from omicsprior._inputs.new_samples import read_new_samples
from omicsprior._model.problem import View
from omicsprior._store import DEFAULT_KEY, REFERENCE, Stored, read_fit
from omicsprior.export._mofa_terms import LIKELIHOODS, ONLY_GROUP, hdf5_name, percent_explained


def mofa_hdf5(
    data: AnnData | MuData,
    path: str | PathLike[str],
    *,
    with_data: bool = True,
    overwrite: bool = False,
    key: str = DEFAULT_KEY,
) -> Path:
    """Write the reference fit as a MOFA model file, for `mofax.mofa_model(path)`.

    The file has posterior means, variance explained and `obs`. The fit's `group` gives its groups.

    Parameters
    ----------
    data
        An object that holds a fit.
    path
        The file to write, usually ending in `.hdf5`.
    with_data
        Include the measurements as they were fitted, as MOFA does. Some plots need them.
    overwrite
        Replace an existing file.
    key
        Where the fit is stored.

    Returns
    -------
    The path written.
    """
    path = Path(path).expanduser()
    if path.exists() and not overwrite:
        raise FileExistsError(f"{path} exists. Pass `overwrite=True`, or name another file.")
    stored = read_fit(data, key)
    recipe = Recipe.from_tables(stored)
    labels = recipe.samples["group"].replace("", ONLY_GROUP)
    groups = {hdf5_name(name): np.flatnonzero(labels == name) for name in sorted(set(labels))}
    with whole_file(path) as partial, h5py.File(partial, "w") as file:
        _write_names(file, stored.samples, recipe, groups)
        _write_expectations(file, stored, groups)
        _write_obs(file, pd.DataFrame(data.obs).reindex(stored.samples), groups)
        if with_data:
            present = read_new_samples(data, recipe)
            for view in present.views:
                row = pd.Index(present.samples[view.rows]).get_indexer(pd.Index(stored.samples))
                _write_data(file, view, {name: row[rows] for name, rows in groups.items()})
    return path


def _text(names: Iterable[object]) -> Names:
    return np.array([str(name).encode("ascii", "backslashreplace") for name in names], "S")


def _write_names(
    file: h5py.File, samples: Names, recipe: Recipe, groups: Mapping[str, Ints]
) -> None:
    file["views/views"] = _text(hdf5_name(view.name) for view in recipe.views)
    file["groups/groups"] = _text(groups)
    file["model_options/likelihoods"] = _text(LIKELIHOODS[view.likelihood] for view in recipe.views)
    features = file.create_group("features", track_order=True)
    for view in recipe.views:
        features[hdf5_name(view.name)] = _text(view.features)
    for group, rows in groups.items():
        file[f"samples/{group}"] = _text(samples[rows])


def _write_expectations(file: h5py.File, stored: Stored, groups: Mapping[str, Ints]) -> None:
    scores = stored.table("scores", REFERENCE)[stored.factors].to_numpy(np.float64)
    for group, rows in groups.items():
        file[f"expectations/Z/{group}"] = scores[rows].T
    weights = file.create_group("expectations/W", track_order=True)
    for view, table in stored.table("loadings", REFERENCE).groupby("view", sort=False):
        loadings = table["mean"].to_numpy(np.float64).reshape(-1, len(stored.factors))
        weights[hdf5_name(view)] = loadings.T
    for group, percent in percent_explained(stored).items():
        file[f"variance_explained/r2_per_factor/{hdf5_name(group)}"] = percent
        file[f"variance_explained/r2_total/{hdf5_name(group)}"] = percent.sum(axis=1)


def _write_obs(file: h5py.File, obs: pd.DataFrame, groups: Mapping[str, Ints]) -> None:
    for group, rows in groups.items():
        folder = file.create_group(f"samples_metadata/{group}")
        for name, column in obs.iloc[rows].items():
            folder[hdf5_name(str(name))] = (
                column.to_numpy(np.float64, na_value=np.nan)
                if is_number(column)
                else np.array([*map(str, column)], h5py.string_dtype())
            )


def _write_data(file: h5py.File, view: View, groups: Mapping[str, Ints]) -> None:
    """`groups` has each sample's row in the view, or -1. Dense a block at a time."""
    gaussian = view.likelihood == "gaussian"
    for group, rows in groups.items():
        place = f"{hdf5_name(view.name)}/{group}"
        file[f"intercepts/{place}"] = view.center / view.spread * gaussian
        shape = len(rows), len(view.features)
        values = file.create_dataset(f"data/{place}", shape, np.float32, compression="gzip")
        for block in row_blocks(*shape):
            found = rows[block] >= 0
            part = np.full((len(found), shape[1]), np.nan, np.float32)
            part[found] = view.dense(rows[block][found])
            values[block] = part
