"""`sensitivity`, and the calls that take up its stored result."""

import anndata
import numpy as np
import pandas as pd
import pytest

import omicsprior as op
from omicsprior.tl import _analysis
from tests.verdicts.studies import QUICK, pathway_study

LATER = {"unstructured": op.Prior(membership="none"), "no B": op.Prior(leave_out="B again")}


def study():
    data, pathways = pathway_study(0)
    return data, pathways | {"B again": pathways["B"]}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    data, pathways = study()
    op.tl.sensitivity(data, pathways, n_factors=2, thresholds={"top_features": 3}, **QUICK)
    data.write(path := tmp_path_factory.mktemp("verdicts") / "analysed.h5ad")
    return path


@pytest.fixture
def data(saved):
    return anndata.read_h5ad(saved)


@pytest.fixture
def fitted_names(monkeypatch):
    names, sample = [], _analysis.sample

    def watched(problem, settings, sampling):
        names.extend(settings)
        return sample(problem, settings, sampling)

    monkeypatch.setattr(_analysis, "sample", watched)
    return names


def test_the_default_grid_keeps_true_claims_and_skips_a_change_that_is_none(data):
    claims = op.get.claims(data)
    assert set(claims.query("kind in ['factor', 'pathway']")["verdict"]) == {"robust"}
    assert (claims["kind"] == "feature").sum() == 6
    roles = op.get.settings(data).set_index("setting")["role"]
    assert roles["flat confidences"] == "same as reference"
    assert set(op.get.claim_evidence(data)["setting"]) == set(roles.index[roles == "planned"])
    assert (roles == "planned").sum() == 7


def test_settings_added_later_reuse_the_fits_and_equal_those_planned(data, fitted_names):
    before = op.get.claim_evidence(data)
    data.obs["first"] = data.X[:, 0]
    op.tl.associate(data, "first")
    op.tl.add_settings(data, LATER, **QUICK)
    assert "associations" not in data.uns["omicsprior"]
    assert fitted_names == list(LATER)
    assert op.get.settings(data)["role"].tolist()[-2:] == ["added later"] * 2
    planned = op.tl.sensitivity(
        *study(), n_factors=2, priors=LATER, thresholds={"top_features": 3}, copy=True, **QUICK
    )
    after = op.get.claim_evidence(data)
    later = after["setting"].isin(list(LATER))
    for found, expected in (
        (after[later], op.get.claim_evidence(planned)),
        (after[~later], before),
    ):
        pd.testing.assert_frame_equal(
            found.reset_index(drop=True), expected, check_categorical=False, atol=1e-6
        )
    enriched = op.get.enrichment(data).query("q_value < 0.01")
    assert enriched[["pathway", "factor"]].to_numpy().tolist() == [
        ["A", "Factor1"],
        ["B | B again", "Factor2"],
    ]


def test_other_data_likelihoods_ranks_and_names_in_use_are_refused(data, fitted_names):
    edited, entry = data.copy(), data.uns["omicsprior"]
    edited.X[0, 0] += 1
    for other in (edited, data[:-1].copy(), data[:, 1:].copy()):
        with pytest.raises(ValueError, match="differ from those of the stored analysis"):
            op.tl.add_settings(other, LATER)
    for option in ({"n_factors": 3}, {"likelihood": "counts"}):
        with pytest.raises(TypeError, match="keep the data, likelihoods, rank"):
            op.tl.add_settings(data, LATER, **option)
    with pytest.raises(ValueError, match="another setting"):
        op.tl.add_settings(data, {"normal tails": op.Prior()})
    assert data.uns["omicsprior"] is entry
    assert not fitted_names


@pytest.mark.parametrize(
    ("priors", "message"),
    [
        ([op.Prior()], "mapping from name"),
        ({"reference": op.Prior()}, "another setting"),
        ({"": op.Prior()}, "printable text"),
        ({"x": {"df": 3}}, "must be an `op.Prior`"),
        ({"fine": op.Prior(df=3), "x": op.Prior(leave_out="nope")}, "nope"),
        ({"x": op.Prior(confidence_power=2)}, "nothing would be tested"),
        ({}, "nothing would be tested"),
    ],
)
def test_bad_settings_are_refused_before_sampling(priors, message, fitted_names):
    data, pathways = study()
    with pytest.raises((ValueError, TypeError), match=message):
        op.tl.sensitivity(data, pathways, n_factors=2, priors=priors)
    assert not (fitted_names or data.uns or data.obsm)


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ({"feature": "g3", "delta": 0.33}, "robust"),
        ({"feature": "g3", "delta": 1.2}, "unsupported"),
        ({"feature": "g30"}, "unsupported"),
        ({"feature": "g3", "direction": "up"}, "robust"),
        ({"feature": "g3", "direction": "down"}, "unsupported"),
        ({"pathway": "A"}, "robust"),
        ({"pathway": "B again"}, "unsupported"),
        ({"pathway": ["C", "A"]}, "robust"),
        ({"pathway": "A", "direction": "up"}, "robust"),
        ({"pathway": "C", "direction": "up"}, "unsupported"),
    ],
)
def test_a_claim_of_the_user_s_own_needs_no_measurements(data, claim, verdict):
    data.X = None
    assert op.tl.check_claim(data, factor=1.0, **claim)["verdict"].item() == verdict


