"""How much of each loading is the prior's doing."""

import numpy as np
import pandas as pd

from omicsprior._arrays import Floats
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Problem
from omicsprior._model.tails import Tails
from omicsprior._posterior.draws import Draws
from omicsprior._posterior.modes import main_mode_mean
from omicsprior._summaries.labels import Labels, grid, rows
from omicsprior._summaries.summary import Loadings, Summary, normal_beyond

DOMINATED = 0.5
"""The prior's share of a loading's posterior precision above which it outweighs the data."""


def relevance_under(loadings: Loadings, used: Floats, other: Floats) -> Floats:
    """P(|loading| > delta) had its prior precision been `other`, by the conjugate result."""
    posterior = 1 / np.maximum(loadings.sd.astype(np.float64) ** 2, 1e-20)
    from_data = np.maximum(posterior - used, 0.05 * posterior)
    precision = from_data + other
    mean = loadings.mean * (from_data + used) / precision
    return normal_beyond(mean, precision**-0.5, loadings.delta)


def prior_influence_tables(
    problem: Problem, prior: PriorArrays, summary: Summary, draws: Draws, labels: Labels
) -> dict[str, pd.DataFrame]:
    loadings = summary.loadings
    tau, df, odds = (
        main_mode_mean(values, summary.mode)[problem.feature_view]
        for values in (draws.scale, draws.df, draws.standout_odds)
    )
    unit = np.maximum(tau**2 * prior.level[:, None], 1e-20)
    tails = Tails(df, odds, prior.spike_variance)
    square = tails.typical_square(loadings.mean, loadings.sd) / unit
    used = tails.precision(square, prior.boost(summary.pathways.probability)) / unit
    share = np.minimum(used * loadings.sd**2, 1)
    without = relevance_under(loadings, used, tails.precision(square, np.ones(1)) / unit)
    relevant = loadings.p_relevant > 0.9
    driven = relevant & (without <= 0.5)
    feature, factor = np.nonzero(driven)
    views = problem.view_slices
    return {
        "prior_influence": grid(
            labels.views,
            labels.factors,
            median_prior_share=[np.median(share[part], 0) for part in views],
            share_dominated=[(share[part] > DOMINATED).mean(0) for part in views],
            n_relevant=[relevant[part].sum(0) for part in views],
            n_prior_driven=[driven[part].sum(0) for part in views],
        ),
        "prior_driven": rows(
            (labels.features, feature),
            (labels.factors, factor),
            mean=loadings.mean[driven],
            prior_share=share[driven],
            p_relevant=loadings.p_relevant[driven],
            p_without_pathways=without[driven],
        ),
    }
