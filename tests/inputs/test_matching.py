"""Samples and features are matched by name, however they are stored."""

import anndata
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from omicsprior._inputs import read_study
from tests.inputs.studies import counts, normal, study, view

STORAGE = [np.asarray, np.asfortranarray, sparse.csr_matrix, sparse.csc_matrix, sparse.csr_array]


@settings(max_examples=30)
@given(
    seed=st.integers(0, 99),
    level=st.sampled_from([-1.0, 2.0]),
    store=st.sampled_from(STORAGE),
    dtype=st.sampled_from([np.float32, np.float64, np.int32, np.uint16]),
    transform=st.sampled_from([None, "lognorm"]),
)
def test_order_and_storage_change_no_bit(seed, level, store, dtype, transform):
    values, other = counts(seed=seed, level=level), normal(seed=seed)
    order = np.random.default_rng(seed).permutation(30)
    tidy = study(a=view(1.0 * values), b=view(other))
    messy = study(a=view(store(values[order].astype(dtype)), samples=order), b=view(other)[::-1])
    first, second = (read_study(data, transform={"a": transform}) for data in (tidy, messy))
    assert first.fingerprint == second.fingerprint
    for one, two in zip(first.problem.views, second.problem.views, strict=True):
        assert type(one.values) is type(two.values)
        np.testing.assert_array_equal(one.center, two.center)
        np.testing.assert_array_equal(one.dense(), two.dense())


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_matrix, sparse.csc_matrix])
def test_backed_file_reads_like_memory(store, tmp_path):
    data = view(store(counts(level=-1)))
    data.write_h5ad(tmp_path / "a.h5ad")
    backed = anndata.read_h5ad(tmp_path / "a.h5ad", backed="r")
    assert read_study(backed).fingerprint == read_study(data).fingerprint
    assert read_study(backed[5:]).fingerprint == read_study(data[5:]).fingerprint


def test_fingerprint_follows_one_cell():
    data = view(normal())
    before = read_study(data).fingerprint
    data.X[3, 4] += 1e-9
    assert read_study(data).fingerprint != before


def test_absent_samples_and_nan_cells_stay_missing():
    values = normal()
    values[2, 3] = np.nan
    problem = read_study(study(a=view(values), b=view(normal(20), samples=range(15, 35)))).problem
    first, second = problem.views
    assert problem.n_samples == 35
    assert second.rows.tolist() == list(range(15, 35))
    expected = (values - np.nanmean(values, axis=0)) / np.nanstd(values, axis=0)
    np.testing.assert_allclose(first.dense(), expected)


def test_sparse_moments_count_zeros_but_not_nan():
    values = np.log1p(counts(level=-1.0))
    values[:5, 0] = np.nan
    [read] = read_study(view(sparse.csr_matrix(values))).problem.views
    assert sparse.issparse(read.values)
    np.testing.assert_allclose(read.center, np.nanmean(values, axis=0))
    np.testing.assert_allclose(read.spread, np.nanstd(values, axis=0))


def test_views_without_shared_samples_are_refused_with_names_from_each():
    data = study(a=view(normal()), b=view(normal(), samples=range(100, 130)))
    with pytest.raises(ValueError, match=r"no shared samples.*s000.*s100"):
        read_study(data)


def test_views_may_be_tied_through_a_third():
    spans = {"a": range(30), "b": range(40, 70), "c": range(20, 50)}
    data = study(**{name: view(normal(), samples=span) for name, span in spans.items()})
    assert read_study(data).problem.n_samples == 70


def test_a_name_in_two_views_is_two_features_with_the_same_pathways():
    data = study(a=view(normal(30, 40)), b=view(normal(30, 40, seed=1)))
    problem = read_study(data, {"set": [f"g{i}" for i in range(12)]}).problem
    assert problem.n_features == 80
    assert sorted(problem.annotation.feature) == [*range(12), *range(40, 52)]


@pytest.mark.filterwarnings("ignore:.*not unique")
@pytest.mark.parametrize("axis", ["obs_names", "var_names"])
def test_repeated_names_are_refused(axis):
    data = view(normal())
    setattr(data, axis, ["twin", "twin", *getattr(data, axis)[2:]])
    with pytest.raises(ValueError, match=f"repeated.*'twin'.*{axis}_make_unique"):
        read_study(data)


def test_modalities_are_the_truth_without_update():
    data = study(a=view(normal()), b=view(normal(seed=1), prefix="h"))
    data.obs["age"] = np.arange(30.0)
    data.mod["a"] = data["a"][10:, :5].copy()
    data.mod["b"] = data["b"][5:].copy()
    problem = read_study(data, covariates="age").problem
    assert (problem.n_samples, problem.n_features) == (25, 17)
    assert np.corrcoef(problem.design[:, 1], np.arange(25))[0, 1] == pytest.approx(1)


@pytest.mark.parametrize("axis", [1, -1])
def test_other_axes_are_refused(axis):
    data = study(axis, a=view(normal()), b=view(normal(), samples=range(30, 60)))
    with pytest.raises(ValueError, match=f"axis={axis}"):
        read_study(data)


def test_the_object_is_unchanged_and_shares_no_memory():
    parent = view(normal())
    piece = parent[:20]
    read_study(piece)
    assert piece.is_view
    read_study(parent).problem.views[0].values[:] = 0
    np.testing.assert_array_equal(parent.X, normal())


def test_repeated_and_zero_sparse_entries_are_summed_in_a_copy():
    dense = counts(level=-1.5).astype(float)
    tidy = sparse.csr_matrix(dense)
    halves = (np.repeat(tidy.data / 2, 2), np.repeat(tidy.indices, 2), 2 * tidy.indptr)
    data = view(sparse.csr_matrix(halves, dense.shape))
    assert read_study(data).fingerprint == read_study(view(dense)).fingerprint
    assert data.X.nnz == 2 * tidy.nnz