def test_a_stated_claim_can_be_sensitive(data):
    strong = op.Prior(scale=0.035, learn_scale=False, df=np.inf, enrichment=1)
    op.tl.add_settings(data, {"strong": strong}, **QUICK)
    top = data.var_names[data.varm["omicsprior_loadings"][:, 1].argmax()]
    found = op.tl.check_claim(data, factor="Factor2", feature=top, delta=0.5)
    assert found[["verdict", "setting"]].iloc[0].tolist() == ["sensitive", "strong"]


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ({"factor": 0, "feature": "g3"}, "No factor 'Factor0'"),
        ({"factor": 1, "feature": "G3"}, "No feature 'G3'"),
        ({"factor": 1}, "either"),
        ({"factor": 1, "pathway": "A", "delta": 0.2}, "`delta`"),
    ],
)
def test_a_claim_that_makes_no_sense_is_refused(data, claim, message):
    with pytest.raises(ValueError, match=message):
        op.tl.check_claim(data, **claim)


def test_tipping_reuses_fits_reweights_near_points_and_refits_far_ones(data, fitted_names):
    claims = op.get.claims(data)
    op.tl.tipping(data, enrichment=[1.02, 2, 5.5], inclusion=[0.5], **QUICK)
    assert fitted_names == ["tipping: enrichment 1.02"]
    curve = op.get.tipping(data).query("subject == 'A' and parameter == 'enrichment'")
    assert curve["method"].tolist() == ["refit", "refit", "reference", "reweighted"]
    # An enrichment near 1 leaves the prior probability, 1.5 / 7, nearly as it was.
    assert 0.21 < curve["probability"].iloc[0] < 0.4
    ranges = op.get.tipping_ranges(data).query("subject == 'A'")
    assert ranges["lower_end"].tolist() == ["tips", "open"]
    assert 1.02 < ranges["lower"].iloc[0] < 2
    assert not op.get.power_scaling(data)["flagged"].any()
    pd.testing.assert_frame_equal(op.get.claims(data), claims)


def test_tipping_finds_the_reference_when_every_inclusion_is_fixed():
    data, pathways = pathway_study(0)
    imposed = op.Prior(inclusion={"A": [1, 0], "B": [0, 1], "C": 0, "D": 0})
    options = {"prior": imposed, "priors": {"free": op.Prior()}, "max_sweeps": 100, "chains": 2}
    op.tl.sensitivity(data, pathways, n_factors=2, **options, **QUICK)
    op.tl.tipping(data, enrichment=[5], inclusion=[0.2, 0.9, 5], **QUICK)
    ranges = op.get.tipping_ranges(data).query("subject == 'A'")
    assert ranges["reference"].tolist() == [5, 1]


def test_ranks_are_compared_apart_from_the_verdicts(data):
    claims = op.get.claims(data)
    op.tl.compare_ranks(data, [1, 3], max_sweeps=1500, **QUICK)
    assert op.get.ranks(data)["fate"].tolist() == ["stable", "vanished", "stable", "stable"]
    found = op.get.table(data, "rank_pathways")["probability"]
    np.testing.assert_allclose(found, [1, np.nan, 1, 1], atol=0.02)
    pd.testing.assert_frame_equal(op.get.claims(data), claims)


def test_a_study_without_pathways_or_claims_gives_empty_tables(tmp_path):
    noise = anndata.AnnData(np.random.default_rng(0).normal(size=(60, 20)))
    noise.obs_names = [f"s{j}" for j in range(60)]
    shrunk = op.Prior(scale=0.01)
    options = {"prior": shrunk, "priors": {"same": shrunk}, "max_sweeps": 200}
    op.tl.sensitivity(noise, n_factors=1, **options, **QUICK)
    op.tl.tipping(noise, **QUICK)
    noise.write(tmp_path / "noise.h5ad")
    again = anndata.read_h5ad(tmp_path / "noise.h5ad")
    assert op.get.claims(again).empty
    assert op.get.tipping_ranges(again).empty
