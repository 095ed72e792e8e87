"""Which views, layers, features and samples are fitted, and the limits."""

import json
import tracemalloc
from types import SimpleNamespace

import anndata
import h5py
import numpy as np
import pytest
from scipy import sparse

from omicsprior._inputs import Recipe, read_study
from tests.inputs.studies import counts, normal, study, view


def test_layer_and_highly_variable_are_honoured_in_each_view():
    first, second = view(counts()), view(normal(20), samples=range(5, 25))
    first.layers["logged"] = normal(seed=3)
    first.var["highly_variable"] = np.arange(12) < 4
    second.var["highly_variable"] = np.arange(12) > 8
    data = study(a=first, b=second)
    a, b = read_study(data, layer={"a": "logged"}).problem.views
    np.testing.assert_array_equal(a.values, normal(seed=3)[:, :4])
    np.testing.assert_array_equal(b.values, normal(20)[:, 9:])
    assert read_study(data, features={"a": "all"}).problem.n_features == 15
    with pytest.raises(ValueError, match="'b' has no layer 'logged'"):
        read_study(data, layer="logged")


def test_views_are_chosen_by_name():
    data = study(a=view(normal()), b=view(normal(seed=1)), c=view(normal(seed=2)))
    assert [v.name for v in read_study(data, views=["c", "a"]).problem.views] == ["a", "c"]
    assert [v.name for v in read_study(data, views="b").problem.views] == ["b"]
    with pytest.raises(ValueError, match="no view 'd'"):
        read_study(data, views=["a", "d"])


def test_features_by_column_names_or_mask():
    data = view(normal())
    data.var["mine"] = mask = np.isin(np.arange(12), [1, 5, 7])
    for features in ("mine", ["g7", "g1", "g5"], mask, data.var["mine"][::-1]):
        assert read_study(data, features=features).problem.features.tolist() == ["g1", "g5", "g7"]
    with pytest.raises(ValueError, match="no feature 'absent'"):
        read_study(data, features=["g1", "absent"])


def test_what_holds_no_information_is_left_out_in_one_message():
    values = normal()
    values[:, 0], values[:, 1], values[1:, 2], values[7] = 0.1, np.nan, np.nan, np.nan
    read = read_study(view(values))
    assert (read.problem.n_samples, read.problem.n_features) == (29, 9)
    [note] = read.notes
    assert "3 constant or all-missing features" in note
    assert "1 samples observed in no view ('s007')" in note


def test_a_sample_with_no_reads_lacks_the_view():
    values = counts(level=1)
    values[3] = 0
    problem = read_study(study(a=view(values), b=view(normal()))).problem
    assert problem.n_samples == 30
    assert 3 not in problem.views[0].rows


def test_wide_views_keep_their_most_variable_features_and_say_so():
    values = normal(10, 6000)
    values[:, ::6] *= 1e-3
    read = read_study(view(values))
    assert read.problem.features.tolist() == [f"g{i}" for i in range(6000) if i % 6]
    assert "5,000 most variable of 6,000" in read.notes[0]
    assert not read_study(view(values[:, :5000])).notes
    assert read_study(view(values), features="all").problem.n_features == 6000
    assert read_study(view(values), max_features=50.0).problem.n_features == 50


def test_counts_are_ranked_on_the_log_scale():
    values = np.random.default_rng(0).poisson(5000, (30, 12))
    values[:, :3] = counts(30, 3, level=1)
    assert read_study(view(values), max_features=3).problem.features.tolist() == ["g0", "g1", "g2"]


def test_a_whole_float_is_a_number_of_factors():
    n_factors = read_study(view(normal()), n_factors=10.0).problem.n_factors
    assert (n_factors, type(n_factors)) == (10, int)


@pytest.mark.parametrize("n_factors", [12, 500, 0, -1, 2.5, np.nan, np.inf, True, "3"])
def test_impossible_numbers_of_factors_are_refused(n_factors):
    with pytest.raises((ValueError, TypeError), match="n_factors"):
        read_study(view(normal()), n_factors=n_factors)


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(TypeError, match="Did you mean 'covariates'"):
        read_study(view(normal()), covariate="age")


def test_sparse_data_never_become_dense_and_too_large_is_refused(monkeypatch):
    values = sparse.random_array((20_000, 1_000), density=0.01, format="csr", rng=0)
    data = view(values)
    read_study(view(values[:200]), n_factors=3)  # what a first call imports is not to be counted
    tracemalloc.start()
    try:
        read = read_study(data, n_factors=3)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert read.problem.views[0].values.nnz == values.nnz
    assert peak < 8 * 20_000 * 1_000 / 5

    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=2**29))
    read_study(data, n_factors=3)
    with pytest.raises(ValueError, match=r"GiB of memory.*max_features"):
        read_study(view(values > 0), n_factors=3)


def test_more_values_than_stan_can_count_are_refused_whatever_the_memory(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=2**50))
    peaks = sparse.vstack([sparse.eye_array(5_000)] * 90, format="csr")
    with pytest.raises(ValueError, match="2,250,000,000 values are past the limit"):
        read_study(view(peaks), n_factors=3, likelihood="binary", max_features=5_000)


def test_settled_options_read_the_same_study_again():
    gappy = normal(seed=1)
    gappy[3], gappy[:, 2] = np.nan, 7
    data = study(a=view(counts(level=-1)), b=view(gappy), c=view(np.exp(3 * normal())))
    data.obs["site"] = list("xyz") * 10
    first = read_study(
        data, max_features=6, transform={"c": "lognorm"}, standardize={"b": False}, donor="site"
    )
    features = {part.name: part.features for part in first.problem.views}
    again = read_study(data, features=features, **json.loads(json.dumps(first.options)))
    assert again.fingerprint == first.fingerprint


def test_a_backed_matrix_larger_than_memory_is_refused_unread(tmp_path):
    view(sparse.csr_matrix((30_000, 30_000))).write_h5ad(tmp_path / "a.h5ad")
    with h5py.File(tmp_path / "a.h5ad", "a") as file:
        del file["X"]
        unwritten = file.create_dataset("X", (30_000, 30_000), "f8", chunks=True)
        unwritten.attrs.update({"encoding-type": "array", "encoding-version": "0.2.0"})
    backed = anndata.read_h5ad(tmp_path / "a.h5ad", backed="r")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=2**32))
        with pytest.raises(ValueError, match=r"'data', dense.*6\.7 GiB"):
            read_study(backed)


@pytest.mark.parametrize(
    ("options", "constant", "words"),
    [
        ({}, [], ""),
        ({}, [0], "those of 12 that varied"),
        ({"max_features": 5}, [0], "the most variable of 12"),
        ({"features": "mine"}, [], "marked as mine among 12"),
        ({"features": "mine"}, [0], "marked as mine among 12, less those that did not vary"),
        ({"features": ["g1", "g2", "g3"]}, [], "chosen beforehand from 12"),
    ],
)
def test_the_recipe_keeps_how_features_were_chosen(options, constant, words):
    data = view(normal())
    data.X[:, constant] = 1
    data.var["mine"] = np.arange(12) < 6
    tables = read_study(data, **options).recipe.to_tables()
    assert Recipe.from_tables(tables).views[0].selection == words
