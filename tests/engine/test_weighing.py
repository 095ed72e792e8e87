from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from omicsprior._engine.search import lanes
from omicsprior._engine.search.ascent import climb
from omicsprior._engine.search.mixtures import Mixture
from omicsprior._engine.search.point import point_at
from omicsprior._engine.search.weighing import normal_bound, reweighed
from tests.engine.test_search import block_of, two_blocks


def test_the_mixture_reaches_the_likelihood_that_quadrature_gives():
    rng = np.random.default_rng(0)
    error = rng.uniform(0.005, 0.02, 200)
    estimate = 0.1 * rng.standard_t(2, 200) + rng.normal(0, np.sqrt(error))
    mixture = Mixture(estimate**2, error)
    found, (tau, df) = mixture.best(mixture.shares, np.array([0.3, 3.0]), (0.25, 4))

    def by_quadrature(tau, df):
        steps = np.linspace(-8, 8, 401)[:, None]
        prior = stats.t.pdf(estimate + steps * np.sqrt(error), df, scale=tau)
        return np.log(np.trapezoid(stats.norm.pdf(steps) * prior, steps, axis=0)).sum()

    assert found == pytest.approx(by_quadrature(tau, df), abs=0.3)
    assert found > max(by_quadrature(t, d) for t in (0.08, 0.1, 0.12) for d in (1.5, 2, 4)) - 0.5


@pytest.mark.parametrize("start", [0.1, 0.25, 4.0, 5.0])
def test_a_start_on_or_past_a_limit_finds_the_same_tails(start):
    estimate = 0.3 * np.random.default_rng(0).standard_t(2, 2000)
    mixture = Mixture(estimate**2, np.full(2000, 0.0025))
    expected = mixture.best_t(0.3, 2, (0.25, 4))
    assert mixture.best_t(0.3, start, (0.25, 4)) == pytest.approx(expected, abs=1)


def test_the_normal_bound_is_exact_under_normal_tails():
    estimate, error = np.linspace(-1, 2, 20), np.full(20, 0.1)
    exact = stats.norm.logpdf(estimate, scale=np.sqrt(0.25 + 0.1)).sum()
    assert normal_bound(estimate, error, estimate * 0.25 / 0.35, 0.5, 1e7) == pytest.approx(
        exact, abs=1e-3
    )


def test_the_tighter_bound_is_higher_and_weighs_like_modes_alike():
    land, prior, scores = two_blocks([2.0, 2.0])
    modes = [climb(land, prior, point_at(land, prior, scores[:, [k]])) for k in (0, 1)]
    gains = [reweighed(land, prior, mode).height - mode.height for mode in modes]
    assert min(gains) > 0
    assert gains[0] == pytest.approx(gains[1], abs=0.5)


def test_the_tighter_bound_decides_which_modes_are_rivals(monkeypatch):
    def favouring_one(land, prior, point):
        return replace(point, height=point.height + 15 * block_of(point))

    land, prior, _ = two_blocks([2.0, 2.0])
    monkeypatch.setattr(lanes, "reweighed", favouring_one)
    assert [block_of(mode) for mode in lanes.best_modes(land, prior, 0, 30)[0]] == [1]
