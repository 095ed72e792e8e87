from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from omicsprior import Thresholds
from omicsprior._verdicts.align import match_factors
from omicsprior._verdicts.fates import Comparison
from omicsprior._verdicts.measures import loading_measures, score_measures
from omicsprior._verdicts.solution import Solution
from tests.verdicts.made_fits import LOADINGS, SCORES, analysed, changed, claim


def solution(loadings, scores, error=0.001):
    loadings, scores = np.array(loadings, float), np.array(scores, float)
    yes = np.ones(loadings.shape[1], bool)
    alive = np.linalg.norm(loadings, axis=0) > 0.5
    return Solution(
        loadings, 0 * loadings + 0.1, scores, error * yes, error * yes, alive, yes, ~yes
    )


def compared(reference, other):
    aligned = other.relabelled(*match_factors(reference.loadings, other.loadings))
    return Comparison(reference, aligned, Thresholds())


def mixtures(seed, *recipes):
    """Solutions whose factors are the given mixtures of four unrelated ones."""
    rng = np.random.default_rng(seed)
    loadings, scores = rng.normal(0, 0.2, (400, 4)), rng.normal(size=(200, 4))
    for recipe in recipes:
        weights = np.array([np.pad(row, (0, 4 - len(row))) for row in recipe], float).T
        noise = rng.normal(0, 0.002, (400, len(recipe)))
        yield solution(loadings @ weights + noise, scores @ weights + noise[:200])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("before", "after", "fates", "n_new"),
    [
        ([[1], [0, 1]], [[0, -1], [0.9]], ["stable", "stable"], 0),
        ([[1], [0, 1]], [[0, 1.5], [-0.6]], ["shrunk", "inflated"], 0),
        ([[1], [0, 1]], [[1, 0, 0.8], [0, 1]], ["reshaped", "stable"], 0),
        ([[1], [0, 1]], [[0], [1]], ["stable", "vanished"], 0),
        ([[1], [0, 1]], [[0, 0, 1], [1]], ["stable", "unmatched"], 1),
        ([[1], [0, 1]], [[1, 1], [0]], ["merged", "merged"], 0),
        ([[1, 1], [0]], [[1], [0, -1]], ["split", "unmatched"], 1),
        ([[1], [0]], [[0, 1], [1]], ["stable", "unmatched"], 1),
        # Overlap alone is no merger, and a faint copy does not displace the real partner.
        ([[1], [1, 1]], [[1], [0]], ["stable", "vanished"], 0),
        ([[1], [0]], [[0.1], [1, 0.3]], ["stable", "stable"], 0),
    ],
)
def test_each_fate(seed, before, after, fates, n_new):
    comparison = compared(*mixtures(seed, before, after))
    assert [fate.name for fate in comparison.fates] == fates
    assert comparison.new.sum() == n_new
    assert comparison.fates[0].beyond_noise
    assert not comparison.fates[0].ambiguous


def test_a_change_within_monte_carlo_error_is_not_laid_on_the_prior():
    before, after = mixtures(0, [[1], [0, 1]], [[0.7], [0, 1, 0.55]])
    noisy = replace(after, size_mcse=np.array([1, 0]), angle_mcse=np.array([0, 0.1]))
    clear, unclear = compared(before, after).fates, compared(before, noisy).fates
    assert (clear[0].name, unclear[0].name) == ("shrunk", "stable")
    assert (clear[1].beyond_noise, unclear[1].beyond_noise) == (True, False)


def test_a_factor_is_not_known_to_be_gone_while_chains_disagree_on_another():
    before, after = mixtures(0, [[1], [0, 1]], [[1], [0]])
    contested = replace(after, contested=np.array([True, False]))
    assert compared(before, after).fates[1].converged
    assert not compared(before, contested).fates[1].converged


