"""The Gaussian law of the scores, given one draw of everything else."""

import numpy as np

from omicsprior._arrays import Floats


def score_conditional(
    weight: Floats, pull: Floats, loadings: Floats, raw_mean: Floats, raw_sd: Floats
) -> tuple[Floats, Floats]:
    """Mean (samples, factors) and covariance (samples or 1, factors, factors) of the scores.

    Cell (j, i) says that `scores[j] @ loadings[i]` is some value, with precision `weight`. For a
    Gaussian cell these are y - effects and 1 / noise; a missing one has no weight. `pull` is
    `(weight * value) @ loadings`. The prior is N(0, 1) for `raw_mean + raw_sd * scores`, so the
    answer is on the scale of an aligned draw.
    `weight` has a single row if all samples share it.
    """
    if len(weight) == 1:
        information = ((loadings.T * weight) @ loadings)[None]
    else:
        first, second = np.triu_indices(loadings.shape[1])
        sums = weight @ (loadings.T[first] * loadings.T[second]).T
        information = np.empty((len(weight), len(raw_sd), len(raw_sd)))
        information[:, first, second] = information[:, second, first] = sums
    covariance = np.linalg.inv(information + np.diag(raw_sd**2))
    return (covariance @ (pull - raw_mean * raw_sd)[..., None])[..., 0], covariance


def signal_variance(covariance: Floats, loadings: Floats) -> Floats:
    """(samples or 1, features) variance of `scores @ loadings.T`."""
    first, second = np.triu_indices(loadings.shape[1])
    pairs = covariance[:, first, second] * np.where(first == second, 1, 2)
    return pairs @ (loadings.T[first] * loadings.T[second])
