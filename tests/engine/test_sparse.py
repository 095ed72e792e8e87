"""Whole fits of factors that move a few features and leave the rest alone."""

import numpy as np
import pytest

import omicsprior as op
from omicsprior._engine.search.sparsity import placed_choices
from tests.verdicts.studies import QUICK, as_study, genes

SETS = {"first": genes(0, 25), "second": genes(100, 125), "idle": genes(200, 225)}


def fitted(loadings, **options):
    rng = np.random.default_rng(0)
    data = as_study(rng.normal(size=(150, 2)), loadings, rng)
    op.tl.fit(data, SETS, n_factors=2, **QUICK, **options)
    assert op.get.diagnostics(data)["converged"].all()
    return data


@pytest.fixture(scope="module")
def truth():
    """Half of each set's members load, and as many other features."""
    loadings = np.zeros((300, 2))
    loadings[12:38, 0] = np.linspace(0.5, 0.9, 26)
    loadings[112:138, 1] = np.linspace(0.4, 0.7, 26)
    return loadings


@pytest.fixture(scope="module")
def sparse(truth):
    return fitted(truth)


def test_sparse_factors_are_recognised_with_their_pathways(sparse):
    assert op.get.scales(sparse)["sparse"].all()
    assert "spike-and-slab" in op.methods(sparse)
    called = op.get.pathways(sparse).query("probability > 0.9")
    assert set(zip(called["factor"], called["pathway"], strict=True)) == {
        ("Factor1", "first"),
        ("Factor2", "second"),
    }


def test_zeros_are_found_far_better_than_under_fixed_tails(sparse, truth):
    dense = fitted(truth, prior=op.Prior(learn_df=False))
    errors = [data.varm["omicsprior_loadings"][truth == 0].std() for data in (sparse, dense)]
    assert errors[0] < errors[1] / 2


def test_zeros_held_by_the_prior_raise_no_warning(sparse):
    assert (op.get.table(sparse, "prior_influence")["share_dominated"] > 0.5).all()
    assert "prior dominates loadings" not in set(op.get.findings(sparse)["check"])


@pytest.mark.parametrize("df", [0.8, 4])
def test_factors_with_t_tails_are_not_taken_for_sparse(df):
    loadings = np.random.default_rng(1).standard_t(df, (300, 2)) * df / 25
    data = fitted(loadings / np.sqrt(1 + (loadings**2).sum(axis=1, keepdims=True)))
    assert not op.get.scales(data)["sparse"].any()
    assert "spike-and-slab" not in op.methods(data)


def test_the_prior_that_is_shown_has_the_spike(sparse):
    quartile = op.get.table(sparse, "prior_posterior").query("quantile == 0.75")
    assert (quartile["prior"] < 0.01).all()


def test_the_choice_follows_a_factor_into_another_column_and_skips_a_rival():
    mode = np.random.default_rng(0).normal(size=(200, 4))
    choice = {"sparse_odds": np.array([[0.1, 0, 0.3]]), "sparse_scale": np.array([[1, 0, 3]])}
    chain = {"mode_loadings": mode[:, :3], "loadings": mode[:, [1, 3, 0]] * [1, 1, -2]}
    odds, scale = placed_choices(choice | chain)
    assert odds.tolist() == [[0, 0, 0.1]] and scale[0, 2] == 1


def test_a_few_standouts_are_found_among_many_features():
    loadings = np.zeros((2000, 2))
    loadings[:100, 0] = loadings[100:200, 1] = np.linspace(0.4, 0.8, 100)
    assert op.get.scales(fitted(loadings))["sparse"].all()
