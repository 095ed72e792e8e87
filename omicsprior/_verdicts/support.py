"""How much of a pathway's probability is owed to the data."""

import numpy as np
from scipy.special import expit, logit

from omicsprior._model.prior_arrays import log_odds_of_any
from omicsprior._summaries import Summary


def is_imposed(summary: Summary, pathways: tuple[int, ...], k: int) -> bool:
    """Whether the prior holds one of the pathways active, so that the data have no say."""
    return 1 in summary.pathways.prior[list(pathways), k]


def earned_probability(summary: Summary, pathways: tuple[int, ...], k: int) -> float:
    """P(one of these is active), had its prior odds been no better than even. 0 if imposed."""
    if is_imposed(summary, pathways, k):
        return 0.0
    found, members = summary.pathways, list(pathways)
    chance = summary.group_probability(pathways, k)[0]
    priors = found.prior[members, k].astype(np.float64)
    prior_log_odds = log_odds_of_any(priors)
    if prior_log_odds <= 0:
        return chance
    # A probability rounds to 1, and so does a count of draws, long before a Bayes factor does.
    n_draws = np.prod(summary.active.shape[:2])
    alone = np.nanmax(np.log(found.bayes_factor[members, k]) + logit(priors))
    return float(expit(max(alone, logit(min(chance, 1 - 1 / n_draws))) - prior_log_odds))
