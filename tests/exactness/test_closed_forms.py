"""With the scores held, the Stan code against closed forms and full enumeration."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import special, stats

from tests.exactness.geweke import run_joint
from tests.exactness.scenarios import SETS, TUNING
from tests.simulate import blank_problem, plain_prior, upper_decile

pytestmark = pytest.mark.xdist_group("joint")

# The noise is held at 1 and the intercept at 0 by their priors.
HELD = {"learn_scale": False, "noise_shape": 1e9, "noise_rate": 1e9, "effect_sd": np.array([1e-8])}
SCORES = np.array([[1.0], [-1.0]] * 5)  # so that each estimate has variance 1/10


def final_states(estimates, sets, replicates, cycles, tuning=None, **prior):
    problem = blank_problem(10, (len(estimates),), 1, sets=sets)
    problem = replace(problem, views=(replace(problem.views[0], values=SCORES * estimates),))
    prior = plain_prior(problem, **HELD | prior)
    options = {"replicates": replicates, "cycles": cycles, "tuning": tuning}
    _, states = run_joint(problem, prior, scores=SCORES, **options)
    return {name: values[1::2] for name, values in states.items()}


@pytest.mark.parametrize(
    ("tau", "precision", "variance", "mean", "sd", "interval"),
    [
        (1.5, 10.4444, 0.09574, 0.7659, 0.3094, (0.1595, 1.372)),
        (0.3, 21.1111, 0.04737, 0.3789, 0.2176, (-0.0476, 0.8055)),
    ],
)
def test_a_loading_under_weak_and_strong_shrinkage(tau, precision, variance, mean, sd, interval):
    states = final_states(np.full(2000, 0.8), (), 500, 20, scale=tau, df=math.inf)
    draws = states["loadings"].astype(float).ravel()
    assert draws.mean() == pytest.approx(mean, abs=0.001)
    assert draws.std() == pytest.approx(sd, abs=0.001)
    assert draws.var() == pytest.approx(variance, rel=0.005)
    assert 1 / draws.var() == pytest.approx(precision, rel=0.005)
    assert np.quantile(draws, [0.025, 0.975]) == pytest.approx(interval, abs=0.003)


def enumerated(estimates, inclusion, gain, tau, df):
    """Each indicator's probability, summing over all configurations and, by quadrature, the
    tails.
    """
    levels = (np.arange(4000) + 0.5) / 4000
    xi = np.ones(1) if math.isinf(df) else stats.invgamma.ppf(levels, df / 2, scale=df / 2)
    member = np.array([[i in members for members in SETS] for i in range(len(estimates))])
    configurations = np.array(list(itertools.product([0, 1], repeat=len(SETS))))
    weights = []
    for active in configurations:
        variance = tau**2 * (1 + gain * member @ active)
        density = stats.norm.pdf(estimates[:, None], scale=np.sqrt(variance[:, None] * xi + 0.1))
        weights.append(
            np.log(density.mean(axis=1)).sum() + stats.bernoulli.logpmf(active, inclusion).sum()
        )
    return special.softmax(weights) @ configurations


@pytest.mark.parametrize("df", [math.inf, 4.0])
def test_indicator_probabilities_match_full_enumeration(df):
    estimates = np.array([1.4, -1.1, 0.7, 0.2, -0.9, 0.1, 0.3, -0.2])
    inclusion = np.array([0.1, 0.3, 0.2, 0.5, 0.4])
    prior = {"scale": 0.25, "gain": 9.0, "df": df, "inclusion": inclusion[:, None]}
    states = final_states(estimates, SETS, 10_000, 15, **prior)
    exact = enumerated(estimates, inclusion, 9.0, 0.25, df)
    assert abs(exact - inclusion).max() > 0.15
    assert states["active"].mean(axis=0).ravel() == pytest.approx(exact, abs=0.02)
    assert special.expit(states["log_odds"]).mean(axis=0).ravel() == pytest.approx(exact, abs=0.015)


def test_sticky_flips_alone_match_full_enumeration():
    estimates = np.array([1.4, -1.1, 0.7, 0.2, -6.0, 0.1, 0.3, -0.2])
    inclusion = np.array([0.1, 0.3, 0.2, 0.5, 0.4])
    prior = {"scale": 0.1, "gain": 9.0, "df": 1.5, "inclusion": inclusion[:, None]}
    states = final_states(estimates, SETS, 10_000, 15, TUNING["sticky flips alone"], **prior)
    exact = enumerated(estimates, inclusion, 9.0, 0.1, 1.5)
    assert abs(exact - inclusion).max() > 0.15
    assert states["active"].mean(axis=0).ravel() == pytest.approx(exact, abs=0.02)


def test_learned_tails_match_quadrature():
    """Over a grid of tau, df and each loading's variance, for estimates with two outliers."""
    estimates = np.concatenate([stats.norm.ppf(np.arange(1, 29) / 29, scale=0.35), [3.0, -6.0]])
    prior = {"learn_scale": True, "scale": 1.0, "least_df": 0.5}
    states = final_states(estimates, (), 1500, 40, **prior)

    df = np.geomspace(0.5, 4, 121)[1::2, None]
    tau = np.geomspace(1e-4, 3, 150)
    variance = np.geomspace(1e-10, 1e5, 300)
    shape, rate = df[..., None] / 2, df[..., None] / 2 * tau[:, None] ** 2
    mass = stats.invgamma.pdf(variance, shape, scale=rate) * variance
    likelihood = (mass @ stats.norm.pdf(estimates, scale=np.sqrt(variance[:, None] + 0.1))).prod(-1)
    stated = upper_decile(4) / upper_decile(df)
    weight = likelihood * df**4 * tau * stats.halfnorm.pdf(tau, scale=stated)
    weight /= weight.sum()

    assert (weight * df).sum() < 2  # the prior's mean is 3.2
    for name, grid in (("df", df), ("scale", tau)):
        drawn, mean = np.log(states[name]), (weight * np.log(grid)).sum()
        sd = np.sqrt((weight * (np.log(grid) - mean) ** 2).sum())
        assert drawn.mean() == pytest.approx(mean, abs=0.1 * sd)
        assert drawn.std() == pytest.approx(sd, rel=0.08)