@settings(max_examples=25)
@given(st.permutations(range(4)), st.lists(st.sampled_from([-1.0, 1.0]), min_size=4, max_size=4))
def test_labels_and_signs_change_no_measure(order, signs):
    (reference,) = mixtures(0, np.eye(4))
    comparison = compared(reference, reference.relabelled(np.array(order), np.array(signs)))
    np.testing.assert_array_equal(comparison.other.loadings, reference.loadings)
    np.testing.assert_array_equal(comparison.other.scores, reference.scores)


def test_the_set_and_the_order_of_the_top_features():
    before, after = (solution(np.c_[x], [[0]]) for x in ([5, -4, 3, 2, 1], [4, -5, 1, 2, 3]))
    found = loading_measures(before, after, 3)
    assert found["top_overlap"] == pytest.approx(2 / 3)
    assert found["top_order"] == pytest.approx(0.5)


@pytest.mark.parametrize("sign", [1, -1])
def test_worked_example_of_matching_a_factor(sign):
    first = solution(np.c_[[0.8, 0.6, 0], [0, 0, 1]], np.c_[[-1, 0, 1], [1, -2, 1]])
    second = solution(
        np.c_[[0, 0, 1], sign * np.array([0.6, 0.8, 0])],
        np.c_[[1, -2, 1], sign * np.array([-0.8, 0.1, 0.7])],
    )
    aligned = compared(first, second).other
    found = score_measures(first, aligned) | loading_measures(first, aligned, 2)
    assert found["score_correlation"][0] == pytest.approx(0.9934, abs=5e-5)
    assert found["loading_cosine"][0] == pytest.approx(0.9600, abs=5e-5)
    # The differences are 0.2, 0.1 and -0.3.
    assert found["score_rmsd"][0] == pytest.approx(0.2160, abs=5e-5)


def test_worked_example_of_a_stable_direction_and_a_sensitive_magnitude():
    centred = np.linalg.qr(SCORES - SCORES.mean(0))[0] * len(SCORES) ** 0.5

    def fit(rna, protein, correlation):
        """g0 has the given means and sds. g1 repeats its means, so that the factor is clear."""
        scores = centred @ [[correlation, 0], [np.sqrt(1 - correlation**2), 1]]
        means = changed(LOADINGS * [0, 1], (([0, 1], 0), rna[0]), (([16, 17], 0), protein[0]))
        sds = changed(0 * means + 0.01, ((0, 0), rna[1]), ((16, 0), protein[1]))

        def exactly(draws):
            spread = draws.loadings - draws.loadings.mean((0, 1))
            draws.loadings[:] = means + sds * spread / spread.std((0, 1))
            draws.scores[:] += scores - draws.scores.mean((0, 1))

        return {"loadings": means, "scores": scores, "edit": exactly}

    weaker, stronger = fit((0.72, 0.2), (0.58, 0.18), 1), fit((0.31, 0.12), (0.26, 0.11), 0.94)
    tables = analysed(0, reference=weaker, **{"strong shrinkage": stronger})
    factor = tables["factor_sensitivity"].iloc[0]
    assert (factor["fate"], round(factor["score_correlation"], 4)) == ("shrunk", 0.94)
    views = tables["view_sensitivity"].query("factor == 'Factor1'")
    assert (1 - views["magnitude_ratio"]).round(3).tolist() == [0.569, 0.552]
    assert (views["mean_change"] * np.sqrt([8, 1])).round(4).tolist() == [0.41, 0.32]
    assert claim(tables, "direction", "g0").verdict == "robust"
    assert claim(tables, "factor", "Factor1").verdict == "robust"
    for subject, view, words in (
        ("Factor1", "", "loadings fall by 56%"),
        ("g0", "rna", "the loading falls by 57%"),
        ("g0", "protein", "the loading falls by 55%"),
    ):
        expected = f"Direction stable, magnitude sensitive: {words} under `strong shrinkage`."
        assert claim(tables, "magnitude", subject, view).reason == expected
