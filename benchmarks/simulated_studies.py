"""Simulated studies with a batch, with donors, and with many features for each gene."""

import numpy as np
import pandas as pd
from anndata import AnnData

import omicsprior as op


def measured(rng, scores, n_features, shift=0.0):
    """Sparse loadings and unit noise."""
    shape = (scores.shape[1], n_features)
    loadings = rng.normal(size=shape) * (rng.random(shape) < 0.4)
    return AnnData(scores @ loadings + shift + rng.normal(size=(len(scores), n_features)))


def batch_r2(seed, *, declared, n_samples=120, n_features=100, **options):
    """The largest r^2 of any factor with a strong batch. One factor is spare."""
    rng = np.random.default_rng(seed)
    batch = rng.permutation(n_samples) % 2
    shift = np.outer(batch, 1.5 * rng.normal(size=n_features))
    data = measured(rng, rng.normal(size=(n_samples, 2)), n_features, shift)
    data.obs["batch"] = pd.Categorical(batch)
    op.tl.fit(data, n_factors=3, covariates="batch" if declared else None, seed=seed, **options)
    op.tl.associate(data, "batch")
    return op.get.associations(data)["r2_of_means"].max()


def donor_findings(seed, *, declared=True, n_donors=16, n_cells=15, n_labels=40, **options):
    """The share of p < 0.05 among random labels of donors, and whether a planted one is found.

    Half of each factor's variance lies between donors. The planted difference is 2.5 times the
    standard deviation between donors, on one factor.
    """
    rng = np.random.default_rng(seed)
    donor, arm = np.repeat(np.arange(n_donors), n_cells), np.arange(n_donors) % 2
    shared = rng.normal(size=(n_donors, 3)) + np.outer(arm, [2.5, 0, 0])
    data = measured(rng, (shared[donor] + rng.normal(size=(len(donor), 3))) / np.sqrt(2), 60)
    labels = {f"random{i}": rng.permutation(arm)[donor] for i in range(n_labels)}
    data.obs = pd.DataFrame({"donor": donor, "arm": arm[donor], **labels}, data.obs_names)
    op.tl.fit(data, n_factors=3, donor="donor" if declared else None, seed=seed, **options)
    op.tl.associate(data, list(labels))
    false_rate = (op.get.associations(data)["p_value"] < 0.05).mean()
    op.tl.associate(data, "arm")
    return false_rate, (op.get.associations(data)["q_value"] < 0.05).any()


def pathway_calls(seed, *, per_gene, shuffled=True, n_genes=200, n_sets=30, **options):
    """Calls at probability > 0.9. The features of a gene have nearly the same loadings.

    Each of two factors has larger loadings in one pathway. Shuffled names make every call false.
    """
    rng = np.random.default_rng(seed)
    sets = {f"set{s}": rng.choice(n_genes, 15, replace=False) for s in range(n_sets)}
    loadings = 0.25 * rng.standard_t(4, (2, n_genes))
    for factor in range(2):
        loadings[factor, sets[f"set{factor}"]] *= 4
    names = rng.permutation(n_genes) if shuffled else np.arange(n_genes)
    gene = np.repeat(np.arange(n_genes), per_gene)
    own = loadings[:, gene] * rng.uniform(0.8, 1.2, len(gene))
    data = AnnData(rng.normal(size=(80, 2)) @ own + rng.normal(size=(80, len(gene))))
    data.var_names = [f"peak{i}" for i in range(len(gene))]
    links = pd.DataFrame({"feature": data.var_names, "gene": [f"G{g}" for g in names[gene]]})
    pathways = {name: [f"G{g}" for g in members] for name, members in sets.items()}
    op.tl.fit(data, pathways, n_factors=2, feature_map=links, seed=seed, **options)
    return int((op.get.pathways(data)["probability"] > 0.9).sum())
