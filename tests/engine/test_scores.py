import numpy as np
import pytest

from omicsprior._engine.scores import ScoreLaw
from omicsprior._posterior.alignment import standardise
from tests.simulate import blank_problem


def test_the_scores_law_is_right_beside_features_with_almost_no_noise():
    rng = np.random.default_rng(0)
    loadings, noise = rng.normal(size=(1, 60, 5)), np.ones((1, 60))
    loadings[:, :20], noise[:, :20] = loadings[:, :1], 2e-7
    states = {"loadings": loadings, "noise": noise, "effects": np.zeros((1, 60, 1))}
    states |= {"donor_share": np.zeros((1, 5)), "donor_effects": np.zeros((1, 0, 5))}
    states |= {"raw_score_mean": np.zeros((1, 5)), "raw_score_sd": np.ones((1, 5))}
    states = {name: values.astype(np.float32) for name, values in states.items()}
    law = ScoreLaw.given(states, np.ones(60, bool))

    # Least squares on the whitened features and the prior never squares the condition number.
    whiten = 1 / np.sqrt(states["noise"][0].astype(float))
    solve = np.linalg.pinv(np.vstack([states["loadings"][0] * whiten[:, None], np.eye(5)]))
    assert law.covariance[0] == pytest.approx(solve @ solve.T, abs=1e-6)
    assert law.by_value[0, 1:] == pytest.approx((solve[:, :60] * whiten).T, abs=1e-5)


def test_standardising_a_draw_standardises_its_scores_law():
    rng = np.random.default_rng(1)
    problem = blank_problem(9, (6,), 2, covariates=1, donors=3)
    values = np.hstack([problem.design, rng.normal(size=(9, 6))])
    draw = {"loadings": rng.normal(size=(1, 6, 2)), "effects": rng.normal(size=(1, 6, 2))}
    draw |= {"noise": rng.uniform(1, 4, (1, 6)), "donor_share": np.array([[0.3, 0.6]])}
    draw |= {"donor_effects": rng.normal(size=(1, 3, 2))}
    weighted, precision = draw["loadings"][0].T / draw["noise"], 1 / (1 - draw["donor_share"])
    covariance = np.linalg.inv(weighted @ draw["loadings"][0] + np.diag(precision[0]))
    pull = (values[:, 2:] - problem.design @ draw["effects"][0].T) @ weighted.T
    means = (pull + draw["donor_effects"][0, problem.donor] * precision) @ covariance

    mean, sd = np.array([[0.7, -0.4]]), np.array([[0.5, 2.0]])
    draw |= {"raw_score_mean": mean, "raw_score_sd": sd}
    standardise(draw | {"scores": np.zeros((1, 9, 2)), "scale": np.ones((1, 1, 2))})
    law = ScoreLaw.given(draw, np.ones(6, bool))
    assert law.means(problem, np.arange(9), values)[0] == pytest.approx(
        (means - mean) / sd, abs=1e-5
    )
    assert law.covariance[0] == pytest.approx(covariance / sd / sd.T)
