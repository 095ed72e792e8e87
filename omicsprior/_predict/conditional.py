"""The Gaussian law of the scores, given one draw of everything else."""

import numpy as np

from omicsprior._arrays import Floats


def score_conditional(
    weight: Floats, weighted: Floats, loadings: Floats, raw_mean: Floats, raw_sd: Floats
) -> tuple[Floats, Floats]:
    """Mean (samples, factors) and covariance (samples or 1, factors, factors) of the scores.

    Cell (j, i) says that `scores[j] @ loadings[i]` is `weighted / weight`, with precision `weight`.
    For a Gaussian cell these are (y - effects) / noise and 1 / noise; for a missing one, zeros.
    `weight` has a single row if all samples share it. The prior is N(0, 1) for
    `raw_mean + raw_sd * scores`, so the answer is on the scale of an aligned draw.
    """
    n_factors = loadings.shape[1]
    if len(weight) == 1:
        information = ((loadings.T * weight) @ loadings)[None]
    else:
        information = (weight @ _pair_products(loadings)).reshape(-1, n_factors, n_factors)
    covariance = np.linalg.inv(information + np.diag(raw_sd**2))
    shift = weighted @ loadings - raw_mean * raw_sd
    return (covariance @ shift[..., None])[..., 0], covariance


def signal_variance(covariance: Floats, loadings: Floats) -> Floats:
    """(samples or 1, features) variance of `scores @ loadings.T`."""
    return covariance.reshape(len(covariance), -1) @ _pair_products(loadings).T


def _pair_products(loadings: Floats) -> Floats:
    return (loadings[:, :, None] * loadings[:, None, :]).reshape(len(loadings), -1)
