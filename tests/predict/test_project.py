"""`op.tl.project` and `op.tl.impute` on a real fit."""

import mudata
import numpy as np
import pytest

import omicsprior as op
from tests.predict.fitted import N_FITTED, VIEWS, fitted, only, simulated

NEW = slice(N_FITTED, None)
SCORES = "X_omicsprior"


@pytest.fixture(scope="module")
def fit(tmp_path_factory):
    path = tmp_path_factory.mktemp("fit") / "fit.h5mu"
    fitted().write(path)
    return mudata.read_h5mu(path)


def projected(new, fit, **options):
    op.tl.project(new, fit, **options)
    return new.obsm[SCORES]


def test_fitted_samples_land_on_their_own_scores(fit):
    again = fit.copy()
    np.testing.assert_allclose(projected(again, fit), fit.obsm[SCORES], atol=0.05)
    ratio = op.get.score_intervals(again)["sd"] / op.get.score_intervals(fit)["sd"]
    assert ratio.median() == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize("views", [VIEWS, ["rna"], ["reads"], ["mutations"]])
def test_new_samples_recover_the_truth_from_any_view(fit, views):
    whole = simulated()
    truth = whole.obsm["truth"]
    known = np.c_[truth, np.ones(150), np.arange(150) % 2]
    own = op.get.scores(fit).sort_index()
    expected = known[NEW] @ np.linalg.lstsq(known[:N_FITTED], own)[0]
    new = only(whole, views, NEW)
    assert np.corrcoef(projected(new, fit)[:, 0], expected[:, 0])[0, 1] > 0.7
    inside = (new.obsm["omicsprior_lower"] < expected) & (expected < new.obsm["omicsprior_upper"])
    assert inside.mean() > 0.85
    np.testing.assert_array_equal(op.get.scores(new), new.obsm[SCORES])


def test_a_sample_is_placed_alike_alone_or_shuffled(fit):
    new = only(simulated(), VIEWS, NEW)
    together = projected(new.copy(), fit)
    np.testing.assert_allclose(projected(only(new, VIEWS, [7]), fit), together[[7]], atol=1e-5)
    backwards = only(new, VIEWS, slice(None, None, -1))
    for name in VIEWS:
        backwards.mod[name] = backwards[name][:, ::-1].copy()
    np.testing.assert_allclose(projected(backwards, fit), together[::-1], atol=1e-5)


@pytest.mark.parametrize("name", ["tpm", "reads"])
def test_absent_features_count_as_missing_cells(fit, name):
    whole = simulated()
    blanked = whole[name][NEW].copy()
    blanked.obs = whole.obs[NEW]
    narrow = blanked[:, 5:].copy()
    blanked.X[:, :5] = np.nan
    np.testing.assert_allclose(projected(narrow, fit), projected(blanked, fit), atol=1e-5)


def test_a_projection_survives_saving(fit, tmp_path):
    new = op.tl.project(only(simulated(), ["rna"], NEW), fit, copy=True)
    new.write(tmp_path / "new.h5mu")
    back = mudata.read_h5mu(tmp_path / "new.h5mu")
    assert op.get.score_intervals(back).equals(op.get.score_intervals(new))
    with pytest.raises(ValueError, match="projected scores"):
        op.tl.project(new, back)


def unlog(new):
    new["rna"].layers["logged"] = np.exp(new["rna"].layers["logged"])


def as_counts(new):
    new["rna"].layers["logged"] = np.rint(1.7 * new["rna"].layers["logged"])


def test_a_few_extreme_features_are_projected_with_a_warning(fit, caplog):
    new = only(simulated(), VIEWS, NEW)
    new["rna"].layers["logged"][:, :2] += 100
    assert np.isfinite(projected(new, fit)).all()
    assert "times as far" in caplog.text


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (unlog, "times as far"),
        (as_counts, "times as far"),
        (lambda new: new.obs.pop("batch"), "no column 'batch'"),
        (lambda new: new.obs.__setitem__("batch", "c"), "never fitted"),
        (lambda new: new["reads"].X.__setitem__(0, 0.5), "whole numbers"),
        (lambda new: setattr(new["tpm"], "var_names", list("abcdefghijkl")), "none of the fitted"),
    ],
)
def test_unlike_data_are_refused_and_left_unchanged(fit, spoil, message):
    new = only(simulated(), VIEWS, NEW)
    spoil(new)
    with pytest.raises(ValueError, match=message):
        op.tl.project(new, fit)
    assert SCORES not in new.obsm
    assert not new.uns


def test_a_fit_is_never_replaced(fit):
    with pytest.raises(ValueError, match="would replace"):
        op.tl.project(fit, fit)
    piece = fit[:10]
    op.tl.project(piece, fit)
    assert (op.get.run(piece)["kind"], op.get.run(fit)["kind"]) == ("projection", "fit")


def test_a_missing_view_is_imputed_on_the_scale_of_the_data(fit):
    result = op.tl.impute(fit)
    assert result.obs_names.tolist() == fit.obs_names.tolist()
    tpm = result["tpm"]
    truth, gap = simulated()["tpm"][tpm.obs_names].X, tpm.layers["imputed"]
    assert gap.sum() == 20 * 12
    np.testing.assert_allclose(tpm.X[~gap], truth[~gap])
    assert np.sqrt(np.mean(np.log(tpm.X / truth)[gap] ** 2)) < 0.62  # the noise alone gives 0.5
    assert 0.9 < ((tpm.layers["lower"] < truth) & (truth < tpm.layers["upper"]))[gap].mean() < 1


def test_views_that_new_samples_lack_are_imputed(fit):
    whole = simulated()
    result = op.tl.impute(only(whole, ["rna"], NEW), fit, views=["mutations", "reads"])
    truth = whole["mutations"][NEW].X
    assert np.mean((result["mutations"].X - truth) ** 2) < 0.8 * truth.var(axis=0).mean()
    reads, counted = result["reads"], whole["reads"][NEW].X
    assert ((reads.layers["lower"] <= counted) & (counted <= reads.layers["upper"])).mean() > 0.88
