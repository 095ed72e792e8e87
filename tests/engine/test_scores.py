import numpy as np
import pytest

from omicsprior._engine.scores import ScoreLaw


def test_the_scores_law_is_right_beside_features_with_almost_no_noise():
    rng = np.random.default_rng(0)
    loadings, noise = rng.normal(size=(1, 60, 5)), np.ones((1, 60))
    loadings[:, :20], noise[:, :20] = loadings[:, :1], 2e-7
    states = {"loadings": loadings, "noise": noise, "effects": np.zeros((1, 60, 1))}
    states |= {"donor_share": np.zeros((1, 5)), "donor_effects": np.zeros((1, 0, 5))}
    states = {name: values.astype(np.float32) for name, values in states.items()}
    law = ScoreLaw.given(states, np.ones(60, bool))

    # Least squares on the whitened features and the prior never squares the condition number.
    whiten = 1 / np.sqrt(states["noise"][0].astype(float))
    solve = np.linalg.pinv(np.vstack([states["loadings"][0] * whiten[:, None], np.eye(5)]))
    assert law.covariance[0] == pytest.approx(solve @ solve.T, abs=1e-6)
    assert law.by_value[0, 1:] == pytest.approx((solve[:, :60] * whiten).T, abs=1e-5)
