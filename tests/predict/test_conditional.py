"""Scores given the parameters, against closed forms and integration on a grid."""

import numpy as np
import pytest
from scipy import stats

from omicsprior._model.problem import View
from omicsprior._predict.evidence import Parameters
from omicsprior._predict.imputation import impute_views
from omicsprior._predict.projection import project_scores
from omicsprior._predict.tilted import binary_moments, count_moments


def parameters(rng, n_features, n_factors, noise):
    return Parameters(
        loadings=0.6 * rng.normal(size=(1, n_features, n_factors)),
        effects=0.5 * rng.normal(size=(1, n_features, 2)),
        noise=np.full((1, n_features), noise),
        raw_score_mean=np.full((1, n_factors), 0.4),
        raw_score_sd=np.full((1, n_factors), 0.8),
    )


def simulate(rng, draws, likelihood, n_samples, center=0.0):
    [draw] = draws
    n_features, n_factors = draw.loadings.shape
    scores = (rng.normal(size=(n_samples, n_factors)) - 0.4) / 0.8
    design = np.column_stack([np.ones(n_samples), rng.normal(size=n_samples)])
    log_size = 0.3 * rng.normal(size=n_samples) * (likelihood == "counts")
    latent = design @ draw.effects.T + scores @ draw.loadings.T + center + log_size[:, None]
    latent += np.sqrt(draw.noise) * rng.normal(size=latent.shape)
    whole = {"gaussian": latent, "binary": 1.0 * (latent > 0)}.get(likelihood)
    whole = 1.0 * rng.poisson(np.exp(latent)) if whole is None else whole
    values = np.where(rng.random(whole.shape) < 0.2, np.nan, whole)
    ones, rows = np.ones(n_features), np.arange(n_samples)
    return View("v", likelihood, ones, rows, values, center * ones, ones, log_size), design, whole


def test_gaussian_scores_equal_the_partitioned_normal():
    rng = np.random.default_rng(0)
    draws = parameters(rng, 8, 3, 0.5)
    view, design, _ = simulate(rng, draws, "gaussian", 5)
    mean, sd = project_scores([view], design, draws)
    prior_mean, prior = np.full(3, -0.4 / 0.8), np.eye(3) / 0.8**2
    for j, row in enumerate(view.values):
        seen = ~np.isnan(row)
        loadings = draws.loadings[0, seen]
        marginal = loadings @ prior @ loadings.T + 0.5 * np.eye(seen.sum())
        gain = prior @ loadings.T @ np.linalg.inv(marginal)
        residual = row[seen] - draws.effects[0, seen] @ design[j] - loadings @ prior_mean
        np.testing.assert_allclose(mean[j], prior_mean + gain @ residual)
        np.testing.assert_allclose(sd[j] ** 2, np.diag(prior - gain @ loadings @ prior))


def test_spread_between_draws_widens_the_scores():
    # With loading 1 and noise 1, a score is N((y - intercept) / 2, 1/2): here at 0 and at 2.
    ones = np.ones((2, 1))
    draws = Parameters(ones[:, None], np.array([[[0.0]], [[-4.0]]]), ones, 0 * ones, ones)
    zero, one = np.zeros(1), np.ones(1)
    view = View("v", "gaussian", one, np.arange(1), zero[None], zero, one, zero)
    mean, sd = project_scores([view], np.ones((1, 1)), draws)
    np.testing.assert_allclose([mean.item(), sd.item() ** 2], [1, 1.5])


@pytest.mark.parametrize(
    ("likelihood", "noise", "center"),
    [("binary", 1.0, -1.0), ("counts", 0.3, -1.5), ("counts", 0.05, 0.5), ("counts", 1.0, 3.0)],
)
def test_binary_and_count_scores_agree_with_a_grid(likelihood, noise, center):
    rng = np.random.default_rng(1)
    draws = parameters(rng, 12, 1, noise)
    view, design, _ = simulate(rng, draws, likelihood, 6, center)
    mean, sd = project_scores([view], design, draws)
    grid, latent = np.linspace(-7, 7, 281), np.linspace(-14, 14, 1401)
    for j, row in enumerate(view.values):
        density = stats.norm.pdf(0.4 + 0.8 * grid)
        for i in np.flatnonzero(~np.isnan(row)):
            eta = draws.effects[0, i] @ design[j] + grid * draws.loadings[0, i]
            eta += center + view.log_size[j]
            if likelihood == "binary":
                density *= stats.norm.cdf((2 * row[i] - 1) * eta)
            else:
                kernel = np.exp(-((latent - eta[:, None]) ** 2) / (2 * noise))
                density *= kernel @ stats.poisson.pmf(row[i], np.exp(latent))
        exact = np.average(grid, weights=density)
        exact_sd = np.sqrt(np.average((grid - exact) ** 2, weights=density))
        assert mean[j, 0] == pytest.approx(exact, abs=0.02 * exact_sd)
        assert sd[j, 0] == pytest.approx(exact_sd, rel=0.02)


def test_tilted_moments_hold_in_the_tails():
    mean, variance = binary_moments(np.ones(1), np.full(1, -30.0), np.ones(1))
    exact = stats.truncnorm(30, np.inf, loc=-30)
    np.testing.assert_allclose([mean[0], variance[0]], exact.stats("mv"), rtol=1e-4)
    mean, variance = count_moments(np.full(1, 5e6), np.zeros(1), np.ones(1))
    np.testing.assert_allclose([mean[0], variance[0]], [np.log(5e6), 1 / 5e6], rtol=1e-4)


@pytest.mark.parametrize(
    ("likelihood", "noise", "center"), [("gaussian", 0.5, 3.0), ("counts", 0.3, 5.0)]
)
def test_predictive_intervals_cover(likelihood, noise, center):
    rng = np.random.default_rng(2)
    draws = parameters(rng, 15, 3, noise)
    view, design, whole = simulate(rng, draws, likelihood, 1500, center)
    result = impute_views([view], design, draws, ["v"], 0.9)["v"]
    covered = (result.lower <= whole) & (whole <= result.upper)
    assert covered[result.missing].mean() == pytest.approx(0.9, abs=0.015)
    np.testing.assert_array_equal(result.value[~result.missing], whole[~result.missing])
    error, width = (whole - result.value)[result.missing], result.upper - result.lower
    assert np.mean(error / width[result.missing]) == pytest.approx(0, abs=0.02)


def test_imputed_probabilities_are_calibrated():
    rng = np.random.default_rng(3)
    draws = parameters(rng, 15, 2, 1.0)
    view, design, whole = simulate(rng, draws, "binary", 3000, -0.5)
    result = impute_views([view], design, draws, ["v"], 0.95)["v"]
    chance, truth = result.value[result.missing], whole[result.missing]
    for low in (0, 0.25, 0.5, 0.75):
        inside = (low <= chance) & (chance < low + 0.25)
        assert truth[inside].mean() == pytest.approx(chance[inside].mean(), abs=0.03)
