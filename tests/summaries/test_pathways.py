import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import lfilter
from scipy.special import logit

from omicsprior._summaries import DIRECTIONS, summarise
from omicsprior._summaries.groups import competing_pairs
from omicsprior._summaries.members import leading_members
from omicsprior._summaries.pathways import inclusion_posterior
from tests.summaries.hand_made import indicators, make_fit, make_prior, make_problem, noise

ALL = np.ones(4, bool)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.floats(-40, 40), st.floats(0.001, 0.9))
def test_bayes_factor_is_posterior_odds_over_prior_odds(log_factor, prior):
    log_odds = np.full((4, 10, 1), log_factor + logit(prior), np.float32)
    found = inclusion_posterior(log_odds, ALL, np.array([prior]))
    assert np.log(found[2, 0]) == pytest.approx(log_factor, abs=1e-3)


def test_overwhelming_evidence_gives_a_finite_bayes_factor():
    log_odds = np.tile(np.float32([1e4, -1e4, np.inf, -np.inf]), (4, 10, 1))
    probability, mcse, factor, _ = inclusion_posterior(log_odds, ALL, np.full(4, 0.1))
    assert probability.tolist() == [1, 0, 1, 0]
    assert np.isfinite(np.log(factor)).all() and not mcse.any()


def test_a_fixed_indicator_has_its_prior_and_no_bayes_factor():
    found = inclusion_posterior(np.zeros((4, 10, 2), np.float32), ALL, np.array([0.0, 1.0]))
    assert found[0].tolist() == [0, 1] and np.isnan(found[2]).all()


def test_mcse_allows_for_autocorrelation():
    log_odds = lfilter([1], [1, -0.7], np.random.default_rng(0).normal(size=(4, 300, 300)), axis=1)
    probability, mcse, *_ = inclusion_posterior(log_odds, ALL, np.full(300, 0.1))
    assert mcse.mean() == pytest.approx(probability.std(), rel=0.15)


def summary_of(sets, loadings, active=None, *, inclusion=0.01, reference=None, **layout):
    loadings = np.array(loadings, float)[:, None]
    problem = make_problem(noise(20, len(loadings)), 1, sets, **layout)
    active = np.ones((4, 100, len(sets)), bool) if active is None else active
    fit = make_fit(problem, loadings, **indicators(active[..., None]))
    prior = make_prior(problem, inclusion=inclusion)
    return problem, summarise(problem, prior, fit, reference=reference)


def directions(summary):
    return [DIRECTIONS[code] for code in summary.pathways.direction[:, 0]]


@pytest.mark.parametrize("active", [True, False])
def test_direction_follows_the_members_that_move(active):
    loadings = [0.6, 0.5, -0.02, -0.6, -0.5, 0.02]
    _, summary = summary_of(
        [[0, 1, 2], [3, 4, 5], range(6)], loadings, np.full((4, 100, 3), active)
    )
    assert directions(summary) == ["up", "down", "mixed"]
    expected = np.eye(3) if active else np.full((3, 3), np.nan)
    np.testing.assert_array_equal(summary.pathways.p_direction[..., 0], expected)


def test_a_sources_signs_turn_repressed_targets_into_activity():
    _, summary = summary_of(
        [range(4)] * 2, [0.5, 0.5, -0.5, -0.5], signs=[1, 1, -1, -1, -1, -1, 1, 1]
    )
    assert directions(summary) == ["up", "down"]


def test_evidence_and_direction_come_from_the_view_where_members_stand_out():
    # The many middling members of the first view add up to more, but are no larger than expected.
    loadings = [0.5] * 40 + [-1.5] * 3
    _, summary = summary_of([range(43)], loadings, view_sizes=[40, 3])
    assert summary.pathways.view.item() == 1 and directions(summary) == ["down"]


