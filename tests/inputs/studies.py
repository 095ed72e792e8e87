"""Small hand-made studies."""

import warnings

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData


def view(values, *, samples=None, prefix="g"):
    n_samples, n_features = values.shape
    samples = range(n_samples) if samples is None else samples
    return AnnData(
        values,
        obs=pd.DataFrame(index=[f"s{j:03}" for j in samples]),
        var=pd.DataFrame(index=[f"{prefix}{i}" for i in range(n_features)]),
    )


def normal(n_samples=30, n_features=12, seed=0):
    return np.random.default_rng(seed).normal(size=(n_samples, n_features))


def counts(n_samples=30, n_features=12, seed=0, level=0.0):
    return np.random.default_rng(seed).poisson(np.exp(level + normal(n_samples, n_features, seed)))


def study(axis=0, **views):
    with warnings.catch_warnings(action="ignore"):
        return MuData(views, axis=axis)
