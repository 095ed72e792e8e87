"""Likelihoods, transforms and size factors."""

import numpy as np
import pytest
from scipy import sparse, stats

from omicsprior._inputs import read_study
from tests.inputs.studies import counts, normal, study, view

rng = np.random.default_rng(0)
SHAPE = (100, 60)


def read(values, **options):
    return read_study(view(values), **options).problem.views[0]


@pytest.mark.parametrize(
    ("values", "likelihood", "said"),
    [
        (normal(*SHAPE) > 1, "binary", "binary"),
        (np.where(rng.random(SHAPE) < 0.3, np.nan, normal(*SHAPE) > 0), "binary", "binary"),
        (counts(*SHAPE), "counts", "counts"),
        (counts(*SHAPE, level=9), "counts", "counts"),
        (rng.poisson(2, SHAPE), "counts", "counts"),
        (rng.integers(-2, 3, SHAPE), "gaussian", "ordinal"),
        (rng.binomial(2, 0.1, SHAPE), "gaussian", "ordinal"),
        (rng.choice(7, SHAPE, p=[0.01, 0.1, 0.7, 0.1, 0.05, 0.03, 0.01]), "gaussian", "ordinal"),
    ],
)
def test_whole_numbers_get_a_likelihood_and_the_user_is_told(values, likelihood, said, caplog):
    assert read(values).likelihood == likelihood
    assert said in caplog.text


@pytest.mark.parametrize(
    "values",
    [
        normal(*SHAPE),
        np.log1p(counts(*SHAPE, level=-4) / rng.uniform(0.5, 2, (100, 1))),
        np.log2(1 + np.exp(2 * normal(*SHAPE))),
        rng.beta(0.3, 2, SHAPE),
        1000 + 50 * normal(*SHAPE),
    ],
)
def test_logged_and_bounded_values_are_gaussian(values):
    assert read(values).likelihood == "gaussian"


@pytest.mark.parametrize("unit", [1e-6, 1, 1e3])
def test_unlogged_intensities_need_a_transform(unit):
    values = unit * np.exp(1.5 * normal(*SHAPE))
    for options in ({}, {"likelihood": "gaussian"}):
        with pytest.raises(ValueError, match=r"'data' looks unlogged.*transform"):
            read(values, **options)
    np.testing.assert_allclose(read(values, transform="log").values, np.log(values))
    np.testing.assert_array_equal(read(values, transform="none").values, values)


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("bad", [np.inf, -np.inf, np.nan_to_num(-np.inf)])
def test_infinite_values_are_refused(store, bad):
    values = np.log1p(counts(level=-1))
    values[4, 7] = bad
    with pytest.raises(ValueError, match=r"'rna' has infinite values, in 'g7'"):
        read_study(study(rna=view(store(values))))


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        (normal(), {"likelihood": "counts"}, "needs whole numbers"),
        (counts(), {"likelihood": "binary"}, "needs 0 or 1"),
        (counts(), {"likelihood": "poisson"}, "must be one of"),
        (counts(), {"likelihood": "counts", "transform": "log1p"}, "cannot go with"),
        (normal(), {"transform": "log1p"}, "negative values"),
        (counts(), {"transform": "log"}, "has zeros"),
        (counts(), {"likelihood": {"rna": "counts"}}, "names the view 'rna'"),
        (counts(), {"size_factors": "depth"}, "no column 'depth'"),
        (normal(), {"size_factors": "depth"}, "would do nothing"),
    ],
)
def test_options_that_do_not_suit_the_values_are_refused(values, options, message):
    with pytest.raises(ValueError, match=message):
        read(values, **options)


def test_size_factors_use_unselected_features_too():
    values = counts(level=2)
    total = values.sum(axis=1)
    read_view = read(values, features=["g0", "g1", "g2", "g3"])
    np.testing.assert_allclose(np.exp(read_view.log_size), total / stats.gmean(total))


def test_missing_cells_do_not_shrink_a_size_factor():
    values = np.outer(np.arange(1, 31), np.arange(1, 13)).astype(float)
    values[14, 6:] = np.nan
    size = np.exp(read(values).log_size)
    assert size[14] / size[0] == pytest.approx(15, rel=0.01)


def test_size_factors_from_obs_or_none():
    data = view(counts(level=2))
    data.obs["depth"] = np.arange(1.0, 31)
    log_size = read_study(data, size_factors="depth").problem.views[0].log_size
    np.testing.assert_allclose(np.exp(log_size), data.obs["depth"] / stats.gmean(data.obs["depth"]))
    assert not read(counts(level=2), size_factors="none").log_size.any()


def test_centres_are_near_the_true_intercepts():
    latent = 0.7 + 0.8 * normal(4000, 5)
    sampled = np.random.default_rng(1).poisson(np.exp(latent))
    np.testing.assert_allclose(read(sampled, size_factors="none").center, 0.7, atol=0.1)
    np.testing.assert_allclose(read(0.7 + normal(4000, 5) > 0).center, 0.7, atol=0.07)


def test_standardize_false_only_centres():
    values = 3 * normal() + 5
    np.testing.assert_allclose(read(values, standardize=False).dense(), values - values.mean(0))


@pytest.mark.parametrize("unit", [0.01, 1000])
def test_unstandardised_values_far_from_the_priors_unit_are_refused(unit):
    values = unit * np.random.default_rng(0).normal(size=(30, 8))
    with pytest.raises(ValueError, match="typical standard deviation"):
        read(values, standardize=False)
