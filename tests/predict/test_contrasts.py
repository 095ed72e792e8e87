"""Tests of association, against SciPy and against simulated donors."""

import numpy as np
import pytest
from scipy import stats

from omicsprior._predict.contrasts import Contrast, squared_correlation


def p_values(x, scores, donor=None):
    contrast = Contrast.of(x, donor)
    return contrast.p_value(*contrast.estimate(scores))


def test_independent_samples_give_the_usual_regression():
    x, y = np.random.default_rng(0).normal(size=(2, 40))
    x[:5] = np.nan
    expected = stats.linregress(x[5:], y[5:])
    contrast = Contrast.of(x, None)
    effect, error = contrast.estimate(y[:, None])
    found = [effect[0], error[0], contrast.p_value(effect, error)[0], contrast.weights @ y]
    np.testing.assert_allclose(
        found, [expected.slope, expected.stderr, expected.pvalue, expected.slope]
    )
    assert squared_correlation(x, y[:, None])[0] == pytest.approx(expected.rvalue**2)


def test_before_and_after_is_a_paired_test():
    y = np.random.default_rng(1).normal(size=(12, 2))
    found = p_values(np.tile([0.0, 1.0], 12), y.reshape(-1, 1), np.repeat(np.arange(12), 2))
    assert found[0] == pytest.approx(stats.ttest_rel(y[:, 0], y[:, 1]).pvalue)


@pytest.mark.parametrize("within", [False, True])
def test_donors_keep_the_nominal_rate_and_ignoring_them_does_not(within):
    rng = np.random.default_rng(2)
    donor = np.repeat(np.arange(12), rng.integers(10, 60, 12))
    x = 1.0 * (rng.random(len(donor)) < 0.5 if within else donor % 2)
    by_donor = rng.normal(size=(12, 4000))[donor] * (x[:, None] if within else 1)
    scores = by_donor + rng.normal(size=by_donor.shape)
    assert np.mean(p_values(x, scores, donor) < 0.05) == pytest.approx(0.05, abs=0.012)
    assert np.mean(p_values(x, scores) < 0.05) > 0.3
    assert np.mean(p_values(x, scores + 2.5 * x[:, None], donor) < 0.05) > 0.9


def test_one_donor_a_group_cannot_be_tested():
    donor = np.repeat([0, 1], 50)
    assert Contrast.of(1.0 * donor, donor) is None
