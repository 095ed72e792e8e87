"""A faint factor's moves carry it far. tests/exactness shows only that they do no harm."""

import numpy as np
import pytest

from omicsprior._engine.chain import Chain, last_state
from omicsprior._engine.layout import lay_out
from omicsprior._engine.options import Sampling
from omicsprior._engine.target import encode_layout, make_target
from omicsprior._engine.workers import Workers
from tests.simulate import blank_problem, draw_truth, plain_prior, with_data


def noise_study(n_samples=80, widths=(150, 50), **structure):
    """A first factor that the data do not hold, beside a second and a covariate that they do."""
    problem = blank_problem(n_samples, widths, 2, covariates=1, **structure)
    prior = plain_prior(problem, least_df=4.0, noise_shape=1.0, noise_rate=0.1)
    rng = np.random.default_rng(0)
    truth = draw_truth(problem, prior, rng)
    truth.loadings = rng.normal(size=truth.loadings.shape) * [0, 0.5]
    truth.noise[:] = 1
    return with_data(problem, truth, rng), prior, truth


def start_at(truth, problem):
    by_view = np.ones((len(problem.views), 2))
    return vars(truth) | {
        "scores": truth.scores[: lay_out(problem).shapes["n_rows"]],
        "scale": by_view * [0.02, 0.4],
        "df": 4 * by_view,
        "standout_odds": 0 * by_view,
        "picked": np.zeros(0, int),
        "step_size": 0.4,
    }


def run(problem, prior, state, n_draws, n_unsettled=0, seed=0, **tuning):
    layout = lay_out(problem)
    target = make_target(problem, layout, encode_layout(layout), prior, **tuning)
    with Workers(Sampling(progress=False), 1) as workers:
        chain = Chain(target, workers, ("faint",), seed)
        chain.state = state
        return chain.run_block(40, n_draws, 4, n_unsettled)


STRUCTURES = {
    "complete": {},
    "missing views": {"absent": {0: range(10), 1: range(50, 80)}},
    "missing cells": {"holes": 0.01},
    "donors": {"donors": 20},
    "compressed": {"n_samples": 1000},
}


def share_moved(structure, **tuning):
    """In the best of four chains, since in some the first factor is not faint for long spells."""
    problem, prior, truth = noise_study(**STRUCTURES[structure])
    shares = []
    for seed in range(4):
        state = last_state(run(problem, prior, start_at(truth, problem), 1, 20, seed))
        # With this relaxation, the ordinary draw leaves the scores where they are.
        block = run(problem, prior, state, 100, seed=seed, score_relaxation=1, **tuning)
        shares.append(np.mean(abs(np.corrcoef(block["scores"][:, :80, 0]).diagonal(1)) < 0.8))
    return max(shares)


@pytest.mark.parametrize("structure", STRUCTURES)
def test_most_trajectories_are_accepted(structure):
    """A wrong force would leave the posterior right, and the moves useless."""
    assert share_moved(structure, full_strength=1e-9) > 0.6
    assert share_moved(structure, n_faint_leaps=0) < 0.3


def test_only_a_factor_far_below_full_strength_goes_without_leaps():
    assert share_moved("complete") > 0.5
    assert share_moved("complete", full_strength=1e4) < 0.3


def test_a_factor_lets_go_of_a_single_feature():
    problem, prior, truth = noise_study(400, (400,))
    explained = problem.design @ truth.effects[0] + truth.scores @ truth.loadings[0]
    feature = problem.views[0].values[:, 0] - explained
    truth.scores[:, 0] = 0.95 * feature + 0.3 * truth.scores[:, 0]
    truth.loadings[0, 0], truth.noise[0] = 0.95, 0.09

    def noise(**tuning):
        return np.median(run(problem, prior, start_at(truth, problem), 10, **tuning)["noise"][:, 0])

    assert noise() > 0.7
    assert noise(faint_margin=-1000) < 0.4
