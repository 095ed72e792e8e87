"""Predictions for missing cells, with predictive intervals."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from omicsprior._arrays import Bools, Floats
from omicsprior._inputs.matrix import row_blocks
from omicsprior._model.problem import View
from omicsprior._predict.conditional import signal_variance
from omicsprior._predict.evidence import Evidence, Parameters, ViewBlock
from omicsprior._predict.mixture import mixture_moments
from omicsprior._predict.projection import evidence_blocks

_SIMULATED_COUNTS = 400
_LARGEST_LOG_RATE = 40.0


@dataclass(frozen=True, eq=False)
class Imputed:
    """(samples, features) on the scale of `View.values`. Observed cells keep their value."""

    value: Floats
    lower: Floats
    upper: Floats
    missing: Bools


def impute_views(
    views: Sequence[View], design: Floats, draws: Parameters, wanted: Collection[str], level: float
) -> dict[str, Imputed]:
    """Complete the `wanted` views, from what every view says about the scores."""
    imputed = {view.name: _observed(view, len(design)) for view in views if view.name in wanted}
    starts = np.cumsum([0, *(len(view.features) for view in views)])
    for rows, blocks, evidence in evidence_blocks(views, design, draws):
        gaps = [np.isnan(block.values) & (block.view.name in wanted) for block in blocks]
        if not (gap := np.hstack(gaps)).any():
            continue
        mean, sd = np.zeros((2, *gap.shape))
        mean[gap], sd[gap] = mixture_moments(_latent(evidence, draw, gap) for draw in draws)
        for block, where, start in zip(blocks, gaps, starts, strict=False):
            if where.any():
                own = np.s_[:, start : start + where.shape[1]]
                result = imputed[block.view.name]
                result.value[rows][where], result.lower[rows][where], result.upper[rows][where] = (
                    _predict(block, where, mean[own][where], sd[own][where], level)
                )
    return imputed


def _observed(view: View, n_samples: int) -> Imputed:
    value = np.full((n_samples, len(view.features)), np.nan)
    value[view.rows] = view.values if isinstance(view.values, np.ndarray) else view.values.toarray()
    return Imputed(value, value.copy(), value.copy(), np.isnan(value))


def _latent(evidence: Evidence, draw: Parameters, gap: Bools) -> tuple[Floats, Floats]:
    """Mean and variance of the latent value of each missing cell, given one draw."""
    scores, covariance = evidence.scores(draw)
    mean = evidence.design @ draw.effects.T + scores @ draw.loadings.T
    variance = signal_variance(covariance, draw.loadings) + draw.noise
    return mean[gap], np.broadcast_to(variance, gap.shape)[gap]


def _predict(
    block: ViewBlock, where: Bools, mean: Floats, sd: Floats, level: float
) -> tuple[Floats, Floats, Floats]:
    """Expected value and central interval of a cell whose latent value is N(mean, sd^2)."""
    view, tail = block.view, (1 - level) / 2
    if view.likelihood == "gaussian":
        column = np.nonzero(where)[1]
        value = view.center[column] + view.spread[column] * mean
        half = -ndtri(tail) * view.spread[column] * sd
        return value, value - half, value + half
    mean = mean + block.offset[where]
    if view.likelihood == "binary":
        chance = ndtr(mean / sd)
        return chance, 1.0 * (chance > 1 - tail), 1.0 * (chance > tail)
    lower, upper = _count_quantiles(mean, sd, tail)
    return np.exp(mean + sd**2 / 2), lower, upper


def _count_quantiles(mean: Floats, sd: Floats, tail: float) -> Floats:
    """The Poisson log-normal has no closed form: simulate it at evenly spread log rates."""
    spread = ndtri((np.arange(_SIMULATED_COUNTS) + 0.5) / _SIMULATED_COUNTS)
    rng = np.random.default_rng(0)
    bounds = np.empty((2, len(mean)))
    for cells in row_blocks(len(mean), _SIMULATED_COUNTS):
        log_rate = np.minimum(mean[cells, None] + sd[cells, None] * spread, _LARGEST_LOG_RATE)
        counts = rng.poisson(np.exp(log_rate))
        bounds[:, cells] = np.quantile(counts, [tail, 1 - tail], axis=1, method="inverted_cdf")
    return bounds
