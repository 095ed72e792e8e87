"""Simulated studies of any size. Each returns the data and the keywords of `op.tl.fit`."""

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData
from scipy import sparse

_ROWS_AT_ONCE = 2_000


def genes(count):
    return np.array([f"G{gene}" for gene in range(count)], object)


def random_sets(rng, n_features, n_sets):
    """Sets of 10 to 60 features, whatever the number of features."""
    sizes = np.minimum(rng.integers(10, 60, n_sets), n_features // 4)
    return [rng.choice(n_features, size, replace=False) for size in sizes]


def as_table(sets, n_features):
    pathway = np.repeat([f"set{number}" for number in range(len(sets))], list(map(len, sets)))
    return pd.DataFrame({"pathway": pathway, "feature": genes(n_features)[np.concatenate(sets)]})


def heavy_loadings(rng, n_features, n_factors, sets=()):
    """Factors of falling strength, each with larger loadings in one of the sets."""
    loadings = rng.standard_t(4, (n_features, n_factors)) * np.geomspace(0.25, 0.1, n_factors)
    for factor, members in enumerate(sets[:n_factors]):
        loadings[members, factor] *= 3
    return loadings


def annotated(values, prefix="G"):
    data = AnnData(values)
    data.var_names = prefix + data.var_names
    return data


def gaussian(n_samples, n_features, n_factors, n_sets=50, *, seed=0):
    """One dense view."""
    rng = np.random.default_rng(seed)
    sets = random_sets(rng, n_features, n_sets)
    loadings = heavy_loadings(rng, n_features, n_factors, sets)
    signal = rng.normal(size=(n_samples, n_factors)) @ loadings.T
    data = annotated((signal + rng.normal(size=signal.shape)).astype(np.float32))
    return data, _options(sets, n_features, n_factors)


def surplus(n_samples, n_features, n_factors, n_surplus, *, seed=0):
    """One dense view, to be fitted with more factors than it holds."""
    data, options = gaussian(n_samples, n_features, n_factors, seed=seed)
    return data, options | {"n_factors": n_factors + n_surplus}


def sparse_cells(n_cells, n_genes, n_factors, *, seed=0):
    """Logged counts, of which about a tenth are not zero."""
    rng = np.random.default_rng(seed)
    sets = random_sets(rng, n_genes, 50)
    scores = rng.normal(size=(n_cells, n_factors))
    counts = _counts(rng, scores, heavy_loadings(rng, n_genes, n_factors, sets), level=-3)
    options = _options(sets, n_genes, n_factors) | {"likelihood": "gaussian"}
    return annotated(counts.log1p()), options


def multiome(n_cells, n_genes, n_peaks, n_factors, *, seed=0):
    """Genes as counts, and peaks that are open or closed."""
    rng = np.random.default_rng(seed)
    sets = random_sets(rng, n_genes, 50)
    scores = rng.normal(size=(n_cells, n_factors))
    rna = _counts(rng, scores, heavy_loadings(rng, n_genes, n_factors, sets), level=-1)
    atac = _counts(rng, scores, heavy_loadings(rng, n_peaks, n_factors), level=-3).sign()
    data = MuData({"rna": annotated(rna), "atac": annotated(atac, "peak")})
    options = _options(sets, n_genes, n_factors)
    return data, options | {
        "pathways": {"rna": options["pathways"]},
        "likelihood": {"rna": "counts", "atac": "binary"},
        "max_features": max(n_genes, n_peaks),
    }


def _counts(rng, scores, loadings, level):
    levels = rng.normal(level, 1, len(loadings))
    blocks = []
    for start in range(0, len(scores), _ROWS_AT_ONCE):
        log_rate = levels + scores[start : start + _ROWS_AT_ONCE] @ loadings.T
        blocks.append(sparse.csr_matrix(rng.poisson(np.exp(log_rate.clip(max=8))), dtype="float32"))
    return sparse.vstack(blocks, format="csr")


def _options(sets, n_features, n_factors):
    # Without `max_features`, a wide view would be cut to its most variable features.
    return {
        "pathways": as_table(sets, n_features),
        "n_factors": n_factors,
        "max_features": n_features,
    }
