"""A file of format version 1 stays readable. If this fails, raise the format version.

The file is what `test_tipping_curves_reach_the_file_and_the_report` writes, gzipped.
"""

import gzip
import io
from pathlib import Path

import anndata
import h5py
import numpy as np
import pytest

import omicsprior as op
from omicsprior.get._reading import opened
from tests.messy import RESPONSE

KEY = "own"


@pytest.fixture(scope="module")
def saved():
    content = gzip.decompress(Path(__file__).with_name("format_1.h5ad.gz").read_bytes())
    with h5py.File(io.BytesIO(content)) as file:
        return anndata.io.read_elem(file)


def test_its_tables_are_read(saved):
    assert op.get.run(saved, key=KEY)["format_version"] == 1
    np.testing.assert_array_equal(op.get.scores(saved, key=KEY), saved.obsm[f"X_{KEY}"])
    assert set(op.get.loadings(saved, setting="normal", key=KEY)["factor"]) == {
        "Factor1",
        "Factor2",
    }
    assert RESPONSE in set(op.get.claims(saved, key=KEY)["subject"])
    assert RESPONSE in set(op.get.pathways(saved, key=KEY).query("probability > 0.9")["pathway"])
    assert "2 factors" in op.methods(saved, key=KEY)


def test_its_draws_and_recipe_place_the_fitted_samples_again(saved):
    again = op.tl.project(saved, saved, key=KEY, key_added="again", copy=True)
    np.testing.assert_allclose(again.obsm["X_again"], saved.obsm[f"X_{KEY}"], atol=0.15)


def test_every_kind_of_draw_is_there(saved):
    assert all(values.size for values in vars(opened(saved, KEY).draws()).values())
