"""Against enumeration: with the loadings and scales known, the indicators' posterior is exact."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from scipy.special import softmax

from omicsprior import Prior
from omicsprior._model.resolve import resolve
from omicsprior._verdicts.enrichment import rank_sum
from omicsprior._verdicts.power_scaling import log_hyperpriors, sensitivity
from omicsprior._verdicts.reweighting import (
    PriorDensity,
    can_reweight,
    importance_weights,
    reweighted,
)
from omicsprior._verdicts.tipping import curve_points, holding_ranges
from tests.verdicts.made_fits import LOADINGS, MEMBERS, PROBLEM, made_fit

STATES = np.array(list(product([False, True], repeat=3)))
KNOWN = LOADINGS * [0.5, 0.55]


def exact(k, enrichment=5, inclusion=0.25, df=4):
    member = np.array([np.isin(range(18), rows) for rows in MEMBERS.values()], float)
    scale = 0.2 * np.sqrt(1 + (enrichment - 1) * STATES @ member)
    log_prior = stats.bernoulli.logpmf(STATES, inclusion).sum(1)
    return softmax(log_prior + stats.t.logpdf(KNOWN[:, k], df, scale=scale).sum(1))


def exact_draws(df=4):
    rng = np.random.default_rng(0)
    draws = made_fit(rng, loadings=KNOWN, sd=0).draws
    active = [STATES[rng.choice(8, draws.active.shape[:2], p=exact(k, df=df))] for k in range(2)]
    tails = np.full_like(draws.df, df if np.isfinite(df) else 0)
    return replace(draws, active=np.stack(active, -1), scale=0 * draws.scale + 0.2, df=tails)


@pytest.mark.parametrize("df", [4, np.inf])
@pytest.mark.parametrize("change", [{"enrichment": 9}, {"inclusion": 0.1}, {"inclusion": 0.4}])
@pytest.mark.parametrize("members", [(0,), (0, 1)])
def test_reweighting_agrees_with_enumeration(df, change, members):
    old, new = (
        PriorDensity(resolve(prior, PROBLEM), exact_draws(df), PROBLEM.feature_view)
        for prior in (Prior(df=df), Prior(df=df, **change))
    )
    found = reweighted(old, new, members, 0)
    truth = exact(0, df=df, **change) @ STATES[:, members].any(1)
    assert abs(found.probability - truth) < 3 * found.mcse < 0.1


@pytest.mark.parametrize("odds", [0.0, 0.2])
def test_an_indicators_log_odds_match_the_mixture_of_standouts(odds):
    draws = exact_draws()
    draws = replace(draws, scale=2 * draws.scale, standout_odds=draws.standout_odds + odds)
    draws.active[:] = False
    found = PriorDensity(resolve(Prior(), PROBLEM), draws, PROBLEM.feature_view).log_odds(0, 0)
    own = KNOWN[next(iter(MEMBERS.values())), 0]

    def density(boost):
        spike, standout = (stats.t.pdf(own, 4, scale=s * boost**0.5) for s in (0.002, 0.4))
        return (spike + odds * boost * standout) / (1 + odds * boost) if odds else standout

    assert found == pytest.approx(np.log(density(5) / density(1)).sum() - np.log(3), abs=1e-3)


def test_the_answer_does_not_depend_on_the_drawn_state_of_the_lead_pathway():
    drawn, stuck = exact_draws(), exact_draws()
    stuck.active[..., 0, 0] = True
    found = []
    for draws in (drawn, stuck):
        old, new = (
            PriorDensity(resolve(Prior(inclusion=pi), PROBLEM), draws, PROBLEM.feature_view)
            for pi in (0.25, 0.05)
        )
        found.append(reweighted(old, new, (0,), 0).probability)
    assert found[0] == pytest.approx(found[1], abs=1e-9)
    assert found[0] < 0.9


def test_a_step_too_far_is_turned_down():
    old, near, far = (
        PriorDensity(resolve(Prior(inclusion=pi), PROBLEM), exact_draws(), PROBLEM.feature_view)
        for pi in (0.25, 0.2, 0.99)
    )
    assert reweighted(old, near, (0,), 0).reliable
    assert not reweighted(old, far, (0,), 0).reliable


def test_a_claim_that_the_new_prior_alone_makes_probable_is_left_to_a_refit():
    old, new = (
        PriorDensity(resolve(Prior(inclusion=pi), PROBLEM), exact_draws(), PROBLEM.feature_view)
        for pi in (0.25, 0.32)
    )
    assert reweighted(old, new, (0,), 0).reliable
    assert not reweighted(old, new, (0, 1), 0).reliable


def test_priors_whose_density_the_draws_do_not_give_are_not_reweighted():
    unsure = replace(PROBLEM, annotation=replace(PROBLEM.annotation, confidence=np.full(18, 0.5)))
    allowed = [
        can_reweight(resolve(Prior(membership=kind), unsure), exact_draws())
        for kind in ("graded", "mixture", "hard")
    ]
    assert allowed == [True, False, False]


@pytest.mark.parametrize("k", [0.3, 1.0])
@pytest.mark.parametrize("step", [0, 0.7])
def test_pareto_k_is_the_tail_index_of_the_weights_also_on_a_lattice(k, step):
    log_ratio = np.random.default_rng(0).exponential(k, 20_000)
    log_ratio = np.floor(log_ratio / step) * step if step else log_ratio
    weights, found = importance_weights(log_ratio, step)
    assert found == pytest.approx(k, abs=0.15)
    assert log_ratio[weights.argmax()] > np.quantile(log_ratio, 0.99)


def test_a_range_ends_where_the_curve_tips_or_stops_deciding():
    def ends(probability, outcome):
        curve = pd.DataFrame({"value": [1, 4, 16, 64], "probability": probability})
        curve = curve.assign(outcome=outcome, method=["refit", "refit", "reference", "refit"])
        curve[["claim", "kind", "factor", "subject", "parameter"]] = "x"
        return holding_ranges(curve, 0.5).iloc[0, -4:].tolist()

    tips = ends([0.2, 0.8, 1, 1], ["fails", "holds", "holds", "holds"])
    assert tips == [pytest.approx(2), 64, "tips", "open"]
    stops = ends([0.9, 0.1, 1, 0.9], ["holds", "unresolved", "holds", "fails"])
    assert stops == [16, 16, "unresolved", "tips"]


def test_curves_pass_through_the_reference_and_keep_views_in_proportion():
    prior = Prior(enrichment={"rna": 9, "protein": 3}, inclusion_multiplier=2)
    points = {(p.parameter, p.value): p.prior for p in curve_points(prior, [5], [3])}
    assert points["enrichment", 9] == points["inclusion", 1] == prior
    assert points["enrichment", 5].enrichment == {"rna": 5, "protein": 2}
    assert points["inclusion", 3].inclusion_multiplier == 6


def test_power_scaling_is_arviz_s_and_flags_only_a_prior_that_matters():
    from arviz_base import from_dict
    from arviz_stats import psense

    normal = np.random.default_rng(0).normal(size=(4, 500))
    for posterior, flagged in ((normal, True), (0.5 + 0.02 * normal, False)):
        log_prior = stats.norm.logpdf(posterior)
        tree = from_dict({"posterior": {"x": posterior}, "log_prior": {"x": log_prior}})
        found = sensitivity(posterior, log_prior)
        assert found == pytest.approx(float(psense(tree)["x"]), rel=0.05)
        assert (found > 0.05) == flagged


def test_the_hyperprior_is_on_the_sampler_s_own_scale():
    draws = made_fit(np.random.default_rng(0)).draws
    stretched = replace(draws, scale=3 * draws.scale, raw_score_sd=3 * draws.raw_score_sd)
    found = log_hyperpriors(resolve(Prior(), PROBLEM), stretched)
    scale = stats.halfnorm.logpdf(draws.scale, scale=0.5).sum((2, 3))
    inclusion = stats.bernoulli.logpmf(draws.active, 0.25).sum((2, 3))
    assert np.ptp(found["scale"] - scale) < 1e-5
    assert np.ptp(found["inclusion"] - inclusion) < 1e-9


def test_post_hoc_enrichment_is_the_rank_sum_test():
    values = np.random.default_rng(0).poisson(3, (50, 2)).astype(float)
    inside = np.arange(50) < 12
    auc, p_value = rank_sum(values, sparse.csr_array(inside[None].astype(float)))
    test = stats.mannwhitneyu(values[inside], values[~inside], False, "greater")
    np.testing.assert_allclose(auc[0], test.statistic / (12 * 38))
    np.testing.assert_allclose(p_value[0], test.pvalue)
