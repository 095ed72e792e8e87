"""Simulated studies whose annotation is partly wrong, and whose true pathways are known."""

import numpy as np
import pandas as pd
from anndata import AnnData

N_SAMPLES, N_GENES, N_FACTORS = 80, 400, 3


def simulate(seed):
    """The data, the annotation, the true scores, and the true pathways of each factor.

    Two modules drive each factor: their loadings are 2 to 6 times the heavy-tailed background.
    Each module is annotated with up to 60% of its members wrong. There are also two decoys for
    each module, with 10-40% of their members from it, and 22 random sets.
    """
    rng = np.random.default_rng(seed)
    loadings = rng.standard_t(4, (N_GENES, N_FACTORS)) * [0.3, 0.24, 0.18]
    sets, drivers = {}, [[] for _ in range(N_FACTORS)]
    for number in range(2 * N_FACTORS):
        module, name = rng.choice(N_GENES, rng.integers(15, 35), replace=False), f"module{number}"
        loadings[module, number % N_FACTORS] *= rng.uniform(2, 6)
        drivers[number % N_FACTORS].append(name)
        sets[name] = annotated(rng, module, rng.uniform(0.4, 1))
        for decoy in "ab":
            sets[f"decoy{number}{decoy}"] = annotated(rng, module, rng.uniform(0.1, 0.4))
    for number in range(22):
        sets[f"random{number}"] = annotated(rng, np.arange(rng.integers(15, 35)), 0)
    scores = rng.normal(size=(N_SAMPLES, N_FACTORS))
    data = AnnData(scores @ loadings.T + rng.normal(size=(N_SAMPLES, N_GENES)))
    data.var_names = [f"G{gene}" for gene in range(N_GENES)]
    pathways = pd.concat(sets, names=["pathway"]).reset_index("pathway").reset_index(drop=True)
    return data, pathways, scores, drivers


def annotated(rng, module, share_right):
    """A set of the module's size. Wrong members have somewhat lower confidence."""
    right = rng.permutation(module)[: round(share_right * len(module))]
    wrong = rng.choice(np.setdiff1d(range(N_GENES), right), len(module) - len(right), replace=False)
    return pd.DataFrame(
        {
            "feature": [f"G{gene}" for gene in (*right, *wrong)],
            "confidence": [*rng.uniform(0.6, 1, len(right)), *rng.uniform(0.4, 1, len(wrong))],
        }
    )
