from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from omicsprior import Prior
from omicsprior._model.data_scales import data_scales
from omicsprior._model.problem import Annotation, Problem, View
from omicsprior._model.resolve import default_inclusion, resolve
from tests.simulate import blank_problem, plain_prior, simulated

CONFIDENCE = np.zeros((9, 2))
CONFIDENCE[[0, 1, 3], 0], CONFIDENCE[[1, 4], 1] = [1, 0.5, 0.8], [0.25, 1]
BOTH_ON = np.ones((2, 1))


def view(values, name="rna", likelihood="gaussian"):
    n, p = values.shape
    gaussian = likelihood == "gaussian"
    center = np.nanmean(values, 0) * gaussian
    spread = np.nanstd(values, 0) if gaussian else np.ones(p)
    features = np.arange(p).astype(str).astype(object)
    return View(name, likelihood, features, np.arange(n), values, center, spread, np.zeros(n))


def problem_of(*views, annotation=None):
    n = len(views[0].rows)
    return Problem(np.arange(n), views, annotation or Annotation(), 2, np.ones((n, 1)), ["mean"])


@pytest.fixture
def problem():
    """Three views of three features; the last has no annotation."""
    feature, pathway = np.nonzero(CONFIDENCE)
    confidence, names = CONFIDENCE[feature, pathway], np.array(["A", "B | C"], object)
    annotation = Annotation(
        names, pathway, feature, feature, confidence, 0 * feature, {"B | C": ("B", "C")}
    )
    values = np.random.default_rng(0).normal(size=(3, 20, 3))
    return problem_of(*map(view, values, "xyz", strict=True), annotation=annotation)


def variance(prior, problem, active=BOTH_ON):
    arrays = resolve(prior, problem)
    return arrays.scale[problem.feature_view] ** 2 * arrays.level * arrays.boost(active)[:, 0]


@pytest.mark.parametrize("active", [[0, 0], [1, 0], [0, 1], [1, 1]])
@pytest.mark.parametrize(("w", "weights"), [(None, [0.5, 0.5]), ({"A": 0.7}, [0.7, 0.3])])
def test_the_literal_prior_interpolates_between_its_two_variances(problem, active, w, weights):
    prior = Prior.literal(tau_in=1.5, tau_out={"x": 0.2, "y": 0.4, "z": 1}, w=w)
    outside = np.repeat([0.2, 0.4, 1], 3) ** 2
    expected = outside + CONFIDENCE @ np.multiply(weights, active) * (1.5**2 - outside)
    np.testing.assert_allclose(variance(prior, problem, np.c_[active]), expected)


@pytest.mark.parametrize(
    ("change", "confidence"),
    [
        ({}, CONFIDENCE),
        ({"membership": "none"}, 0 * CONFIDENCE),
        ({"confidence_power": 0}, CONFIDENCE > 0),
        ({"confidence_power": 2}, CONFIDENCE**2),
        ({"min_confidence": 0.5}, CONFIDENCE * (CONFIDENCE >= 0.5)),
        ({"leave_out": "C"}, CONFIDENCE * [1, 0]),
        ({"weights": {"B": 3}}, CONFIDENCE * [1, 3]),
    ],
)
def test_changes_to_the_annotation_leave_the_rest_alone(problem, change, confidence):
    prior = Prior(scale=1, **change)
    np.testing.assert_allclose(variance(prior, problem), 1 + 4 * confidence.sum(1))
    assert np.all(resolve(prior, problem).inclusion == 0.3)


def test_a_mixture_makes_confidence_the_chance_of_full_membership(problem):
    arrays = resolve(Prior(membership="mixture"), problem)
    assert np.all(arrays.gain == 4)
    np.testing.assert_allclose(arrays.chance, CONFIDENCE[arrays.feature, arrays.pathway])


def test_a_hard_constraint_binds_only_annotated_views(problem):
    found = variance(Prior(scale=1, membership="hard"), problem, np.c_[[1, 0]])
    np.testing.assert_allclose(found, [5, 3, 0, 4.2, 0, 0, 1, 1, 1])


def test_features_of_one_gene_share_a_slot_within_their_view(problem):
    one_gene = replace(problem.annotation, gene=0 * problem.annotation.gene)
    arrays = resolve(Prior(), replace(problem, annotation=one_gene))
    assert arrays.feature.tolist() == [0, 1, 3, 1, 4]
    assert arrays.slot.tolist() == [0, 0, 1, 2, 3]
    assert arrays.chance.tolist() == [0.5, 0.5, 1, 1, 1]


def test_a_perturbation_is_seeded_and_keeps_confidence_within_one(problem):
    first, again, other = (
        resolve(Prior(confidence_jitter=0.5, jitter_seed=seed), problem).gain for seed in (0, 0, 1)
    )
    assert first.tolist() == again.tolist() != other.tolist()
    assert max(*first, *other) == 4


