"""`op.tl.associate`, and its verdicts on hand-made settings."""

import numpy as np
import pytest
from scipy import stats

import omicsprior as op
from omicsprior._inputs.variables import Variable
from omicsprior._predict.association import ScoreDraws, SettingScores, association_tables
from tests.predict.fitted import fitted

rng = np.random.default_rng(0)
X = np.repeat([0.0, 1.0], 30)
NOISE = np.tile(rng.normal(size=(30, 1)), (2, 1))
FOLLOWS = NOISE + 2 * X[:, None]


def setting(mean, converged=True, plausible=True):
    return SettingScores(mean, np.array([converged]), np.array([400.0]), plausible)


def finding(reference, others, wobble=0.01):
    draws = reference.mean + wobble * np.linspace(-1.7, 1.7, 50)[:, None, None] * X[:, None]
    settings = {"reference": reference, **others}
    tables = association_tables(
        [Variable("x", "1", X)], None, settings, ScoreDraws(draws, np.arange(60)), ["Factor1"], 0.05
    )
    return tables["associations"].iloc[0]


@pytest.mark.parametrize(
    ("reference", "others", "verdict", "blamed"),
    [
        (setting(NOISE), {}, "not found", ""),
        (setting(FOLLOWS), {}, "untested", ""),
        (setting(FOLLOWS), {"a": setting(FOLLOWS)}, "robust", ""),
        (setting(FOLLOWS), {"a": setting(FOLLOWS), "b": setting(NOISE)}, "sensitive", "b"),
        (setting(FOLLOWS), {"a": setting(NOISE), "b": setting(-FOLLOWS)}, "sensitive", "b"),
        (setting(FOLLOWS), {"a": setting(NOISE, converged=False)}, "unresolved", "a"),
        (setting(FOLLOWS, converged=False), {"a": setting(FOLLOWS)}, "unresolved", ""),
        (setting(FOLLOWS), {"a": setting(NOISE, plausible=False)}, "untested", ""),
    ],
)
def test_verdicts(reference, others, verdict, blamed):
    found = finding(reference, others)
    assert (found["verdict"], found["setting"]) == (verdict, blamed)


def test_uncertain_scores_widen_the_interval_and_withhold_the_verdict():
    sure, unsure = (finding(setting(FOLLOWS), {"a": setting(FOLLOWS)}, w) for w in (0, 1.5))
    exact = stats.ttest_ind(FOLLOWS[30:, 0], FOLLOWS[:30, 0]).confidence_interval()
    np.testing.assert_allclose([sure["lower"], sure["upper"]], exact)
    assert unsure["lower"] < 0
    assert unsure["verdict"] == "unresolved"


def test_a_real_fit_follows_the_planted_label_and_not_the_declared_batch():
    data = fitted()
    data.obs["name"] = data.obs_names
    data.obs["age"] = np.where(np.arange(90) < 5, np.nan, np.random.default_rng(1).random(90))
    op.tl.associate(data)
    table = op.get.associations(data).set_index(["column", "factor"])
    assert set(table.index.get_level_values("column")) == {"batch", "kind", "age"}
    assert table.loc["kind", "q_value"].min() < 1e-10
    assert (table.loc[["batch", "age"], "verdict"] == "not found").all()
    assert table.loc["age", "n"].tolist() == [85, 85]
    with pytest.raises(ValueError, match="90 distinct values"):
        op.tl.associate(data, "name")


def test_infinite_values_count_as_missing_unless_their_column_is_named(caplog):
    data = fitted()
    data.obs["gaps"] = np.r_[np.nan, np.nan, data.obsm["X_omicsprior"][2:, 0]]
    data.obs["ratio"] = np.r_[np.inf, -np.inf, data.obs["gaps"].iloc[2:]]
    data.obs["useless"] = np.r_[np.inf, -np.inf, np.ones(88)]
    op.tl.associate(data)
    table = op.get.associations(data).set_index("column")[["effect", "p_value", "n"]]
    np.testing.assert_allclose(table.loc["ratio"], table.loc["gaps"])
    assert "useless" not in table.index
    assert "`obs['ratio']` has 2 infinite values" in caplog.text
    with pytest.raises(ValueError, match="infinite"):
        op.tl.associate(data, "ratio")


def test_donors_become_the_units():
    data = fitted()
    data.obs["patient"] = np.arange(90) // 9
    data.obs["arm"] = data.obs["patient"] % 2
    table = op.get.associations(op.tl.associate(data, "arm", donor="patient", copy=True))
    means = op.get.scores(data).groupby(data.obs["patient"]).mean()
    assert set(table["compared"]) == {"between donors"}
    expected = stats.ttest_ind(means[1::2], means[::2]).pvalue
    np.testing.assert_allclose(table["p_value"], expected, rtol=1e-4)
    assert "associations" not in data.uns["omicsprior"]
    piece = op.tl.associate(data[:54], "arm", donor="patient", copy=True)
    assert set(op.get.table(piece, "associations")["n"]) == {6}


def test_every_setting_of_an_analysis_is_consulted(analysed):
    data = op.tl.associate(analysed, "response", copy=True)
    best = op.get.associations(data).nlargest(1, "r2").iloc[0]
    assert 0.8 < best["r2_lower"] < best["r2"] < best["r2_upper"]
    evidence = op.get.association_evidence(data).query("factor == @best.factor")
    assert evidence["setting"].tolist() == op.get.settings(data)["setting"].tolist()
    for row in evidence.itertuples():
        scores = op.get.scores(data, setting=row.setting)[best["factor"]]
        assert row.r2_of_means == pytest.approx(scores.corr(data.obs["response"]) ** 2, rel=1e-5)
