"""Rival solutions that different chains settled on, each described by its own chains."""

import numpy as np
import pandas as pd
from scipy.special import expit

from omicsprior._model.problem import Problem
from omicsprior._posterior.fit import Fit
from omicsprior._posterior.matching import cosines
from omicsprior._summaries.labels import factor_names

_COLUMNS = {
    "factor": str,
    "mode": int,
    "chains": str,
    "n_chains": int,
    "log_density": float,
    "loading_cosine": float,
    "score_correlation": float,
    "top_features": str,
    "top_pathway": str,
    "top_probability": float,
}


def modes_table(problem: Problem, fit: Fit) -> pd.DataFrame:
    """Rows only for factors with more than one mode. Similarities are to the main mode, 0."""
    draws, modes = fit.draws, fit.convergence.mode
    found = []
    for k in np.flatnonzero(modes.any(0)):
        present = np.unique(modes[:, k])
        members = modes[:, k] == present[:, None]
        average = (members / members.sum(1, keepdims=True)).T
        loadings = draws.loadings[..., k].mean(1).T @ average
        scores = draws.scores[..., k].mean(1).T @ average
        probability = expit(draws.log_odds[..., k]).mean(1).T @ average
        for m, mode in enumerate(present):
            top = probability[:, m].max(initial=0)
            row = (
                factor_names(problem.n_factors)[k],
                mode,
                ", ".join(map(str, np.flatnonzero(members[m]))),
                members[m].sum(),
                draws.log_density[members[m]].mean(),
                cosines(loadings, loadings)[0, m],
                cosines(scores, scores)[0, m],
                ", ".join(problem.features[np.argsort(-abs(loadings[:, m]))[:5]]),
                problem.annotation.names[probability[:, m].argmax()] if top > 0 else "",
                top,
            )
            found.append(row)
    return pd.DataFrame(found, columns=list(_COLUMNS)).astype(_COLUMNS)
