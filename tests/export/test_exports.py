"""The exports, opened by the tools they are for."""

import matplotlib.pyplot as plt
import mofax
import mudata
import muon
import numpy as np
import pandas as pd
import pytest
import scanpy as sc

import omicsprior as op
from omicsprior.export._csv import _as_text
from tests.messy import GROWTH, RESPONSE
from tests.predict.fitted import VIEWS, fitted


@pytest.fixture
def data():
    plt.switch_backend("agg")
    yield fitted()
    plt.close("all")


def test_csv_files_hold_the_tables(data, tmp_path):
    folder = tmp_path / "new folder"
    assert folder / "diagnostics.csv" in op.export.csv(data, folder)
    loadings = pd.read_csv(folder / "loadings.csv")
    assert loadings["feature"].tolist() == op.get.loadings(data)["feature"].tolist()
    np.testing.assert_allclose(loadings["mean"], op.get.loadings(data)["mean"], rtol=1e-6)
    scores = pd.read_csv(folder / "scores.csv").pivot(index="sample", columns="factor")["mean"]
    np.testing.assert_allclose(scores, op.get.scores(data).sort_index(), rtol=1e-6)
    assert set(pd.read_csv(folder / "variance_by_group.csv")["group"]) == {"'=high", "low/é"}
    with pytest.raises(FileExistsError):
        op.export.csv(data, folder)


def test_text_never_starts_a_formula_and_numbers_keep_their_sign():
    risky = ["=1+1", "+a", "-a", "@a", "\ta", "\ra", "  =a", "'=1+1"]
    table = _as_text(pd.DataFrame({"name": [*risky, "a=b"], "value": -1.0}))
    assert table["name"].tolist() == [*(f"'{name}" for name in risky), "a=b"]
    assert (table["value"] == -1).all()


def test_muon_and_scanpy_plot_the_slots_after_saving(data, tmp_path):
    op.export.mofa_slots(data)
    data.write(tmp_path / "a.h5mu")
    back = mudata.read_h5mu(tmp_path / "a.h5mu")
    points = muon.pl.mofa(back, show=False).collections[0].get_offsets()
    np.testing.assert_allclose(points, op.get.scores(data))
    sc.pl.ranking(back, "varm", "LFs", indices=np.arange(2), include_lowest=True, show=False)
    top = back.var_names[back.varm["omicsprior_loadings"][:, 0].argmax()]
    assert plt.gcf().axes[0].texts[0].get_text() == top


def test_real_mofa_results_are_not_replaced(data):
    data.obsm["X_mofa"] = np.zeros((90, 3))
    with pytest.raises(ValueError, match="overwrite"):
        op.export.mofa_slots(data)
    op.export.mofa_slots(data, overwrite=True)
    op.export.mofa_slots(data)
    assert data.obsm["X_mofa"].shape == (90, 2)


@pytest.fixture
def model(data, tmp_path):
    opened = mofax.mofa_model(str(op.export.mofa_hdf5(data, tmp_path / "model.hdf5")))
    yield opened
    opened.close()


def test_mofax_reads_the_same_numbers(data, model):
    assert model.views == list(VIEWS)
    scores = op.get.scores(data)
    np.testing.assert_allclose(model.get_factors(df=True).loc[scores.index], scores)
    weights = model.get_weights(df=True).loc[data.var_names]
    np.testing.assert_allclose(weights, data.varm["omicsprior_loadings"])
    assert model.metadata["batch"].loc[scores.index].tolist() == data.obs["batch"].tolist()
    r2 = model.get_r2().set_index(["Group", "View", "Factor"])["R2"]
    own = op.get.variance_by_group(data).set_index(["group", "view", "factor"])["mean"]
    assert r2["=high", "tpm", "Factor2"] == pytest.approx(100 * own["=high", "tpm", "Factor2"])

    written = model.get_data(views="tpm", features=["t3"], df=True)["t3"]
    logged = np.log(data["tpm"].to_df()["t3"]).reindex(written.index)
    assert written.isna().sum() == 20
    np.testing.assert_allclose(written, (logged - logged.mean()) / logged.std(ddof=0), atol=1e-6)


@pytest.mark.parametrize(
    ("plot", "options"),
    [
        (mofax.plot_factors_scatter, {"color": "batch"}),
        (mofax.plot_weights, {}),
        (mofax.plot_weights_heatmap, {}),
        (mofax.plot_r2, {}),
        (mofax.plot_data_overview, {}),
    ],
)
def test_mofax_plots(model, plot, options):
    drawn = plot(model, **options)
    figure = drawn if isinstance(drawn, plt.Figure) else plt.gcf()
    assert any(axes.has_data() for axes in figure.axes)


def test_a_messy_analysis_is_exported_with_its_names_whole(analysed, tmp_path):
    op.export.csv(analysed, tmp_path)
    pathways = pd.read_csv(tmp_path / "pathways.csv")
    assert {RESPONSE, f"'{GROWTH}"} < set(pathways["pathway"])
    assert pathways["setting"].unique().tolist() == op.get.settings(analysed)["setting"].tolist()
    assert len(pd.read_csv(tmp_path / "claims.csv")) == len(op.get.claims(analysed))

    model = mofax.mofa_model(str(op.export.mofa_hdf5(analysed, tmp_path / "model.hdf5")))
    assert model.shape == (60, len(op.get.features(analysed)))
    assert model.likelihoods == ["gaussian", "gaussian", "bernoulli"]
    model.close()
