"""Small simulated studies whose factors and pathways are known."""

import numpy as np
import pandas as pd
from anndata import AnnData

QUICK = {"progress": False, "n_jobs": 1}


def as_study(scores, loadings, rng):
    """Features have unit variance, so that the loadings are on the scale that is fitted."""
    noise = np.sqrt(1 - (loadings**2).sum(1))
    values = scores @ loadings.T + noise * rng.normal(size=(len(scores), len(loadings)))
    return AnnData(
        values,
        obs=pd.DataFrame(index=[f"s{j:04}" for j in range(len(scores))]),
        var=pd.DataFrame(index=genes(0, len(loadings))),
    )


def genes(start, stop):
    return [f"g{i}" for i in range(start, stop)]


def pathway_study(seed, n_samples=80):
    """Pathway A drives the stronger factor and B the other. C and D do nothing."""
    rng = np.random.default_rng(seed)
    loadings = rng.normal(0, 0.1, (80, 2))
    loadings[:22, 0] = rng.uniform(0.65, 0.85, 22)
    loadings[22:40, 1] = rng.uniform(0.55, 0.75, 18)
    pathways = {"A": genes(0, 22), "B": genes(22, 40), "C": genes(40, 55), "D": genes(55, 70)}
    return as_study(rng.normal(size=(n_samples, 2)), loadings, rng), pathways


def graded_study(seed, n_samples=300):
    """Many more samples than features, with a strong, a middling and a weak factor."""
    rng = np.random.default_rng(seed)
    loadings = np.zeros((36, 3))
    for k, size in enumerate([0.85, 0.6, 0.36]):
        loadings[12 * k : 12 * k + 12, k] = size
    return as_study(rng.normal(size=(n_samples, 3)), loadings, rng)


def block_study(seed, blocks):
    """Each factor loads on one run of the 40 features, given as (start, stop, loading)."""
    rng = np.random.default_rng(seed)
    loadings = np.zeros((40, len(blocks)))
    for k, (start, stop, size) in enumerate(blocks):
        loadings[start:stop, k] = size
    return as_study(rng.normal(size=(150, len(blocks))), loadings, rng)
