"""One small, deliberately messy study with a known answer.

Two true factors: `obs["response"]` drives the genes of RESPONSE up in RNA and protein, and
`obs["growth"]` drives those of GROWTH half up and half down. The other pathways are decoys.
"""

import warnings

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData
from scipy import sparse

RESPONSE = 'Interferon α/β <b>"response"</b>'  # noqa: RUF001
GROWTH = "=Growth, " + "very long name " * 12 + "é"
GENES = ["NA", *(f"GENE{i}" for i in range(1, 60))]
N_SAMPLES = 60


def messy_pathways():
    sets = {
        RESPONSE: GENES[:12],
        GROWTH: GENES[12:24],
        "Decoy A": GENES[24:36],
        "Decoy B": GENES[32:46],
        "Decoy C": [*GENES[46:], "UNMEASURED"],
        "Too small": GENES[:2],
    }
    pairs = [(name, gene) for name, genes in sets.items() for gene in genes]
    table = pd.DataFrame(pairs, columns=["pathway", "feature"])
    return table.assign(confidence=np.resize([1.0, 1.0, 0.8], len(table)))


def messy_study():
    """Views differ in samples and in their order, share feature names, and have NaN cells."""
    rng = np.random.default_rng(7)
    samples = np.array([f"patient/{i}" for i in rng.permutation(N_SAMPLES)])
    scores = rng.normal(size=(N_SAMPLES, 2))
    truth = rng.normal(0, 0.05, (len(GENES), 2))
    truth[:12, 0] = rng.uniform(0.9, 1.4, 12)
    truth[12:24, 1] = rng.uniform(0.6, 0.9, 12) * np.resize([1, -1], 12)

    def view(values, names, n_samples):
        rows = rng.permutation(N_SAMPLES)[:n_samples]
        return AnnData(values[rows], pd.DataFrame(index=samples[rows]), pd.DataFrame(index=names))

    def measured(loadings):
        return scores @ loadings.T + rng.normal(0, 0.7, (N_SAMPLES, len(loadings)))

    expression = np.column_stack([np.ones(N_SAMPLES), 6 + measured(truth)])
    rna = view(expression.astype(np.float32), ["CONSTANT", *GENES], 57)
    rna.X = sparse.csc_matrix(rna.X)
    protein = view(measured(truth[::4]), GENES[::4], 48)
    protein.X[rng.random(protein.shape) < 0.05] = np.nan
    mutated = (measured(0.4 * truth[::10]) > 0.3).astype(np.int8)
    mutations = view(mutated, [f"MUT{i}" for i in range(6)], N_SAMPLES)

    with warnings.catch_warnings(action="ignore"):  # about the feature names in two views
        study = MuData({"rna": rna, "protein": protein, "mutations": mutations})
    known = pd.DataFrame(scores, samples, ["response", "growth"]).loc[study.obs_names]
    study.obs["response"], study.obs["growth"] = known["response"], known["growth"]
    study.obs["treated"] = pd.Categorical(np.where(known["response"] > 0, "yes", "no"))
    study.obs["batch"] = pd.Categorical(np.resize(["a", "b", "c"], N_SAMPLES))
    return study
