import inspect
import pickle
import subprocess
import sys
from dataclasses import asdict

import h5py
import mudata
import numpy as np
import pandas as pd
import pytest

import omicsprior as op
from omicsprior import _store
from omicsprior.tl._analysis import Analysis

IN_A_NEW_PROCESS = """
import pickle, sys
import mudata, scanpy as sc, omicsprior as op

folder, *names = sys.argv[1:]
data = mudata.read_h5mu(f"{folder}/first.h5mu")
tables = {name: getattr(op.get, name)(data) for name in names}
assert not {"cmdstanpy", "rpy2"} & set(sys.modules)
data.write(f"{folder}/second.h5mu")
rna = data["rna"]
sc.pp.neighbors(rna, use="obsm.X_omicsprior", n_neighbors=8)
sc.tl.umap(rna, maxiter=5)
with open(f"{folder}/found.pickle", "wb") as file:
    pickle.dump((tables, rna.obsm["X_umap"]), file)
"""


def all_tables(data):
    stored, tables = _store.read(data), {}
    for name in op.get.__all__:
        accessor = getattr(op.get, name)
        gives_a_table = inspect.signature(accessor).return_annotation is pd.DataFrame
        if gives_a_table and (name in stored or name == "score_intervals"):
            tables[name] = accessor(data)
    return tables


@pytest.fixture(scope="module")
def saved(analysed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    analysed.copy().write(folder / "first.h5mu")
    command = [sys.executable, "-c", IN_A_NEW_PROCESS, folder, *all_tables(analysed)]
    subprocess.run(command, check=True)
    return folder


def test_a_new_process_reads_the_same_tables_and_runs_umap(analysed, saved):
    tables, umap = pickle.loads((saved / "found.pickle").read_bytes())
    twice = all_tables(mudata.read_h5mu(saved / "second.h5mu"))
    assert {"claims", "loadings", "factor_sensitivity", "findings"} < set(tables)
    for name, table in all_tables(analysed).items():
        pd.testing.assert_frame_equal(tables[name], table, check_exact=True, obj=name)
        pd.testing.assert_frame_equal(twice[name], table, check_exact=True, obj=name)
    assert umap.shape == (57, 2) and np.isfinite(umap).all()


def test_draws_and_scalars_survive_two_saves(analysed, saved):
    twice = mudata.read_h5mu(saved / "second.h5mu")
    assert op.get.run(twice) == op.get.run(analysed)
    assert op.get.posterior(twice).equals(op.get.posterior(analysed))


@pytest.mark.parametrize("name", ["first.h5mu", "second.h5mu"])
def test_the_file_holds_only_what_r_can_read(saved, name):
    plain = {
        "dict",
        "dataframe",
        "categorical",
        "array",
        "string-array",
        "string",
        "numeric-scalar",
    }

    def check(path, node):
        assert node.attrs["encoding-type"] in plain, path
        if isinstance(node, h5py.Dataset):
            assert node.ndim <= 2 and node.dtype.names is None, path

    with h5py.File(saved / name) as file:
        file["uns/omicsprior"].visititems(check)


def test_summary_and_draws_are_read_back_whole(messy, messy_pathways):
    options = {"max_sweeps": 200, "chains": 2, "n_jobs": 1, "progress": False}
    analysis = Analysis(messy, messy_pathways, key="k", n_factors=2, options=options)
    ((name, fit),) = analysis.sample({"reference": op.Prior()})
    summary = analysis.keep(name, fit)
    analysis.write(kind="fit")
    stored = _store.read(messy, "k")
    assert summary.groups and summary.active.any()
    np.testing.assert_equal(asdict(stored.summary()), asdict(summary))
    np.testing.assert_equal(asdict(stored.draws()), asdict(fit.draws))


def test_a_newer_format_is_refused(fitted):
    newer = fitted.copy()
    newer.uns["omicsprior"]["format_version"] = 2
    with pytest.raises(ValueError, match=r"format version 2.*Upgrade"):
        op.get.scores(newer)
