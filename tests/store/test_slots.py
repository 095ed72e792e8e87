"""Writing into objects of every shape. The fits are made by hand, so nothing here samples."""

from dataclasses import replace
from functools import partial

import anndata
import mudata
import numpy as np
import pandas as pd
import pytest

import omicsprior as op
from omicsprior import _store
from omicsprior._inputs import read_study
from omicsprior._store.format import portable
from tests.summaries import hand_made


def make_fit(problem, loadings, **options):
    """With the default prior's tails."""
    df = np.full((hand_made.CHAINS, options["length"], len(problem.views), loadings.shape[1]), 4.0)
    return hand_made.make_fit(problem, loadings, df=df.astype(np.float32), **options)


@pytest.fixture(autouse=True)
def named_fit(monkeypatch):
    """In place of sampling, a fit whose values tell which sample or feature they belong to."""

    def sample(problem, settings, sampling):
        scores = np.repeat([[code(name)] for name in problem.samples], problem.n_factors, 1)
        marks = [code(view.name, name) for view in problem.views for name in view.features]
        loadings = np.repeat(np.c_[marks], problem.n_factors, 1)
        for name in settings:
            yield name, make_fit(problem, loadings, scores=scores, sd=1e-6, length=20)

    monkeypatch.setattr("omicsprior.tl._analysis.sample", sample)


def code(*names):
    return np.random.default_rng(list("".join(names).encode())).uniform(0.5, 2)


def assert_follows_names(data, views, key="omicsprior"):
    for part in (data, *data.mod.values()):
        expected = [code(name) for name in part.obs_names]
        np.testing.assert_allclose(part.obsm[f"X_{key}"][:, 0], expected, rtol=1e-5)
    for view, part in data.mod.items():
        used = (part.var_names != "CONSTANT") & (view in views)
        expected = np.where(used, [code(view, name) for name in part.var_names], 0)
        np.testing.assert_allclose(part.varm[f"{key}_loadings"][:, 0], expected, rtol=1e-5)
        np.testing.assert_array_equal(part.var[f"{key}_used"], used)
        place = np.ravel(data.varmap[view]).astype(int)
        overall = data.varm[f"{key}_loadings"][place > 0, 0]
        np.testing.assert_allclose(overall, expected[place[place > 0] - 1], rtol=1e-5)
        assert data.var[f"{key}_used"][place > 0].sum() == used.sum()


def test_slots_follow_names_on_the_mudata_and_on_each_modality(messy):
    order = messy.obs_names.copy()
    assert op.tl.fit(messy, n_factors=2, views=["rna", "mutations"], key_added="mine") is None
    assert_follows_names(messy, ["rna", "mutations"], "mine")
    assert messy.obs_names.equals(order) and list(messy.uns) == ["mine"]
    assert type(messy.obsm["X_mine"]) is np.ndarray


def test_the_global_order_need_not_be_that_of_the_modalities(messy):
    shuffled = messy[::-1, np.random.default_rng(0).permutation(messy.n_vars)].copy()
    op.tl.fit(shuffled, n_factors=2)
    assert_follows_names(shuffled, shuffled.mod)


@pytest.mark.parametrize("copy", [False, True])
def test_modalities_filtered_without_update(messy, copy):
    dropped = messy["rna"].obs_names[:5]
    for name, part in messy.mod.items():
        messy.mod[name] = part[~part.obs_names.isin(dropped), 2:].copy()
    result = op.tl.fit(messy, n_factors=2, copy=copy) or messy
    assert result.n_obs == 55
    assert_follows_names(result, result.mod)


def test_a_sample_that_was_not_fitted_gets_zero_in_obsm_and_no_row_in_the_table(messy):
    op.tl.fit(messy, n_factors=2, views="protein")
    fitted = messy.obs_names.isin(messy["protein"].obs_names)
    assert (messy.obsm["X_omicsprior"].any(1) == fitted).all()
    assert op.get.scores(messy).index.tolist() == messy.obs_names[fitted].tolist()


def is_untouched(data):
    parts = (data, *getattr(data, "mod", {}).values())
    return not any(
        "omicsprior" in name
        for part in parts
        for name in (*part.uns, *part.obsm, *part.varm, *part.var)
    )


def test_copy_leaves_the_original(messy):
    assert_follows_names(op.tl.fit(messy, n_factors=2, copy=True), messy.mod)
    assert is_untouched(messy)


def test_a_slice_never_reaches_its_parent(messy):
    part, single = messy[:40], messy["rna"][:40]
    of_views = mudata.MuData({"rna": messy["rna"][:40]})
    for data in (part, single, of_views):
        op.tl.fit(data, n_factors=2)
        assert len(op.get.scores(data)) == 40 and not data.is_view
    assert_follows_names(part, part.mod)
    assert is_untouched(messy)


def test_amending_a_slice_never_reaches_its_parent(messy):
    op.tl.fit(messy, n_factors=2)
    part = messy[:40]
    _store.amend(part, "omicsprior", tables={"extra": pd.DataFrame({"a": ["x"]})})
    assert "extra" in part.uns["omicsprior"] and "extra" not in messy.uns["omicsprior"]


