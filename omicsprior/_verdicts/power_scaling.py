"""ArviZ's power-scaling diagnostic: how much a posterior moves when a hyperprior is tempered."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.special import expit, logit, softmax

from omicsprior._arrays import Floats
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.tails import DF_POWER, tau_prior_scale
from omicsprior._posterior.draws import Draws
from omicsprior._verdicts.claims import Claim, Wording

FLAGGED = 0.05
"""The threshold that ArviZ and priorsense use."""
_POWERS = (0.99, 1.01)
_MIN_DRAWS = 50
_COLUMNS = ["hyperprior", "quantity", "factor", "subject", "sensitivity"]


def power_scaling(
    prior: PriorArrays, draws: Draws, claims: Sequence[Claim], wording: Wording
) -> pd.DataFrame:
    """For each hyperprior, the sensitivity of the claimed factors' sizes, scales and pathways."""
    quantities = list(_quantities(prior, draws, claims, wording))
    rows = [
        (name, *about, sensitivity(values, log_prior))
        for name, log_prior in log_hyperpriors(prior, draws).items()
        for *about, values in quantities
    ]
    table = pd.DataFrame(rows, columns=_COLUMNS).astype({"sensitivity": float})
    return table.assign(flagged=table["sensitivity"] > FLAGGED)


def log_hyperpriors(prior: PriorArrays, draws: Draws) -> dict[str, Floats]:
    """(chain, draw) log densities, up to constants."""
    found = {}
    if prior.learn_scale:
        tau = draws.scale.astype(float) / draws.raw_score_sd[:, :, None]
        found["scale"] = -((tau / tau_prior_scale(prior, draws.df)) ** 2).sum((2, 3)) / 2
    if prior.learn_df:
        found["df"] = DF_POWER * np.log(draws.df).sum((2, 3), dtype=float)
    if len(prior.gain):
        free = (prior.inclusion > 0) & (prior.inclusion < 1)
        log_odds = logit(np.where(free, prior.inclusion, 0.5))
        found["inclusion"] = np.einsum("cdgk,gk->cd", draws.active, log_odds)
    return found


def sensitivity(values: Floats, log_prior: Floats) -> float:
    """The cumulative Jensen-Shannon distance that the posterior moves as the power doubles."""
    from arviz_stats.base import array_stats

    if values.size < _MIN_DRAWS:
        return np.nan
    if np.ptp(values) < 1e-9 or np.ptp(log_prior) == 0:
        return 0.0
    # Powers this close to 1 give weights with no tail to smooth.
    lower, upper = (softmax((power - 1) * log_prior) for power in _POWERS)
    return float(array_stats.power_scale_sense(values.astype(float), lower, upper, *_POWERS))


def _quantities(
    prior: PriorArrays, draws: Draws, claims: Sequence[Claim], wording: Wording
) -> Iterator[tuple[str, str, str, Floats]]:
    for claim in claims:
        k, factor = claim.factor, wording.factors[claim.factor]
        if claim.kind == "factor":
            yield "size", factor, factor, np.linalg.norm(draws.loadings[..., k], axis=-1)
            for v, view in enumerate(wording.views if prior.learn_scale else ()):
                yield "scale", factor, view, draws.scale[..., v, k]
        elif claim.kind == "pathway":
            log_odds = draws.log_odds[..., claim.pathways[0], k].astype(float)
            yield "pathway", factor, claim.subject, expit(log_odds).round(2)
