from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

import numpy as np
import psutil
import pytest

from omicsprior._engine import start
from omicsprior._engine.options import Sampling
from omicsprior._engine.sampling import sample
from omicsprior._engine.schedule import rounds
from omicsprior._engine.search.lanes import N_LANES, Lane
from tests.exactness.calibration import fit
from tests.simulate import blank_problem, draw_truth, plain_prior, with_data


def clear_study(n_samples=60, width=40, seed=0, **structure):
    """Two factors, each driven by one pathway."""
    quarter = width // 4
    sets = [range(g * quarter, (g + 1) * quarter) for g in range(3)]
    problem = blank_problem(n_samples, (width,), 2, sets=sets, **structure)
    prior = plain_prior(problem, gain=24.0)
    rng = np.random.default_rng(seed)
    truth = draw_truth(
        problem,
        replace(prior, inclusion=np.eye(3, 2), learn_scale=False, scale=np.array([0.2])),
        rng,
    )
    return with_data(problem, truth, rng), prior, truth


def same(first, second):
    return np.array_equal(first.draws.loadings, second.draws.loadings) and np.array_equal(
        first.score_mean, second.score_mean
    )


def stan_processes():
    """Those that sample: cmdstanpy also starts the program just to ask for its version."""
    children = psutil.Process().children(recursive=True)
    return [child for child in children if "method=sample" in _arguments(child)]


def _arguments(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


@pytest.mark.parametrize("n_samples", [60, 2500])
@pytest.mark.parametrize("holes", [0, 0.1])
def test_a_fit_finds_the_factors_and_their_pathways(n_samples, holes):
    problem, prior, truth = clear_study(n_samples, holes=holes)
    found = fit(problem, prior)
    correlation = abs(np.corrcoef(found.score_mean.T, truth.scores.T)[:2, 2:])
    assert found.convergence.converged.all()
    assert correlation.max(axis=0).min() > 0.93
    assert found.draws.active.mean(axis=(0, 1))[:, correlation.argmax(axis=0)] == pytest.approx(
        np.eye(3, 2), abs=0.2
    )
    assert found.score_mean[found.score_rows] == pytest.approx(
        found.draws.scores.mean(axis=(0, 1)), abs=0.2
    )


def test_data_too_large_for_the_cache_give_the_true_fitted_values():
    """Above 1.2 million cells, the products with the data take another path."""
    problem, prior, truth = clear_study(n_samples=500, width=2500)
    draws = fit(problem, prior, max_sweeps=90).draws
    fitted = draws.scores.mean(axis=(0, 1)) @ draws.loadings.mean(axis=(0, 1)).T
    signal = (truth.scores - truth.scores.mean(axis=0)) @ truth.loadings.T
    assert np.square(fitted - signal).mean() < 0.05 * signal.var()


def test_factors_go_to_the_places_that_their_priors_name():
    problem, prior, truth = clear_study()
    for order in ([0, 1], [1, 0]):
        found = fit(problem, replace(prior, inclusion=np.eye(3, 2)[:, order]))
        assert abs(np.corrcoef(found.score_mean[:, 0], truth.scores[:, order[0]])[0, 1]) > 0.9


def test_the_answer_depends_on_the_seed_and_not_on_the_cores_or_executor():
    problem, prior, _ = clear_study(n_samples=200)
    alone = fit(problem, prior, n_jobs=1)
    assert same(alone, fit(problem, prior, n_jobs=3))
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert same(alone, fit(problem, prior, executor=pool))
    assert not same(alone, fit(problem, prior, seed=1))


def test_each_setting_has_its_own_stream_whatever_runs_beside_it():
    problem, prior, _ = clear_study()
    fits = dict(sample(problem, {"other": prior, "reference": prior}, Sampling(progress=False)))
    assert list(fits) == ["other", "reference"]
    assert same(fits["reference"], fit(problem, prior))
    assert not same(fits["reference"], fits["other"])


def test_leaving_early_ends_every_stan_process():
    problem, prior, _ = clear_study(width=600)
    fits = sample(
        problem, dict.fromkeys("abc", prior), Sampling(progress=False, n_jobs=2, max_sweeps=500)
    )
    next(fits)
    fits.close()
    assert stan_processes() == []


def test_settings_that_differ_only_in_pathways_share_a_search_that_changes_no_answer(monkeypatch):
    problem, prior, _ = clear_study()
    settings = {
        "first": prior,
        "weaker": replace(prior, gain=prior.gain / 2, inclusion=prior.inclusion / 2),
        "wider": replace(prior, scale=2 * prior.scale),
    }
    sampling = Sampling(max_sweeps=800, n_jobs=1, progress=False)
    begun, begin = [], Lane.__init__
    monkeypatch.setattr(Lane, "__init__", lambda *given: begun.append(1) or begin(*given))
    monkeypatch.setattr("omicsprior._engine.warmup._settled_apart", lambda _: False)
    together = dict(sample(problem, settings, sampling))
    assert len(begun) == 2 * N_LANES
    alone = dict(sample(problem, {"weaker": settings["weaker"]}, sampling))
    assert same(together["weaker"], alone["weaker"])


def test_chains_that_were_sent_to_an_unconfirmed_mode_do_not_confirm_it(monkeypatch):
    problem, prior, _ = clear_study()
    search = start.best_modes
    monkeypatch.setattr(start, "best_modes", lambda *given: (search(*given)[0], bool(given[4])))
    monkeypatch.setattr("omicsprior._engine.warmup._settled_apart", lambda _: True)
    assert not fit(problem, prior, max_sweeps=1000).mode_confirmed


def test_a_run_cut_short_has_not_converged():
    problem, prior, _ = clear_study()
    found = fit(problem, prior, max_sweeps=20)
    assert found.sweeps <= 20
    assert not found.convergence.converged.any()


@pytest.mark.parametrize("budget", [14, 99, 400, 1234, 11_900])
@pytest.mark.parametrize("costly", [False, True])
def test_rounds_stay_within_the_budget_and_keep_a_bounded_number_of_draws(budget, costly):
    steps = list(rounds(budget, costly=costly))
    assert 0.9 * budget <= steps[-1].end <= budget
    for step in steps:
        assert min(budget, 100) <= len(range(step.first_kept, step.end + 1, step.thin)) <= 201


@pytest.mark.parametrize(
    "options",
    [
        {"seed": -1},
        {"seed": 0.5},
        {"chains": 1},
        {"max_sweeps": "many"},
        {"method": "vb"},
        {"n_jobs": 0},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        Sampling(**options)
