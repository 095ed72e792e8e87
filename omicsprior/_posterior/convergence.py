"""R-hat, effective sample size and Monte Carlo error, as ArviZ defines them, for many quantities.

Every function takes (chain, draw, ...) and returns (...). The tests hold them equal to ArviZ,
which takes one quantity at a time and would be slower than the sampling.
"""

from functools import cache

import numpy as np
from scipy.special import ndtri

from omicsprior._arrays import Floats, Ints
from omicsprior._threads import thread_map

_CHUNK_VALUES = 200_000


def rhat_and_ess(draws: Floats) -> tuple[Floats, Floats]:
    """Rank-normalised split R-hat (the worse of bulk and folded) and bulk ESS."""
    # A factor's values lie together in memory, so this order needs no copy.
    turned = draws.transpose(0, 1, *range(draws.ndim - 1, 1, -1))
    both = np.concatenate(thread_map(_rhat_and_ess, _split_chunks(turned)), axis=1)
    return both[0].reshape(turned.shape[2:]).T, both[1].reshape(turned.shape[2:]).T


def mcse_mean(draws: Floats) -> Floats:
    """Standard error of the posterior mean."""
    ess = np.concatenate([_ess(_halves(chunk)) for chunk in _split_chunks(draws)])
    return draws.std(axis=(0, 1), ddof=1) / np.sqrt(ess.reshape(draws.shape[2:]))


def _split_chunks(draws: Floats) -> list[Floats]:
    flat = draws.reshape(*draws.shape[:2], -1)
    size = max(1, _CHUNK_VALUES // (flat.shape[0] * flat.shape[1]))
    return [flat[..., start : start + size] for start in range(0, max(1, flat.shape[2]), size)]


def _halves(chunk: Floats) -> Floats:
    """(quantity, half chain, draw)"""
    half = chunk.shape[1] // 2
    return np.ascontiguousarray(
        np.concatenate([chunk[:, :half], chunk[:, -half:]]).transpose(2, 0, 1)
    )


def _rhat_and_ess(chunk: Floats) -> Floats:
    halves = _halves(chunk)
    flat = halves.reshape(len(halves), halves.shape[1] * halves.shape[2])
    by_doubled_rank = _normal_quantiles(flat.shape[1]).astype(flat.dtype)
    bulk, folded = np.empty_like(halves), np.empty_like(halves)

    least = flat.min(axis=1)
    distance = flat.astype(np.float64)
    distance -= least[:, None]
    order = _write_normal_scores(distance, by_doubled_rank, bulk)
    middle = flat.shape[1] // 2
    median = flat.take(order[:, middle - 1 : middle + 1]).mean(1, np.float64, keepdims=True)
    np.subtract(flat, median, out=distance)
    _write_normal_scores(distance, by_doubled_rank, folded)
    both = np.stack([np.maximum(_rhat(bulk), _rhat(folded)), _ess(bulk)])
    # One NaN ties all of a quantity's draws, which would pass for a constant.
    return np.where(np.isfinite(least), both, np.nan)


@cache
def _normal_quantiles(total: int) -> Floats:
    """At ranks 1, 1.5, 2, ..., `total`."""
    return ndtri((np.arange(2 * total - 1) / 2 + 5 / 8) / (total + 1 / 4))


def _write_normal_scores(distance: Floats, by_doubled_rank: Floats, scores: Floats) -> Ints:
    """Rank each row by absolute value, with ties averaged. Returns the flat sorting order.

    Sorting is four times as fast as `argsort`, so each value carries its place in its last bits,
    which draws in single precision leave empty. `distance` is overwritten.
    """
    count, total = distance.shape
    place_bits = (1 << total.bit_length()) - 1
    keys = distance.view(np.int64)
    keys &= np.iinfo(np.int64).max - place_bits
    keys |= np.arange(total)
    keys.sort()
    order = keys & place_bits
    keys -= order
    order += total * np.arange(count)[:, None]
    scores.reshape(-1)[order] = by_doubled_rank[::2]

    tied = np.zeros(keys.shape, bool)
    np.equal(keys[:, 1:], keys[:, :-1], out=tied[:, 1:])
    edges = np.flatnonzero(np.diff(tied.ravel(), append=False))
    first, last = edges[::2], edges[1::2]
    lengths = last - first + 1
    places = np.repeat(first - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
    shared = by_doubled_rank[first % total + last % total]
    scores.put(order.take(places), np.repeat(shared, lengths))
    return order


def _rhat(halves: Floats) -> Floats:
    n = halves.shape[2]
    means = np.einsum("qcd->qc", halves) / n
    within = (np.einsum("qcd,qcd->qc", halves, halves) - n * means**2).mean(axis=1) / (n - 1)
    between = means.var(axis=1, ddof=1)
    return np.sqrt((n - 1) / n + between / np.maximum(within, 1e-20))


def _ess(halves: Floats) -> Floats:
    """Geyer's initial monotone sequence, taking lags only while some quantity still needs them."""
    count, chains, n = halves.shape
    means = halves.mean(axis=2, keepdims=True)
    centred = halves - means
    spread = np.einsum("qcd,qcd->q", centred, centred) / (chains * n)
    pooled = spread + means[..., 0].var(axis=1, ddof=1)
    tau = np.ones(count)
    open_ = np.flatnonzero(pooled > 0)
    centred, within, pooled = centred[open_], spread[open_] * n / (n - 1), pooled[open_]
    tau[open_] = -1
    ceiling = np.full(len(open_), np.inf)

    def correlation(lag: int) -> Floats:
        covariance = np.einsum("qcd,qcd->q", centred[..., lag:], centred[..., : n - lag])
        return 1 - (within - covariance / (chains * n)) / pooled

    for lag in range(0, n - 1, 2):
        even = correlation(lag) if lag else np.ones(len(open_))
        pair = even + correlation(lag + 1)
        going = (pair > 0) & (lag + 1 < n - 3)
        ceiling = np.minimum(ceiling, pair)
        tau[open_] += np.where(going, 2 * ceiling, np.where(pair >= 0, even, np.maximum(even, 0)))
        open_, centred, within, pooled, ceiling = (
            part[going] for part in (open_, centred, within, pooled, ceiling)
        )
        if not len(open_):
            break
    return chains * n / np.maximum(tau, 1 / np.log10(chains * n))
