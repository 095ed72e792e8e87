import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from omicsprior._posterior.alignment import align, standard_labels, standardise
from omicsprior._posterior.draws import Draws, indexed
from omicsprior._posterior.judgement import judge
from omicsprior._posterior.variance import variance_explained
from tests.simulate import blank_problem

N, P, K, DRAWS = 30, 40, 3, 100


def scrambled_chain(scores, loadings, rng, *, permute=True):
    """Noisy copies of one solution, each with its own order, signs, scale and shift."""
    order = np.array([rng.permutation(K) if permute else np.arange(K) for _ in range(DRAWS)])
    stretch = rng.choice([-1, 1], (DRAWS, 1, K)) * rng.uniform(0.5, 2, (DRAWS, 1, K))

    def noisy(values):
        return values[:, order].swapaxes(0, 1) + 0.05 * rng.normal(size=(DRAWS, *values.shape))

    raw = noisy(scores) * stretch + rng.normal(size=(DRAWS, 1, K))
    chain = {
        "scores": raw,
        "loadings": noisy(loadings) / stretch,
        "effects": np.zeros((DRAWS, P, 1)),
        "noise": np.ones((DRAWS, P)),
        "scale": 1 / abs(stretch),
        "df": np.full(stretch.shape, 4.0),
        "standout_odds": np.zeros(stretch.shape),
        "log_odds": order[:, None] - 1.0,
        "raw_score_mean": raw.mean(axis=1),
        "raw_score_sd": raw.std(axis=1),
        "donor_share": order / 10,
        "log_density": np.zeros(DRAWS),
    }
    return {name: values.astype(np.float32) for name, values in chain.items()} | {
        "active": order[:, None] == 0
    }


def aligned(chains, factor_class):
    arrays = {name: np.array([chain[name] for chain in chains]) for name in chains[0]}
    for c in range(len(chains)):
        standardise(indexed(arrays, c))
    align(arrays, factor_class)
    return Draws(**arrays)


def solution(rng):
    return rng.normal(size=(N, K)), rng.normal(size=(P, K))


@settings(max_examples=10, derandomize=True, deadline=None)
@given(st.integers(0, 1000))
def test_alignment_undoes_the_scrambling_and_keeps_the_fit(seed):
    rng = np.random.default_rng(seed)
    scores, loadings = solution(rng)
    chains = [scrambled_chain(scores, loadings, rng) for _ in range(4)]
    draws = aligned(chains, np.zeros(K, int))
    assert draws.loadings.std(axis=(0, 1)).max() < 0.12
    assert draws.scores.std(axis=2) == pytest.approx(1, abs=1e-4)
    assert draws.scores.mean(axis=2) == pytest.approx(0, abs=1e-4)
    for following in (draws.active, draws.log_odds, draws.donor_share):
        assert (following == following[0, 0]).all()
    fitted = draws.scores[1] @ draws.loadings[1].mT + draws.effects[1].mT
    assert fitted == pytest.approx(chains[1]["scores"] @ chains[1]["loadings"].mT, abs=1e-3)


def test_factors_with_different_priors_keep_their_places():
    rng = np.random.default_rng(0)
    scores, loadings = solution(rng)
    swapped = [1, 0, 2]
    chains = [
        scrambled_chain(scores[:, o], loadings[:, o], rng, permute=False)
        for o in (range(K), swapped)
    ]
    draws = aligned(chains, np.arange(K))
    assert (judge(draws, [slice(0, P)]).rhat > 1.5).tolist() == [True, True, False]
    order, _ = standard_labels(loadings, np.array([1.0, 2.0, 3.0]), np.array([0, 1, 0]))
    assert order.tolist() == [2, 1, 0]


def test_a_rival_mode_is_marked_on_its_own_factor():
    rng = np.random.default_rng(1)
    scores, loadings = solution(rng)
    rival = np.column_stack([loadings[:, :2], rng.normal(size=P)])
    chains = [scrambled_chain(scores, each, rng) for each in (loadings, rival, loadings, loadings)]
    convergence = judge(aligned(chains, np.zeros(K, int)), [slice(0, P)])
    assert convergence.converged.sum() == 2
    assert convergence.mode[:, ~convergence.converged].ravel().tolist() == [0, 1, 0, 0]


def test_chains_that_disagree_on_a_pathway_have_not_converged():
    rng = np.random.default_rng(2)
    scores, loadings = solution(rng)
    chains = [scrambled_chain(scores, loadings, rng) for _ in range(4)]
    chains[0]["log_odds"][chains[0]["log_odds"] == 1] = -1
    assert judge(aligned(chains, np.zeros(K, int)), [slice(0, P)]).converged.sum() == 2


def test_shares_of_correlated_factors_add_up_and_skip_an_absent_factor():
    rng = np.random.default_rng(3)
    scores, loadings = solution(rng)
    scores[:, 1] += scores[:, 0]
    loadings[:20, 1] = 0
    draws = aligned([scrambled_chain(scores, loadings, rng) for _ in range(2)], np.zeros(K, int))
    shares = variance_explained(blank_problem(N, (20, 20), K), draws).mean(axis=(0, 1))
    signal = (scores @ loadings[:20].T).var(axis=0).sum()
    assert shares[0].sum() == pytest.approx(signal / (signal + 20), abs=0.01)
    assert abs(shares[0]).min() < 0.005
