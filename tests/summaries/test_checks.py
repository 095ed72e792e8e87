from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.stats import halfnorm, norm

from omicsprior._store.summary_tables import summary_tables
from omicsprior._summaries import summarise
from omicsprior._summaries.checks.findings import findings_table
from omicsprior._summaries.labels import Labels
from omicsprior._summaries.tables import problem_tables, reference_tables, setting_tables
from omicsprior.tl._analysis import _warn
from tests.summaries.hand_made import indicators, make_fit, make_prior, make_problem, noise

N, P = 300, 60
SCORES = np.linalg.qr(np.c_[np.ones(N), np.random.default_rng(3).normal(size=(N, 2))])[0][:, 1:]
SCORES = SCORES * np.sqrt(N)
LOADINGS = np.kron(np.eye(2), np.resize([1.0, -1.0], (P // 2, 1)))
VALUES = SCORES @ LOADINGS.T + noise(N, P)


def tables_of(problem, fit, prior=None, *, depth=None, group=None):
    prior, labels = prior or make_prior(problem), Labels.of(problem)
    summary = summarise(problem, prior, fit)
    depth = noise(problem.n_samples, len(problem.views)) if depth is None else depth
    tables = {
        **problem_tables(problem, labels, problem.features),
        **summary_tables(summary, labels),
        **setting_tables(problem, prior, fit, summary, labels),
        **reference_tables(problem, prior, fit, summary, labels, depth=depth, group=group),
    }
    return tables | {"findings": findings_table(tables)}


def checked(values=VALUES, loadings=LOADINGS, scores=SCORES, *, view_sizes=None, **changes):
    problem = make_problem(values, loadings.shape[1], view_sizes=view_sizes)
    further = {name: changes.pop(name, None) for name in ("depth", "group")}
    return tables_of(problem, make_fit(problem, loadings, scores=scores, **changes), **further)


def found(tables):
    return set(zip(tables["findings"]["check"], tables["findings"]["factor"], strict=True))


def flagged(tables):
    return tables["technical"].query("flagged")[["factor", "cause"]].to_numpy().tolist()


def test_the_true_model_raises_nothing_and_reproduces_the_correlations():
    tables = checked()
    assert not found(tables)
    np.testing.assert_allclose(tables["variance_explained"]["mean"], 0.25, atol=0.005)
    pairs = tables["covariance"]
    first, second = (pairs[name].str[3:].astype(int) for name in ("feature", "other_feature"))
    np.testing.assert_allclose(pairs["observed"], np.corrcoef(VALUES.T)[first, second], atol=1e-5)
    np.testing.assert_allclose(
        pairs["fitted"], (LOADINGS @ LOADINGS.T)[first, second] / 2, atol=0.06
    )


def test_a_missing_factor_shows_in_the_covariance_and_the_advice_on_rank():
    tables = checked(loadings=LOADINGS[:, :1], scores=SCORES[:, :1])
    assert found(tables) == {("rank too low", ""), ("covariance misfit", "")}
    assert tables["residuals"]["leftover_share"].item() == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize("likelihood", ["binary", "counts"])
def test_other_likelihoods_are_replicated_on_their_own_scale(likelihood):
    rng = np.random.default_rng(0)
    log_size = rng.normal(0, 0.5, N) * (likelihood == "counts")
    values = VALUES + 1 > 0
    if likelihood == "counts":
        values = rng.poisson(np.exp(VALUES + 1 + log_size[:, None]))
    problem = make_problem(values.astype(float), 2)
    view = replace(problem.views[0], likelihood=likelihood, center=np.ones(P), log_size=log_size)
    problem = replace(problem, views=(view,))
    tables = tables_of(problem, make_fit(problem, LOADINGS, scores=SCORES))
    assert not found(tables)
    assert tables["covariance"]["observed"].corr(tables["covariance"]["fitted"]) > 0.93


def test_a_factor_without_a_steady_direction_is_dead_and_silences_the_advice_on_rank():
    tables = checked(loadings=LOADINGS * [1, 0], sd=0.15)
    assert tables["diagnostics"]["alive"].tolist() == [True, False]
    assert ("dead factor", "Factor2") in found(tables)
    assert ("rank too low", "") not in found(tables)


def test_a_factor_of_many_weak_loadings_is_alive():
    assert checked(loadings=LOADINGS * [1, 0.25], sd=0.12)["diagnostics"]["alive"].all()


def test_scores_that_absorb_the_priors_scale_are_reported():
    tables = checked(raw_score_sd=np.tile(np.float32([1.1, 2]), (4, 100, 1)))
    assert found(tables) == {("prior scale conflict", "Factor2")}
    assert "Raise" in tables["findings"]["advice"].item()


def test_rival_modes_are_described_apart():
    problem = make_problem(VALUES, 2, [range(30), range(30, 60)])
    fit = make_fit(problem, LOADINGS, scores=SCORES, mode=[[0, 0], [0, 0], [0, 1], [0, 0]])
    fit.draws.loadings[2, :, :, 1] = np.arange(P) < 5
    fit.draws.log_odds[:, :, 1, 1], fit.draws.log_odds[2, :, :, 1] = 9, [9, -9]
    tables = tables_of(problem, fit)
    modes = tables["modes"]
    assert modes["chains"].tolist() == ["0, 1, 3", "2"]
    assert modes["top_pathway"].tolist() == ["set1", "set0"]
    np.testing.assert_allclose(modes["loading_cosine"], [1, 0], atol=0.01)
    assert found(tables) == {("rival modes", "Factor2"), ("not converged", "Factor2")}


def test_overall_level_marks_only_a_factor_that_moves_every_feature():
    loadings = np.c_[np.ones(P), np.arange(P) < 20]
    for k, expected in ((0, [["Factor1", "level"]]), (1, [])):
        assert flagged(checked(loadings=loadings, depth=SCORES[:, [k]])) == expected


def test_a_factor_that_follows_size_factors_is_marked():
    problem = make_problem(np.ceil(abs(VALUES)), 2)
    problem = replace(problem, views=(replace(problem.views[0], likelihood="counts"),))
    tables = tables_of(problem, make_fit(problem, LOADINGS, scores=SCORES), depth=SCORES[:, 1:])
    assert flagged(tables) == [["Factor2", "depth"]]
    assert ("technical factor", "Factor2") in found(tables)


@pytest.mark.parametrize(("fill", "cause"), [(np.nan, "missing values"), (0, "detection")])
@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_a_factor_that_follows_gaps_is_marked(fill, cause, layout):
    gaps = np.random.default_rng(0).random((N, P)) < 0.8 * norm.cdf(SCORES[:, :1])
    problem = make_problem(np.where(gaps, fill, VALUES), 2)
    view = replace(problem.views[0], values=layout(problem.views[0].values))
    problem = replace(problem, views=(view,))
    tables = tables_of(problem, make_fit(problem, LOADINGS, scores=SCORES))
    assert flagged(tables) == [["Factor1", cause]]


def test_a_factor_that_follows_a_missing_view_is_marked():
    values = VALUES.copy()
    values[SCORES[:, 0] > 0, 30:] = np.nan
    assert flagged(checked(values, view_sizes=[30, 30])) == [["Factor1", "missing view"]]


def test_a_factor_carried_by_outliers_names_them():
    scores = SCORES.copy()
    scores[[17, 4], 1] = 30, -20
    tables = checked(scores=scores)
    assert flagged(tables) == [["Factor2", "few samples"]]
    assert tables["findings"]["message"].str.contains("s17, s4,").any()


def conjugate_tables(estimate, error, tau, gain):
    """The exact posterior of loadings with one active pathway around them all."""
    problem = make_problem(noise(N, len(estimate)), 1, [range(len(estimate))])
    variance = 1 / (1 / error**2 + 1 / (tau**2 * (1 + gain)))
    fit = make_fit(
        problem,
        (variance * estimate / error**2)[:, None],
        sd=np.sqrt(variance),
        length=3000,
        scale=np.full((4, 3000, 1, 1), tau, np.float32),
        **indicators(np.ones((4, 3000, 1, 1), bool)),
    )
    return tables_of(problem, fit, make_prior(problem, gain=gain, scale=tau))


@pytest.mark.parametrize(("tau", "dominated"), [(0.3, True), (1.5, False)])
def test_the_priors_share_is_the_conjugate_shrinkage(tau, dominated):
    tables = conjugate_tables(np.full(20, 0.8), np.sqrt(0.1), tau, gain=0)
    share = tables["prior_influence"]["median_prior_share"].item()
    assert share == pytest.approx(0.1 / (0.1 + tau**2), rel=0.03)
    assert (("prior dominates loadings", "Factor1") in found(tables)) == dominated


def test_loadings_that_are_relevant_only_through_their_pathway():
    tables = conjugate_tables(np.array([0.0, 0.35, 2.0]), 0.1, tau=0.05, gain=99)
    (row,) = tables["prior_driven"].itertuples()
    variance = 1 / (1 / 0.1**2 + 1 / 0.05**2)
    without = norm(variance * 0.35 / 0.1**2, np.sqrt(variance))
    assert row.feature == "g0_1"
    assert row.p_without_pathways == pytest.approx(without.sf(0.1) + without.cdf(-0.1), abs=0.02)
    assert ("relevant only through a pathway", "Factor1") in found(tables)


def test_prior_and_posterior_are_compared_on_the_samplers_scale():
    problem = make_problem(VALUES, 2)
    doubled = np.full((4, 100, 2), 2, np.float32)
    fit = make_fit(problem, 0 * LOADINGS, sd=0.4, raw_score_sd=doubled)
    curve = tables_of(problem, fit)["prior_posterior"].query("0.04 < quantile < 0.96")
    np.testing.assert_allclose(curve["prior"], norm.ppf(curve["quantile"], 0, 0.5), atol=0.04)
    np.testing.assert_allclose(curve["posterior"], norm.ppf(curve["quantile"], 0, 0.2), atol=0.03)
    scales = tables_of(problem, fit, make_prior(problem, learn_scale=True))["scales"]
    np.testing.assert_allclose(scales["mean"], 0.25)
    np.testing.assert_allclose(scales["prior_upper"], halfnorm.ppf(0.975, scale=0.5))


def test_variance_by_group_sees_a_factor_that_varies_in_one_group_only():
    group = np.repeat(["a", "b", "alone"], [150, 149, 1])
    scores = SCORES * np.where(group[:, None] == "b", [1, 0], 1)
    table = checked(scores=scores, group=pd.Categorical(group))["variance_by_group"]
    share = table.pivot(index="group", columns="factor", values="mean")
    variance = scores[group == "b", 0].var()
    np.testing.assert_allclose(share.loc["b"], [variance / (variance + 2), 0], atol=0.005)
    assert share.loc["a"].min() > 0.2 and share.loc["alone"].isna().all()


def test_an_unconfirmed_mode_is_warned_of_without_a_subject(caplog):
    problem = make_problem(VALUES, 2)
    fit = make_fit(problem, LOADINGS, scores=SCORES)
    _warn(tables_of(problem, fit)["findings"])
    assert not caplog.text
    _warn(tables_of(problem, replace(fit, mode_confirmed=False))["findings"])
    assert "Take care: unconfirmed mode. " in caplog.text
