"""Put the draws of one fit on one scale and one labelling."""

from collections.abc import Mapping, Sequence

import numpy as np

from omicsprior._arrays import Floats, Ints
from omicsprior._posterior.draws import indexed, relabel
from omicsprior._posterior.matching import best_match
from omicsprior._threads import thread_map

type Arrays = Mapping[str, np.ndarray]
"""Named as in `Draws`."""

type Labels = tuple[Ints, Floats]
"""(draw, factor) order and signs."""


def standardise(chain: Arrays) -> None:
    """In place, give each draw scores of mean 0 and variance 1, and the same fitted values."""
    scores, loadings, scale = chain["scores"], chain["loadings"], chain["scale"]
    mean, sd = chain["raw_score_mean"][:, None], chain["raw_score_sd"][:, None]
    chain["effects"][..., 0] += (mean @ loadings.mT)[:, 0]
    scores -= mean
    scores *= 1 / sd
    loadings *= sd
    scale *= sd


def align(chains: Arrays, factor_class: Ints) -> None:
    """In place, match the standardised draws of all chains by sign and permutation.

    Draws are never rotated: that would undo the prior.
    """
    loadings = chains["loadings"]
    target = _consensus(
        thread_map(lambda own: _own_mean(own, factor_class), loadings), factor_class
    )
    thread_map(
        lambda c: relabel(indexed(chains, c), *_labels(loadings[c], target, factor_class)),
        range(len(loadings)),
    )


def _labels(loadings: Floats, target: Floats, factor_class: Ints) -> Labels:
    """Each draw's nearest relabelling. By inner products, a dead factor displaces no live one."""
    products = loadings.mT @ target
    orders, signs = zip(*(best_match(each.T, factor_class) for each in products), strict=True)
    return np.array(orders), np.array(signs, np.float32)


def _mean_loadings(loadings: Floats, labels: Labels) -> Floats:
    order, signs = labels
    n_draws, n_factors = order.shape
    weights = np.zeros((n_factors, n_draws, n_factors), np.float32)
    weights[np.arange(n_factors), np.arange(n_draws)[:, None], order] = signs / n_draws
    columns = loadings.mT.reshape(n_draws * n_factors, -1)
    return (weights.reshape(n_factors, -1) @ columns).T


def _own_mean(loadings: Floats, factor_class: Ints) -> Floats:
    mean = loadings[-1]
    for _ in range(2):
        mean = _mean_loadings(loadings, _labels(loadings, mean, factor_class))
    return mean


def _consensus(means: Sequence[Floats], factor_class: Ints) -> Floats:
    """The mean of the chains, each matched to the chain that is most like the others."""

    def pooled(pivot: Floats) -> Floats:
        matches = [best_match(pivot.T @ mean, factor_class) for mean in means]
        matched = [
            mean[:, order] * signs for mean, (order, signs) in zip(means, matches, strict=True)
        ]
        return np.mean(matched, axis=0, dtype=np.float32)

    return max((pooled(pivot) for pivot in means), key=lambda mean: float(np.square(mean).sum()))


def standard_labels(loadings: Floats, explained: Floats, factor_class: Ints) -> Labels:
    """Number factors by variance explained, and make each one's sum of cubed loadings positive."""
    order = np.arange(len(explained))
    for members in (np.flatnonzero(factor_class == kind) for kind in np.unique(factor_class)):
        order[members] = members[np.argsort(-explained[members], kind="stable")]
    return order, np.where((loadings[:, order] ** 3).sum(axis=0) < 0, -1.0, 1.0)
