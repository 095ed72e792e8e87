"""How much of each loading is the prior's doing."""

import numpy as np
import pandas as pd

from omicsprior._arrays import Floats
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Problem
from omicsprior._posterior.draws import Draws
from omicsprior._posterior.modes import main_mode_mean
from omicsprior._summaries.labels import Labels, grid, rows
from omicsprior._summaries.summary import Loadings, Summary, normal_beyond

DOMINATED = 0.5
"""The prior's share of a loading's posterior precision above which it outweighs the data."""


def prior_precision(loadings: Loadings, squared_scale: Floats, df: Floats) -> Floats:
    """Under t tails the prior loosens for large loadings: its mean precision given the loading."""
    if not df.all():
        return 1 / np.maximum(squared_scale, 1e-20)
    return (df + 1) / np.maximum(df * squared_scale + loadings.mean**2 + loadings.sd**2, 1e-20)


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
    tau_squared = main_mode_mean(draws.scale, summary.mode)[problem.feature_view] ** 2
    df = main_mode_mean(draws.df, summary.mode)[problem.feature_view]
    inside = tau_squared * prior.relative_variance(summary.pathways.probability)
    used = prior_precision(loadings, inside, df)
    share = np.minimum(used * loadings.sd**2, 1)
    without = relevance_under(
        loadings, used, prior_precision(loadings, tau_squared * prior.level[:, None], df)
    )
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