def test_the_multiplier_acts_on_odds_and_leaves_fixed_indicators(problem):
    prior = Prior(inclusion={"A": [0, 1], "B": 0.2}, inclusion_multiplier=4)
    np.testing.assert_allclose(resolve(prior, problem).inclusion, [[0, 1], [0.5, 0.5]])


def test_the_default_expects_one_or_two_pathways_and_never_even_odds():
    assert all(1 <= g * default_inclusion(g) <= 2 for g in (6, 50, 3000))
    assert all(0.15 < default_inclusion(g) < 0.5 for g in range(1, 6))


@pytest.mark.parametrize(
    ("prior", "message"),
    [
        (Prior(scale={"x": 1}), r"not \['y', 'z'\]"),
        (Prior(inclusion=[0.1] * 3), "has 2 factors"),
        (Prior(inclusion={"a": 0.1}), "not in the fit"),
        (Prior(leave_out=["A", "D"]), "'D'"),
        (Prior.literal(tau_in=1, tau_out=0.1, w=0.6), "sum to 1.2"),
    ],
)
def test_a_prior_that_does_not_fit_the_problem_is_refused(problem, prior, message):
    with pytest.raises(ValueError, match=message):
        resolve(prior, problem)


def expression(n=300, p=400):
    """Loadings grow from 0.2 to 0.6 with the mean."""
    rng, size = np.random.default_rng(0), np.linspace(0.2, 0.6, p)
    signal = rng.normal(size=(n, 2)) @ (rng.choice([-1, 1], (2, p)) * size)
    return signal + rng.normal(size=(n, p)) * np.sqrt(1 - 2 * size**2) + 10 * size, size


@pytest.mark.parametrize(("n", "missing"), [(300, 0), (300, 0.1), (2500, 0)])
def test_the_level_and_the_scale_recover_the_simulated_loadings(n, missing):
    values, size = expression(n)
    values[np.random.default_rng(1).random(values.shape) < missing] = np.nan
    found = data_scales(problem_of(view(values)))
    truth = (size**2 / np.mean(size**2)).reshape(8, -1).mean(1)
    np.testing.assert_allclose(found.level.reshape(8, -1).mean(1), truth, rtol=0.15)
    assert found.loading[0] == pytest.approx(np.sqrt(np.mean(size**2)), rel=0.1)


def test_neither_a_dominant_factor_nor_surplus_ones_move_the_typical_loading():
    rng = np.random.default_rng(0)
    loadings = rng.choice([-1, 1], (3, 300)) * np.c_[[0.8, 0.2, 0.2]]
    values = rng.normal(size=(300, 3)) @ loadings + rng.normal(0, 0.28**0.5, (300, 300))
    found = data_scales(replace(problem_of(view(values)), n_factors=8))
    assert found.typical_loading[0] == pytest.approx(0.2, rel=0.15)


def test_sparse_values_give_the_same_level():
    dense = view(expression()[0])
    stored = replace(dense, values=sparse.csr_array(dense.values))
    np.testing.assert_allclose(*(data_scales(problem_of(v)).level for v in (dense, stored)))


def test_centred_and_small_views_have_no_level():
    values = expression()[0]
    for flat in (values - values.mean(0), values[:, ::5]):
        np.testing.assert_allclose(data_scales(problem_of(view(flat))).level, 1)


def test_means_that_differ_only_by_chance_give_no_level():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(40, 2)) @ (3 * rng.normal(size=(2, 400)) * (rng.random(400) < 0.3))
    values += rng.normal(size=values.shape)
    assert values.mean(0).std() > 0.2 * np.median(values.std(0))
    np.testing.assert_allclose(data_scales(problem_of(view(values))).level, 1)


@pytest.mark.parametrize("likelihood", ["binary", "counts"])
def test_the_scale_of_other_likelihoods_is_on_their_latent_layer(likelihood):
    rng = np.random.default_rng(0)
    eta = rng.normal(size=(400, 2)) @ rng.normal(0, 0.4, (2, 200)) + np.linspace(-1, 1, 200)
    binary = likelihood == "binary"
    values = eta + rng.normal(size=eta.shape) > 0 if binary else rng.poisson(np.exp(eta))
    found = data_scales(problem_of(view(values.astype(float), likelihood=likelihood)))
    assert found.loading[0] == pytest.approx(0.4, rel=0.25)
    assert np.all(found.level == 1)


def test_only_gaussian_views_learn_their_tails():
    problem = blank_problem(12, (4, 4, 4), 2, likelihoods=("binary", "gaussian", "counts"))
    problem, _ = simulated(problem, plain_prior(problem), 0)
    assert resolve(Prior(), problem).least_df.tolist() == [4, 0.25, 4]
    for fixed in (Prior(learn_df=False), Prior(learn_scale=False), Prior(df=np.inf)):
        assert not resolve(fixed, problem).learn_df