@pytest.mark.parametrize(("standouts", "view"), [(0, 1), (8, 0)])
def test_in_a_sparse_view_only_standouts_are_evidence(standouts, view):
    loadings = np.repeat([0.6, 0, 1.2], [standouts, 40 - standouts, 3])[:, None]
    problem = make_problem(noise(20, 43), 1, [range(43)], view_sizes=[40, 3])
    by_view = {"scale": [0.5, 0.5], "df": [4, 4], "standout_odds": [0.02, 0]}
    draws = {name: np.tile(np.c_[values], (4, 100, 1, 1)) for name, values in by_view.items()}
    fit = make_fit(problem, loadings, **draws, **indicators(np.ones((4, 100, 1, 1), bool)))
    assert summarise(problem, make_prior(problem), fit).pathways.view.item() == view


def test_another_setting_follows_the_references_pathways_in_the_same_view():
    _, reference = summary_of([range(4)], [1.5, 1.5, 0, 0], view_sizes=[2, 2])
    off = np.zeros((4, 100, 1), bool)
    _, other = summary_of(
        [range(4)], [0.3, 0.3, -2, -2], off, view_sizes=[2, 2], reference=reference
    )
    assert other.pathways.p_direction.ravel().tolist() == [1, 0, 0]


def test_leading_genes_are_the_relevant_members_by_size():
    problem, summary = summary_of([range(4)], [0.3, -0.8, 0.0, 0.5, 0.9])
    entry, _, rank = leading_members(problem, summary.loadings, np.ones((1, 1), bool))
    assert problem.annotation.feature[entry].tolist() == [1, 3, 0] and rank.tolist() == [1, 2, 3]


def one_of(shares):
    """In each draw at most one pathway is on, each in exactly its share of the draws."""
    order = np.random.default_rng(0).permutation(400).reshape(4, 100)
    choice = np.searchsorted(np.cumsum(shares) * 400, order + 0.5)
    return choice[..., None] == np.arange(len(shares))


TWINS = [range(10), range(1, 11), range(2, 8), range(20, 30)]


def test_a_credible_set_gathers_evidence_that_no_single_pathway_has():
    _, summary = summary_of(TWINS, np.zeros(30), one_of([0.3, 0.45, 0.22, 0.03]))
    (group,) = summary.groups
    assert group.members == (1, 0, 2) and group.probability == pytest.approx(0.97)
    assert group.mcse == pytest.approx(np.sqrt(0.97 * 0.03 / 400), rel=0.3)


def test_a_set_is_as_small_as_it_can_be():
    _, summary = summary_of(TWINS, np.zeros(30), one_of([0.96, 0.04, 0, 0]))
    assert [group.members for group in summary.groups] == [(0,)]


def test_pathways_without_common_genes_form_no_set():
    assert not summary_of(TWINS, np.zeros(30), one_of([0.48, 0, 0, 0.48]))[1].groups


def test_pathways_that_are_on_together_do_not_add_up():
    together = one_of([0.6])[..., [0, 0, 0, 0]]
    _, summary = summary_of(TWINS, np.zeros(30), together)
    assert summary.group_probability((0, 1, 2), 0)[0] == pytest.approx(0.6)
    assert all(len(group.members) == 1 for group in summary.groups)


def test_the_prior_alone_makes_no_credible_set():
    active = np.random.default_rng(0).random((4, 100, 12)) < 0.31
    _, summary = summary_of([range(10)] * 12, np.zeros(10), active, inclusion=0.3)
    assert not summary.groups


def test_competing_pathways_overlap_and_exclude_each_other():
    problem, summary = summary_of(TWINS, np.zeros(30), one_of([0.4, 0.3, 0, 0.3]))
    ((_, pathway, rival, correlation, overlap),) = competing_pairs(problem, summary)
    assert (pathway, rival, overlap) == (0, 1, 0.9)
    assert correlation == pytest.approx(-np.sqrt(0.4 * 0.3 / (0.6 * 0.7)))