def test_backed_objects_are_written_in_memory_but_not_copied(messy, tmp_path):
    messy["protein"].write(tmp_path / "a.h5ad")
    messy.write(tmp_path / "m.h5mu")
    single = anndata.read_h5ad(tmp_path / "a.h5ad", backed="r")
    for data in (single, mudata.read_h5mu(tmp_path / "m.h5mu", backed=True)):
        with pytest.raises(ValueError, match="backed"):
            op.tl.fit(data, n_factors=2, copy=True)
        op.tl.fit(data, n_factors=2)
        np.testing.assert_array_equal(op.get.scores(data), data.obsm["X_omicsprior"])


@pytest.mark.parametrize("key", ["a/b", "", "pca", "line\nbreak"])
def test_a_key_that_would_break_or_destroy_something_is_refused(messy, key):
    messy.uns["pca"] = {"variance": 1}
    with pytest.raises(ValueError, match="key_added"):
        op.tl.fit(messy, n_factors=2, key_added=key)


def test_a_key_that_would_destroy_something_in_a_modality_is_refused(messy):
    messy["rna"].uns["pca"] = {"variance": 1}
    messy["rna"].obsm["X_pca"] = np.ones((messy["rna"].n_obs, 2))
    with pytest.raises(ValueError, match="of view 'rna' holds something else"):
        op.tl.fit(messy, n_factors=2, key_added="pca")
    assert (messy["rna"].obsm["X_pca"] == 1).all()


@pytest.mark.parametrize("tool", ["fit", "sensitivity"])
def test_a_modalitys_own_result_is_replaced_only_when_asked(messy, tool):
    options = {"n_factors": 2} | ({"priors": {"a": op.Prior(df=9)}} if tool != "fit" else {})
    run, rna = partial(getattr(op.tl, tool), messy, **options), messy["rna"]
    op.tl.fit(rna, n_factors=1)
    with pytest.raises(ValueError, match=r"'rna' holds a result of its own.*overwrite=True"):
        run()
    assert "omicsprior" not in run(copy=True)["rna"].uns
    assert "omicsprior" in rna.uns and rna.obsm["X_omicsprior"].shape[1] == 1
    run(overwrite=True)
    assert_follows_names(messy, messy.mod)
    assert "omicsprior" not in rna.uns


def test_later_calls_spare_a_modalitys_own_result(messy):
    op.tl.sensitivity(messy, n_factors=2, priors={"a": op.Prior(df=9)})
    op.tl.fit(messy["rna"], n_factors=1)
    op.tl.add_settings(messy, {"b": op.Prior(df=3)})
    assert messy["rna"].varm["omicsprior_loadings"].shape[1] == 1
    with pytest.raises(ValueError, match=r"'rna' holds a result of its own.*copy=True"):
        op.tl.project(mudata.MuData({"rna": messy["rna"]}), messy)


def test_a_setting_that_changes_nothing_has_the_tables_of_the_reference(messy):
    priors = {"other": op.Prior(df=9), "idle": op.Prior(enrichment=15)}
    op.tl.sensitivity(messy, n_factors=2, priors=priors)
    for accessor in (op.get.scores, op.get.loadings, op.get.pathways):
        pd.testing.assert_frame_equal(accessor(messy, setting="idle"), accessor(messy))
        with pytest.raises(ValueError, match="no setting 'absent'"):
            accessor(messy, setting="absent")


def test_fit_replaces_a_sensitivity_analysis_only_when_asked(messy):
    op.tl.sensitivity(messy, n_factors=2, priors={"other": op.Prior(df=9)})
    with pytest.raises(ValueError, match="overwrite=True"):
        op.tl.fit(messy, n_factors=2)
    assert "claims" in messy.uns["omicsprior"]
    op.tl.fit(messy, n_factors=2, overwrite=True)
    assert "claims" not in messy.uns["omicsprior"]
    op.tl.fit(messy, n_factors=1)
    assert messy.obsm["X_omicsprior"].shape[1] == 1


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"delta": 0}, ValueError),
        ({"delta": "big"}, TypeError),
        ({"max_draws_mb": -1}, ValueError),
        ({"prior": {"df": 4}}, TypeError),
        ({"n_factor": 2}, TypeError),
        ({"chains": 0}, ValueError),
    ],
)
def test_bad_options_leave_the_object_unchanged(messy, options, error):
    with pytest.raises(error, match=next(iter(options))):
        op.tl.fit(messy, **options)
    assert is_untouched(messy)


def test_stored_draws_keep_within_their_size(messy):
    def size(limit):
        stored = _store.read(op.tl.fit(messy, n_factors=2, max_draws_mb=limit, copy=True))
        assert stored.draws().loadings.shape[::2] == (4, 81)
        return sum(array.nbytes for name, array in stored.arrays.items() if "draws" in name)

    assert 40_000 < size(0.05) <= 50_000 < size(32)