def test_a_sparse_factor_matches_quadrature():
    """With the default spike, over a grid of tau, the odds and each loading's variance."""
    estimates = np.concatenate([[2.5, -1.2, 1.8, 0.9], stats.norm.ppf(np.arange(1, 21) / 21) / 4])
    members = np.isin(range(24), [0, 1, 3, 10, 15])
    prior = {"learn_scale": True, "scale": 1.0, "inclusion": 0.2}
    sets = [np.flatnonzero(members)]
    states = final_states(estimates, sets, 1500, 150, {"sparse_share": 1}, **prior)

    tau = np.geomspace(0.02, 5, 80)
    odds = np.geomspace(0.001, 2, 81)[1::2, None]
    variance = np.geomspace(1e-11, 1e5, 200)
    seen = stats.norm.pdf(estimates, scale=np.sqrt(variance[:, None] + 0.1))

    def marginal(widening):
        mass = stats.invgamma.pdf(variance, 2, scale=2 * widening * tau[:, None] ** 2) * variance
        return mass @ seen

    plain, boosted = (
        (marginal(b / 200**2) + odds[..., None] * b * marginal(b)) / (1 + odds[..., None] * b)
        for b in (1, 5)
    )
    weight = np.array([0.8 * plain.prod(-1), 0.2 * np.where(members, boosted, plain).prod(-1)])
    weight *= tau * stats.halfnorm.pdf(tau)
    weight /= weight.sum()

    assert weight[1].sum() > 0.35
    assert states["active"].mean() == pytest.approx(weight[1].sum(), abs=0.04)
    for name, grid in (("standout_odds", odds), ("scale", tau)):
        assert np.log(states[name]).mean() == pytest.approx((weight * np.log(grid)).sum(), abs=0.08)
