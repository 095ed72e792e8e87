"""A prior in the variables that Stan reads."""

from typing import Any

import numpy as np
from scipy import sparse

from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.tails import coded_df

_MIN_JACCARD = 0.15
_MAX_NEIGHBOURS = 12


def prior_data(prior: PriorArrays) -> dict[str, Any]:
    """The variables of stan/inputs/prior.stan."""
    first_entry = prior.first_entry
    pathways = np.arange(len(prior.inclusion) + 1)
    return {
        "n_pathways": len(prior.inclusion),
        "inclusion": prior.inclusion,
        "n_slots": len(first_entry),
        "n_entries": len(prior.slot),
        "pathway_start": np.searchsorted(prior.pathway[first_entry], pathways) + 1,
        "slot_start": np.append(first_entry, len(prior.slot)) + 1,
        "entry_feature": prior.feature + 1,
        "entry_gain": prior.gain.astype(np.float32),
        "entry_chance": prior.chance.astype(np.float32),
        "base": prior.base,
        "level": prior.level.astype(np.float32),
        "tau_scale": prior.scale,
        "learn_tau": int(prior.learn_scale),
        "most_df": coded_df(prior.df),
        "least_df": [coded_df(df) for df in prior.least_df.tolist()],
        "spike_variance": prior.spike_variance,
        "least_odds": prior.standout_odds[0],
        "most_odds": prior.standout_odds[1],
        "effect_sd": prior.effect_sd,
        "noise_shape": prior.noise_shape,
        "noise_rate": prior.noise_rate,
    }


def neighbour_data(prior: PriorArrays) -> dict[str, Any]:
    """For each pathway, those that overlap it most, and those that it overlaps most."""
    n_pathways = len(prior.inclusion)
    members = sparse.csr_array(
        (np.ones(len(prior.slot), np.float32), (prior.pathway, prior.feature)),
        (n_pathways, len(prior.base)),
    )
    sizes = members.sum(axis=1)
    by_feature = members.T.tocsr()
    nearest = [sparse.csr_array((0, n_pathways), dtype=bool)]
    for start in range(0, n_pathways, 500):
        shared = (members[start : start + 500] @ by_feature).toarray()
        jaccard = shared / np.maximum(sizes[start : start + 500, None] + sizes - shared, 1)
        np.fill_diagonal(jaccard[:, start:], 0)
        rank = max(0, n_pathways - _MAX_NEIGHBOURS)
        least = np.maximum(np.partition(jaccard, rank)[:, [rank]], _MIN_JACCARD)
        nearest.append(sparse.csr_array(jaccard >= least))
    graph = sparse.vstack(nearest, format="csr")
    graph = (graph + graph.T).tocsr().sorted_indices()
    return {"neighbour_start": graph.indptr + 1, "neighbour": graph.indices + 1}