def test_a_file_of_draws_never_replaces_another_file(messy, tmp_path):
    messy.write(tmp_path / "study.h5mu")
    for path in (tmp_path / "study.h5mu", tmp_path / "nowhere" / "draws.h5", tmp_path):
        with pytest.raises(ValueError, match="draws"):
            op.tl.fit(messy, n_factors=2, draws_file=path)
    assert mudata.read_h5mu(tmp_path / "study.h5mu").n_obs == messy.n_obs


def test_draws_of_another_run_are_not_taken_for_ours(messy, tmp_path):
    first = op.tl.fit(messy, n_factors=2, draws_file=tmp_path / "d.h5", copy=True)
    assert op.get.posterior(first, setting="reference").posterior.sizes["draw"] == 20
    op.tl.fit(messy, n_factors=1, draws_file=tmp_path / "d.h5")
    with pytest.raises(ValueError, match="another run"):
        op.get.posterior(first, setting="reference")
    assert [path.name for path in tmp_path.iterdir()] == ["d.h5"]


def test_added_settings_join_the_file_of_draws_only_where_it_still_is(messy, tmp_path):
    path = tmp_path / "d.h5"
    op.tl.sensitivity(messy, n_factors=2, priors={"a": op.Prior(df=9)}, draws_file=path)
    op.tl.add_settings(messy, {"b": op.Prior(df=3)})
    assert all("loadings" in op.get.posterior(messy, setting=name).posterior for name in "ab")
    path.unlink()
    op.tl.add_settings(messy, {"c": op.Prior(df=20)})
    assert len(op.get.loadings(messy, setting="c")) == 162 and not list(tmp_path.iterdir())


def test_an_interrupted_run_leaves_object_and_folder_unchanged(messy, tmp_path, monkeypatch):
    def interrupted(problem, settings, sampling):
        yield "reference", make_fit(problem, np.ones((problem.n_features, 2)), length=20)
        raise KeyboardInterrupt

    monkeypatch.setattr("omicsprior.tl._analysis.sample", interrupted)
    with pytest.raises(KeyboardInterrupt) as _traceback_still_held:
        op.tl.sensitivity(messy, n_factors=2, draws_file=tmp_path / "d.h5")
    assert is_untouched(messy) and not list(tmp_path.iterdir())


def test_a_fit_leaves_no_intervals_of_an_earlier_projection(messy):
    messy.obsm["omicsprior_lower"] = np.zeros((messy.n_obs, 5))
    op.tl.fit(messy, n_factors=2)
    assert "omicsprior_lower" not in messy.obsm


def test_leading_genes_have_the_pathways_names_not_the_datas_ids(messy, monkeypatch):
    def all_active(problem, settings, sampling):
        active = hand_made.indicators(np.ones((4, 20, 1, 1), bool))
        yield "reference", make_fit(problem, np.c_[15:0:-1], length=20, **active)

    monkeypatch.setattr("omicsprior.tl._analysis.sample", all_active)
    data = messy["protein"].copy()
    symbols = data.var["symbol"] = data.var_names.tolist()
    data.var_names = [f"antibody{i}" for i in range(15)]
    op.tl.fit(data, {"set": symbols[3:9]}, n_factors=1, gene_column="symbol", map_ids=False)
    assert op.get.pathways(data)["leading_genes"].item() == ", ".join(symbols[3:9])
    assert op.get.leading_genes(data)["feature"].tolist() == data.var_names[3:9].tolist()


@pytest.mark.parametrize("diverged", [True, False])
def test_rotation_keeps_the_mark_of_divergences(messy, monkeypatch, diverged):
    def sample(problem, settings, sampling):
        rng = np.random.default_rng(0)
        fit = hand_made.make_fit(problem, rng.normal(size=(problem.n_features, 2)), length=200)
        scores = fit.draws.scores + rng.normal(0, 0.1, fit.draws.scores.shape).astype(np.float32)
        fit = replace(fit, draws=replace(fit.draws, scores=scores))
        yield "reference", fit.as_diverged() if diverged else fit

    monkeypatch.setattr("omicsprior.tl._analysis.sample", sample)
    blind = op.Prior(df=np.inf, learn_scale=False, scale=0.5)
    op.tl.fit(messy, n_factors=2, prior=blind)
    assert op.get.diagnostics(messy)["converged"].tolist() == [not diverged] * 2


def test_the_fingerprint_is_stored(messy):
    op.tl.fit(messy, n_factors=2)
    assert op.get.run(messy)["fingerprint"] == read_study(messy).fingerprint


def test_every_kind_of_column_becomes_portable():
    columns = {
        "text": pd.array(["a", None], "string"),
        "whole": pd.array([1, None], "Int64"),
        "flag": pd.array([True, False], "boolean"),
        "numbers": np.array([1.5, None], object),
        "levels": pd.Categorical([1, 2]),
        "mixed": ["a", 1],
    }
    table = portable(pd.DataFrame(columns, index=["x", "y"]))
    assert table.index.tolist() == [0, 1]
    kinds = ["category", "float64", "bool", "float64", "float64", "category"]
    assert table.dtypes.astype(str).tolist() == kinds
    assert table["mixed"].tolist() == ["a", "1"] and table["text"].isna().tolist() == [False, True]
