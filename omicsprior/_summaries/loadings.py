"""Marginal summaries of the loadings and of other continuous quantities."""

import numpy as np

from omicsprior._arrays import Floats, Ints
from omicsprior._posterior.fit import Fit
from omicsprior._summaries.chains import TAILS, by_main_mode, mean_mcse, pooled, sorted_tails
from omicsprior._summaries.summary import DELTAS, Interval, Loadings

_BLOCK = 250_000  # values handled at once, so that every pass over them stays in the CPU's cache


def summarise_loadings(fit: Fit, delta: float) -> Loadings:
    draws = fit.draws.loadings
    thresholds = (0, delta, *DELTAS)
    found = np.empty((5 + len(thresholds), *draws.shape[2:]), np.float32)
    for chains, factors in by_main_mode(fit.convergence.mode):
        step = max(1, _BLOCK // (len(chains) * draws.shape[1] * len(factors)))
        for start in range(0, draws.shape[2], step):
            rows = slice(start, start + step)
            block = pooled(draws[chains, :, rows])
            if len(factors) < draws.shape[-1]:
                block = block[..., factors]
            found[:, rows, factors] = marginals(block, thresholds)
    mean, sd, lower, upper, p_positive, p_nonzero, p_relevant = found[:7]
    return Loadings(
        delta=delta,
        mean=mean,
        sd=sd,
        lower=lower,
        upper=upper,
        p_positive=p_positive,
        p_negative=p_nonzero - p_positive,
        p_relevant=p_relevant,
        percent_beyond=np.rint(100 * found[7:]).astype(np.int8),
        rhat=fit.convergence.loading_rhat.astype(np.float32),
        ess=np.clip(np.nan_to_num(fit.convergence.loading_ess), 0, 32_767).astype(np.int16),
    )


def marginals(draws: Floats, thresholds: tuple[float, ...] = ()) -> Floats:
    """Stack, over the first axis: mean, sd, lower, upper, P(x > 0), each P(|x| > threshold)."""
    count = np.min_scalar_type(len(draws))
    size = abs(draws)
    events = [draws > 0, *(size > threshold for threshold in thresholds)]
    shares = [event.view(np.uint8).sum(0, dtype=count) / len(draws) for event in events]
    ordered = np.moveaxis(draws, 0, -1).copy()
    ordered.sort()
    mean = ordered.mean(-1)
    tails = sorted_tails(ordered)
    ordered -= mean[..., None]
    sd = np.sqrt(np.vecdot(ordered, ordered) / max(len(draws) - 1, 1))
    return np.stack([mean, sd, *tails, *shares])


def interval(draws: Floats, mode: Ints) -> Interval:
    """Summarise a few quantities, (chain, draw, ..., factors), each from its factor's main mode."""
    found = np.empty((4, *draws.shape[2:]))
    for chains, factors in by_main_mode(mode):
        own = draws[chains][..., factors].astype(np.float64)
        found[..., factors] = own.mean((0, 1)), mean_mcse(own), *np.quantile(own, TAILS, (0, 1))
    return Interval(*found)
