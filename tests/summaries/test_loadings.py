import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.stats import norm

from omicsprior._summaries import summarise
from omicsprior._summaries.chains import joint_chains
from omicsprior._summaries.loadings import marginals, summarise_loadings
from tests.summaries.hand_made import make_fit, make_prior, make_problem, noise


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    arrays(
        np.float32,
        array_shapes(min_dims=2, max_dims=3, min_side=2, max_side=12),
        elements=st.floats(-3, 3, width=32),
    )
)
def test_marginals_equal_numpys(draws):
    before = draws.copy()
    expected = [
        draws.mean(0),
        draws.std(0, ddof=1),
        *np.quantile(draws, [0.025, 0.975], axis=0),
        (draws > 0).mean(0),
        (abs(draws) > 0.5).mean(0),
    ]
    np.testing.assert_allclose(marginals(draws, (0.5,)), expected, atol=1e-5)
    np.testing.assert_array_equal(draws, before)


def test_a_small_delta_is_not_exceeded_by_a_spike():
    problem = make_problem(noise(20, 1), 1)
    fit = make_fit(problem, np.zeros((1, 1)), sd=0.002)
    fit.draws.loadings[:, :10] = 0.3
    assert summarise_loadings(fit, 0.1).beyond(0.02).item() == pytest.approx(0.1)


@pytest.mark.parametrize("delta", [0.05, 0.1, 0.15, 0.25, 0.3, 0.7])
def test_probability_beyond_any_delta_is_that_of_the_normal(delta):
    mean = np.linspace(-0.6, 0.6, 40).reshape(20, 2)
    fit = make_fit(make_problem(noise(5, 20), 2), mean, sd=0.15, length=2000)
    exact = norm.sf(delta, mean, 0.15) + norm.cdf(-delta, mean, 0.15)
    np.testing.assert_allclose(summarise_loadings(fit, 0.15).beyond(delta), exact, atol=0.025)


def test_approximation_stays_between_the_counts_for_a_skewed_loading():
    fit = make_fit(make_problem(noise(5, 1), 1), np.zeros((1, 1)), sd=0.001)
    fit.draws.loadings[:, :10] = 3
    assert summarise_loadings(fit, 0.1).beyond(0.15).item() == pytest.approx(0.1)


def test_monte_carlo_errors_match_the_scatter_of_the_estimates():
    fit = make_fit(make_problem(noise(5, 1000), 1), np.full((1000, 1), 0.15), sd=0.1)
    found = summarise_loadings(fit, 0.1)
    assert found.mcse.mean() == pytest.approx(found.mean.std(), rel=0.1)
    error = found.probability_mcse(found.p_relevant).mean()
    assert error == pytest.approx(found.p_relevant.std(), rel=0.1)


def test_a_rival_mode_is_left_out_of_its_factor_only():
    problem = make_problem(noise(30, 10), 2, [range(5)])
    fit = make_fit(problem, np.full((10, 2), 0.5), mode=[[0, 0], [0, 1], [0, 0], [0, 0]])
    fit.draws.loadings[1] += 0.4
    fit.draws.log_odds[1] = 9
    summary = summarise(problem, make_prior(problem), fit)
    np.testing.assert_allclose(summary.loadings.mean, np.tile([0.6, 0.5], (10, 1)), atol=0.01)
    np.testing.assert_allclose(summary.pathways.probability, [[0.25, 0]], atol=0.001)
    np.testing.assert_allclose(summary.pathways.chain_gap, 1, atol=0.001)


def test_joint_chains_agree_on_every_factor():
    assert joint_chains(np.array([[0, 1], [1, 0], [0, 1], [1, 0]])).tolist() == [0, 2]
    assert joint_chains(np.array([[0, 1], [0, 0], [1, 0], [0, 0]])).tolist() == [1, 3]
