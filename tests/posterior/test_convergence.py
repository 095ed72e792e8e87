import numpy as np
import pytest
from arviz_stats.base import array_stats
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import lfilter

from omicsprior._posterior.convergence import mcse_mean, rhat_and_ess


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    seed=st.integers(0, 1000),
    chains=st.integers(2, 5),
    length=st.integers(12, 151),
    memory=st.floats(-0.8, 0.99),
    offset=st.sampled_from([0, 0.3, 3]),
    decimals=st.sampled_from([0, 1, 12]),
)
def test_diagnostics_equal_arviz(seed, chains, length, memory, offset, decimals):
    rng = np.random.default_rng(seed)
    draws = lfilter([1], [1, -memory], rng.standard_t(4, (chains, length, 2, 3)), axis=1)
    draws = (draws + offset * rng.normal(size=(chains, 1, 2, 3))).round(decimals)
    draws = draws.astype(np.float32).astype(float)
    axes = {"chain_axis": 0, "draw_axis": 1}
    rhat, ess = rhat_and_ess(draws)
    assert rhat == pytest.approx(array_stats.rhat(draws, **axes), rel=1e-6)
    assert ess == pytest.approx(array_stats.ess(draws, method="bulk", **axes), rel=1e-6)
    assert mcse_mean(draws) == pytest.approx(
        array_stats.mcse(draws, method="mean", **axes), rel=1e-6
    )


def test_a_constant_counts_as_converged():
    rhat, ess = rhat_and_ess(np.zeros((4, 100, 2), np.float32))
    assert (rhat <= 1).all()
    assert (ess == 400).all()


def test_a_quantity_with_a_nan_does_not_count_as_converged():
    draws = np.random.default_rng(0).standard_normal((4, 100, 2), np.float32)
    draws[1, 7, 0] = np.nan
    rhat, ess = rhat_and_ess(draws)
    assert (rhat <= 1.05).tolist() == (ess >= 100).tolist() == [False, True]
