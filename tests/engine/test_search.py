from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from omicsprior._engine.layout import lay_out
from omicsprior._engine.search import kicks
from omicsprior._engine.search.ascent import climb
from omicsprior._engine.search.landscape import survey
from omicsprior._engine.search.lanes import Lane, best_modes
from omicsprior._engine.search.point import point_at
from omicsprior._engine.start import Search
from omicsprior._posterior.matching import cosines
from tests.simulate import blank_problem, plain_prior


def two_blocks(strengths, n=80, width=30):
    """One factor for two unrelated blocks of features: a mode for each block."""
    rng = np.random.default_rng(0)
    scores = np.linalg.qr(stats.zscore(rng.normal(size=(n, 2))))[0] * np.sqrt(n)
    noise = rng.normal(size=(n, width))
    noise -= scores @ np.linalg.lstsq(scores, noise)[0]
    values = np.hstack([strength * scores[:, [k]] + noise for k, strength in enumerate(strengths)])
    problem = blank_problem(n, (width, width), 1)
    halves = np.split(stats.zscore(values), 2, axis=1)
    views = tuple(
        replace(view, values=half) for view, half in zip(problem.views, halves, strict=True)
    )
    problem = replace(problem, views=views)
    return (
        survey(problem, lay_out(problem, compress=False)),
        plain_prior(problem),
        scores.astype(np.float32),
    )


def block_of(point):
    return int(np.argmax([fit.tau[0] for fit in point.views]))


@pytest.mark.parametrize("seed", range(3))
def test_the_far_better_of_two_modes_is_found(seed):
    land, prior, scores = two_blocks([2.0, 2.4])
    assert block_of(climb(land, prior, point_at(land, prior, scores[:, :1]))) == 0
    assert [block_of(mode) for mode in best_modes(land, prior, seed, 30)[0]] == [1]


def test_modes_of_equal_mass_both_get_chains():
    land, prior, _ = two_blocks([2.0, 2.0])
    for seed in range(6):
        assert {block_of(mode) for mode in best_modes(land, prior, seed, 30)[0]} == {0, 1}


def test_a_climb_finds_the_sparse_rotation_when_samples_far_outnumber_features():
    rng = np.random.default_rng(0)
    loadings = np.kron(np.eye(3), np.ones((20, 1))) * rng.normal(0.7, 0.2, (60, 3))
    values = rng.normal(size=(100_000, 3)) @ loadings.T + rng.normal(size=(100_000, 60))
    problem = blank_problem(len(values), (60,), 3)
    problem = replace(problem, views=(replace(problem.views[0], values=values),))
    land, prior = survey(problem, lay_out(problem)), plain_prior(problem)
    start = point_at(land, prior, rng.standard_normal((len(land.design), 3), np.float32))
    found = climb(land, prior, start, tied=5).views[0].loadings
    assert abs(cosines(loadings, found.T)).max(axis=1).min() > 0.99


def test_chains_start_further_apart_than_the_posterior_is_wide():
    land, prior, _ = two_blocks([2.0, 2.4])
    starts = Search(land, prior, False, chains=16, tries=30, seed=0, threads=1, parts=()).run()
    posterior_sd = np.sqrt(starts["noise"][:, 30:].mean() / 80)
    assert abs(starts["loadings"][:, 30:]).std(axis=0, ddof=1).mean() > 1.5 * posterior_sd


def test_a_mode_that_one_lane_alone_found_gets_the_chains_but_is_not_confirmed(monkeypatch):
    land, prior, scores = two_blocks([2.0, 2.4])
    hints = [scores[:, :1]] * 3 + [scores[:, 1:]]
    assert best_modes(land, prior, 0, 30, hints)[1]
    monkeypatch.setattr(Lane, "try_again", lambda lane: None)
    modes, confirmed = best_modes(land, prior, 0, 30, hints)
    assert ([block_of(mode) for mode in modes], confirmed) == ([1], False)


def test_a_second_poor_mode_that_shows_late_sets_every_lane_exploring_again(monkeypatch):
    land, prior, scores = two_blocks([2.0, 2.4])
    mode = climb(land, prior, point_at(land, prior, scores[:, :1]))
    heights = [[-100] * 10 + [0], [-100], [-200] * 6 + [-150, -100], [-200]]

    def scripted(lane, *_):
        own = heights[lane._rng.bit_generator.seed_seq.spawn_key[-1]]
        return replace(mode, height=own[min(len(getattr(lane, "heights", ())), len(own) - 1)])

    monkeypatch.setattr(Lane, "_climb", scripted)
    modes, confirmed = best_modes(land, prior, 0, 20)
    assert (modes[0].height, confirmed) == (0, False)


def test_a_split_frees_a_source_that_rides_on_another_views_factor():
    """Two alike sources, one in each view, start on one factor; the other factor starts dead."""
    rng = np.random.default_rng(0)
    sources = rng.normal(size=(80, 2)) @ np.linalg.cholesky([[1, 0.6], [0.6, 1]]).T
    problem = blank_problem(80, (60, 10), 2)
    views = tuple(
        replace(view, values=2 * sources[:, [v]] + rng.normal(size=view.values.shape))
        for v, view in enumerate(problem.views)
    )
    problem = replace(problem, views=views)
    land, prior = survey(problem, lay_out(problem, compress=False)), plain_prior(problem)
    joined = climb(land, prior, point_at(land, prior, (sources * [1, 0]).astype(np.float32)))
    pulls, strain = kicks.pulls(land, joined)
    assert np.unravel_index(strain.argmax(), strain.shape) == (1, 0)
    scores = kicks.split(joined, 0, pulls[1, :, 0], rng)
    assert abs(cosines(sources, scores).diagonal()).min() > 0.95
    assert climb(land, prior, point_at(land, prior, scores)).height > joined.height + 100
