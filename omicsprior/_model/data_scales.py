"""What the leading principal components of each view say about the size of its loadings."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from scipy.linalg import eigh
from scipy.special import ndtri
from threadpoolctl import threadpool_limits

from omicsprior._arrays import Floats
from omicsprior._model.problem import Problem, View

_MAX_ROWS = 1_000
_MAX_CELLS = 20_000_000
_MIN_ROWS = 100
_STRATA = 8
_MIN_STRATUM = 50
_MIN_LEVEL = 0.05
_CENTRED = 0.2
"""Feature means that vary by less than this share of a typical feature's spread rank nothing."""
_CHANCE = 2.5
"""Nor do those that vary by less than this many standard errors of a mean."""
_NO_SIGNAL = 0.1
"""The share of the top components that is taken for signal when none stands out."""


@dataclass(frozen=True, eq=False)
class DataScales:
    level: Floats
    """(features,) the expression level's multiplier, with mean 1 in each view."""
    loading: Floats
    """(views,) a rough root mean square of the loadings, on the scale that the model uses."""
    typical_loading: Floats
    """(views,) the same for the median component, which one dominant factor cannot inflate."""
    value: Floats
    """(views,) root mean square of the values as they are fitted."""


_KNOWN: WeakKeyDictionary[Problem, DataScales] = WeakKeyDictionary()


def data_scales(problem: Problem) -> DataScales:
    """Worked out once for a problem, and shared by all its settings."""
    if problem not in _KNOWN:
        # More threads would sum in another order, and a seed must give one answer on any machine.
        with threadpool_limits(1):
            by_view = [_of_view(view, problem) for view in problem.views]
        levels, *sizes = zip(*by_view, strict=True)
        _KNOWN[problem] = DataScales(np.concatenate(levels), *map(np.array, sizes))
    return _KNOWN[problem]


def _of_view(view: View, problem: Problem) -> tuple[Floats, float, float, float]:
    n_rows = np.clip(_MAX_CELLS // len(view.features), _MIN_ROWS, _MAX_ROWS)
    rows = slice(None, None, int(np.ceil(len(view.rows) / n_rows)))
    values = view.dense(rows)
    if view.likelihood == "counts":
        values /= np.exp(view.log_size[rows])[:, None]
    mean, variance = _centre(values)
    share, signal = _communality(values, problem.design[view.rows[rows]], problem.n_factors)
    common = _on_latent_scale(signal.sum() * share * variance, mean, view).mean() + 1e-12
    loading = np.sqrt(common / problem.n_factors)
    typical = np.sqrt(common * np.median(signal) / signal.sum())
    # The other likelihoods model how well a feature is measured, so it leaves its loadings alone.
    level: Floats = np.ones(len(mean))
    if view.likelihood == "gaussian":
        expression, spread = view.center + view.spread * mean, view.spread * np.sqrt(variance)
        by_chance = _CHANCE * np.sqrt(np.mean(spread**2) / len(values))
        if expression.std() > max(_CENTRED * np.median(spread), by_chance):
            level = _stratum_medians(share * variance, expression)
    return level, loading, typical, np.sqrt(np.mean(mean**2 + variance))


def _centre(values: Floats) -> tuple[Floats, Floats]:
    """Centre in place, with zero for a missing cell. Returns the means and variances."""
    missing = np.isnan(values)
    count = np.maximum(len(values) - missing.sum(0), 1)
    values[missing] = 0
    mean = values.sum(0) / count
    values -= mean
    values[missing] = 0
    return mean, np.einsum("ji,ji->i", values, values) / count


def _communality(centred: Floats, design: Floats, rank: int) -> tuple[Floats, Floats]:
    """Each feature's share of variance in the top components, and the signal among them.

    The signal has one value for each component that stands out from noise: its part of that share.
    """
    length = np.linalg.norm(centred, axis=0)
    unit = centred / np.where(length > 0, length, 1)
    unit -= design @ np.linalg.lstsq(design, unit)[0]
    n, p = unit.shape
    gram = unit @ unit.T if n <= p else unit.T @ unit
    rank = max(min(rank, len(gram) - 1), 1)
    power, vectors = eigh(gram, subset_by_index=(len(gram) - rank, len(gram) - 1))
    share = ((vectors.T @ unit) ** 2).sum(0) if n <= p else vectors**2 @ power
    # Noise alone adds about (n + p) times its variance to each leading eigenvalue.
    noise = (np.trace(gram) - power.sum()) / max((n - rank) * (p - rank), 1)
    clear = power > max(noise * (np.sqrt(n) + np.sqrt(p)) ** 2, 1e-9)
    signal = (power[clear] - noise * (n + p)) / power.sum()
    return np.maximum(share, 0), signal if clear.any() else np.full(rank, _NO_SIGNAL / rank)


def _on_latent_scale(common: Floats, mean: Floats, view: View) -> Floats:
    """Turn common variance of the values into common variance of the linear predictor."""
    if view.likelihood == "counts":
        return np.log1p(common / np.maximum(mean, 1e-12) ** 2)
    if view.likelihood == "binary":
        squared_slope = np.exp(-(ndtri(np.clip(mean, 0.01, 0.99)) ** 2)) / (2 * np.pi)
        share = np.minimum(common / squared_slope, 0.8)
        return share / (1 - share)
    return common


def _stratum_medians(common: Floats, expression: Floats) -> Floats:
    n_strata = max(min(_STRATA, len(common) // _MIN_STRATUM), 1)
    edges = np.quantile(expression, np.arange(1, n_strata) / n_strata)
    stratum = np.unique(np.searchsorted(edges, expression), return_inverse=True)[1]
    level = np.array([np.median(common[stratum == s]) for s in range(stratum.max() + 1)])[stratum]
    level = np.maximum(level, max(_MIN_LEVEL * level.mean(), 1e-12))
    return level / level.mean()
