from dataclasses import replace

import numpy as np
import pytest

from omicsprior._engine import layout, sampling
from omicsprior._posterior.convergence import mcse_mean
from omicsprior._posterior.matching import best_match, cosines
from omicsprior._posterior.modes import score_moments
from tests.exactness.calibration import drawn_invariants, fit, ranks, uniformity
from tests.exactness.scenarios import DISTINCT_MODELS, scenario
from tests.simulate import blank_problem, plain_prior, simulated


def test_the_truth_ranks_uniformly_among_the_draws():
    found = [ranks(name, seed) for seed, name in enumerate(DISTINCT_MODELS * 7)]
    assert min(uniformity(found).values()) > 0.001


def disagreement(problem, first, second):
    """The largest difference in a posterior mean, in Monte Carlo standard errors."""

    def quantities(found):
        values = drawn_invariants(problem, found.draws)
        values["signal variance"] = np.log(values["signal variance"])
        by_pathway = found.draws.active.sum(axis=-1)
        odds = np.sqrt(found.draws.standout_odds).sum(axis=-1)
        return np.dstack(
            [*values.values(), by_pathway, odds, np.log(found.draws.noise[..., -3:])]
        ).astype(float)

    a, b = quantities(first), quantities(second)
    return np.max(
        abs(a.mean(axis=(0, 1)) - b.mean(axis=(0, 1)))
        / (np.hypot(mcse_mean(a), mcse_mean(b)) + 1e-9)
    )


@pytest.mark.parametrize(
    "name", ["sparse", "literal", "missing cells", "binary", "counts", "donors"]
)
def test_gibbs_agrees_with_nuts(name, monkeypatch):
    sparse = np.array([[name == "sparse"] * 2, [False] * 2])
    for choice in ("start.sparse_choices", "chain.placed_choices", "nuts.placed_choices"):
        monkeypatch.setattr(f"omicsprior._engine.{choice}", lambda *_: [0.3 * sparse] * 2)
    problem, prior = scenario(name, n_samples=14)
    # NUTS is very slow under the heaviest tails.
    prior = replace(prior, least_df=np.full(2, 3.0 if name == "sparse" else prior.df))
    problem, _ = simulated(problem, prior, 3)
    assert (
        disagreement(
            problem,
            fit(problem, prior),
            fit(problem, prior, method="nuts", max_sweeps=1000, n_jobs=2),
        )
        < 4
    )


@pytest.mark.parametrize(("donors", "holes"), [(0, 0), (6, 0), (0, 0.05)])
def test_every_samples_summary_agrees_with_the_score_draws_that_are_kept(
    donors, holes, monkeypatch
):
    monkeypatch.setattr("omicsprior._posterior.variance.MAX_SCORE_ROWS", 60)
    problem = blank_problem(
        90, (5, 4), 2, absent={1: range(35)}, covariates=1, donors=donors, holes=holes
    )
    prior = plain_prior(problem, scale=1.0)
    found = fit(simulated(problem, prior, 5)[0], prior)
    draws, rows = found.draws.scores, found.score_rows
    assert (draws.shape[2], len(found.score_mean)) == (60, 90)
    mean, sd = score_moments(draws, found.convergence.mode)
    assert np.sqrt(np.mean(((found.score_mean[rows] - mean) / sd) ** 2)) < 0.1
    assert (found.score_sd[rows] / sd).mean(axis=0) == pytest.approx(1, abs=0.06)


@pytest.mark.parametrize("donors", [0, 6])
def test_compressing_the_samples_leaves_the_posterior_unchanged(donors, monkeypatch):
    sets = ([0, 1, 2], [4, 5, 6])
    problem = blank_problem(
        90, (5, 4), 2, sets=sets, absent={1: range(35)}, covariates=1, donors=donors
    )
    prior = plain_prior(problem, scale=1.0)
    problem, _ = simulated(problem, prior, 5)
    assert all(layout.lay_out(problem).shapes["n_hidden"])
    compressed = fit(problem, prior)
    monkeypatch.setattr(
        sampling, "lay_out", lambda problem, compress: layout.lay_out(problem, compress=False)
    )
    whole = fit(problem, prior)
    assert disagreement(problem, compressed, whole) < 4
    order, signs = best_match(cosines(whole.score_mean, compressed.score_mean), np.zeros(2, int))
    difference = compressed.score_mean[:, order] * signs - whole.score_mean
    assert np.sqrt(np.mean((difference / whole.score_sd) ** 2)) < 0.25
    assert compressed.score_sd.mean() == pytest.approx(whole.score_sd.mean(), rel=0.1)
    shares = [
        np.sort(each.draws.donor_share, axis=-1).mean(axis=(0, 1)) for each in (compressed, whole)
    ]
    assert shares[0] == pytest.approx(shares[1], abs=0.05)


def test_nuts_refuses_too_many_pathways():
    problem = blank_problem(10, (30,), 2, sets=[[g, g + 1] for g in range(11)])
    with pytest.raises(ValueError, match="at most 10"):
        fit(problem, plain_prior(problem), method="nuts")
