"""Stan's products with the data, against NumPy's."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from omicsprior._engine import cmdstan
from omicsprior._engine.layout import lay_out
from omicsprior._engine.prior_data import prior_data
from omicsprior._engine.stan_json import document, encode
from omicsprior._engine.target import encode_layout
from omicsprior._resources import source_folder
from tests.simulate import blank_problem, plain_prior

_COUNTS = [("gaussian", "counts"), ("counts", "gaussian"), ("counts", "counts")]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = shutil.copytree(source_folder("stan"), tmp_path_factory.mktemp("products") / "stan")
    shutil.copy(Path(__file__).with_name("products.stan"), folder)
    return cmdstan.executable("products", sources=folder)


def filled(problem, rng):
    """Features whose sizes differ, so that none could pass with another's step."""
    views = (
        replace(
            view, values=rng.normal(size=view.values.shape) * 10 ** rng.random(len(view.features))
        )
        for view in problem.views
    )
    return replace(problem, views=tuple(views))


@settings(max_examples=25)
@given(
    n_samples=st.integers(4, 40),
    widths=st.tuples(st.integers(1, 9), st.integers(1, 900)),
    n_factors=st.integers(1, 8),
    likelihoods=st.sampled_from([None, *_COUNTS]),
    absent=st.sampled_from([None, {0: [0, 2]}, {0: [3], 1: [0, 1]}]),
)
@example(n_samples=700, widths=(390, 5), n_factors=7, likelihoods=None, absent={0: [3], 1: [0]})
@example(n_samples=1300, widths=(2, 1000), n_factors=2, likelihoods=_COUNTS[0], absent=None)
def test_products_equal_numpys(program, n_samples, widths, n_factors, likelihoods, absent):
    """The examples have compressed rows in several panels, and a layer large enough to fetch."""
    rng = np.random.default_rng(n_samples)
    blank = blank_problem(n_samples, widths, n_factors, likelihoods=likelihoods, absent=absent)
    problem = filled(blank, rng)
    layout = lay_out(problem)
    weights = rng.normal(size=(problem.n_features, n_factors))
    scores = rng.normal(size=(layout.shapes["n_rows"], n_factors))
    inputs = prior_data(plain_prior(problem)) | {"weights": weights, "scores": scores}

    with cmdstan.printed(program, document(encode_layout(layout), encode(inputs)), 1) as lines:
        found = [json.loads(line[1:]) for line in lines if line.startswith(b"@")]

    layers = [
        (layout.direct.astype(float), layout.shapes["direct_feature"] - 1),
        (layout.outcome.astype(float), layout.shapes["latent_feature"] - 1),
    ]
    expected = [
        (cells * (problem.feature_view[features] == v)) @ weights[features]
        for v in range(2)
        for cells, features in layers
    ]
    expected += [cells.T @ scores for cells, _ in layers]
    order = np.argsort(np.concatenate([features for _, features in layers]))
    expected += [np.hstack([cells for cells, _ in layers])[:, order]]
    for own, right in zip(found, expected, strict=True):
        np.testing.assert_allclose(own, right.T.ravel(), rtol=1e-5, atol=1e-3)
