"""A tighter bound on a mode's mass, for choosing among the last few.

The search's bound gives each loading a normal posterior. Under heavy tails that costs some modes
tens of log units more than others, which is beyond the margin that makes them rivals.
"""

from dataclasses import replace

import numpy as np

from omicsprior._arrays import Floats
from omicsprior._engine.search.landscape import Landscape
from omicsprior._engine.search.mixtures import Mixture, loading_evidence
from omicsprior._engine.search.point import Point
from omicsprior._engine.search.step import log_t_constant
from omicsprior._model.prior_arrays import PriorArrays


def reweighed(land: Landscape, prior: PriorArrays, point: Point) -> Point:
    """The point with each learned tail's share of its height replaced by the exact integral."""
    height = point.height
    for v in np.flatnonzero(prior.least_df < prior.df).tolist():
        fit = point.views[v]
        estimate, error = loading_evidence(land, point, v)
        unit = np.sqrt(fit.relative, dtype=float)
        columns = (estimate / unit, error / unit**2, fit.loadings / unit, fit.tau, fit.df)
        for own, own_error, mean, tau, df in zip(*columns, strict=True):
            exact = Mixture(own**2, own_error).best_t(tau, df, (prior.least_df[v], prior.df))
            height += exact - normal_bound(own, own_error, mean, float(tau), float(df))
    return replace(point, height=height)


def normal_bound(estimate: Floats, error: Floats, mean: Floats, tau: float, df: float) -> float:
    """What the search takes for the log likelihood of the estimates, under a t prior."""
    variance = error
    for _ in range(8):
        variance = 1 / (1 / error + (df + 1) / (df * tau**2 + mean**2 + variance))
    misfit = ((estimate - mean) ** 2 + variance) / error
    tails = np.log1p((mean**2 + variance) / (df * tau**2))
    prior = log_t_constant(np.array(df)) - np.log(2 * np.pi * tau**2) / 2 - (df + 1) / 2 * tails
    return float(np.sum(prior + (1 + np.log(variance / error) - misfit) / 2))
