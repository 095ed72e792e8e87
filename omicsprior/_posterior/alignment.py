"""Put the draws of one fit on one scale and one labelling."""

from collections.abc import Mapping, Sequence

import numpy as np

from omicsprior._arrays import Floats, Ints
from omicsprior._posterior.draws import SIGNED, UNSIGNED, Draws
from omicsprior._posterior.matching import best_match
from omicsprior._threads import thread_map

type Chain = Mapping[str, np.ndarray]
"""The arrays of `Draws` for one chain, as the sampler left them: not rescaled, not matched."""

type Labels = tuple[Ints, Floats]
"""(draw, factor) order and signs."""


def align(chains: Sequence[Chain], factor_class: Ints) -> tuple[Draws, list[Labels]]:
    """Rescale each draw to scores of mean 0 and variance 1, and match it by sign and permutation.

    Draws are never rotated: that would undo the prior.
    """
    own = thread_map(lambda chain: _own_mean(chain, factor_class), chains)
    target = _consensus(own, factor_class)
    shapes = {name: values.shape for name, values in chains[0].items()}
    arrays = {
        name: _empty(len(chains), shapes[name], chains[0][name].dtype, name) for name in shapes
    }

    def fill(c: int) -> Labels:
        labels = _labels(chains[c], target, factor_class)
        _write_aligned(chains[c], labels, arrays, c)
        return labels

    labels = thread_map(fill, range(len(chains)))
    return Draws(**arrays), labels


def _empty(n_chains: int, shape: tuple[int, ...], dtype: np.dtype, name: str) -> np.ndarray:
    if len(shape) < 3:
        return np.empty((n_chains, *shape), dtype)
    # A factor's values lie together in memory, as Stan prints them.
    return np.empty((n_chains, shape[0], shape[2], shape[1]), dtype).swapaxes(2, 3)


def _labels(chain: Chain, target: Floats, factor_class: Ints) -> Labels:
    """Each draw's nearest relabelling. By inner products, a dead factor displaces no live one."""
    products = (chain["loadings"].swapaxes(1, 2) @ target) * chain["raw_score_sd"][:, :, None]
    orders, signs = zip(*(best_match(each.T, factor_class) for each in products), strict=True)
    return np.array(orders), np.array(signs, np.float32)


def _mean_loadings(chain: Chain, labels: Labels) -> Floats:
    order, signs = labels
    n_draws, n_factors = order.shape
    weights = np.zeros((n_factors, n_draws, n_factors), np.float32)
    weights[np.arange(n_factors), np.arange(n_draws)[:, None], order] = signs / n_draws
    weights *= chain["raw_score_sd"]
    columns = chain["loadings"].swapaxes(1, 2).reshape(n_draws * n_factors, -1)
    return (weights.reshape(n_factors, -1) @ columns).T


def _own_mean(chain: Chain, factor_class: Ints) -> Floats:
    mean = chain["loadings"][-1] * chain["raw_score_sd"][-1]
    for _ in range(2):
        mean = _mean_loadings(chain, _labels(chain, mean, factor_class))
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


def _write_aligned(chain: Chain, labels: Labels, arrays: dict[str, np.ndarray], c: int) -> None:
    order, signs = labels
    draw = np.arange(len(order))[:, None]
    for name, values in chain.items():
        if name not in SIGNED + UNSIGNED:
            arrays[name][c] = values
        elif values.ndim == 2:
            arrays[name][c] = values[draw, order]
        else:
            arrays[name][c] = values.swapaxes(1, 2)[draw, order].swapaxes(1, 2)

    scores, loadings, mean, sd = (
        arrays[name][c] for name in ("scores", "loadings", "raw_score_mean", "raw_score_sd")
    )
    arrays["effects"][c, :, :, 0] += (mean[:, None] @ loadings.swapaxes(1, 2))[:, 0]
    scores -= mean[:, None]
    scores *= (signs / sd)[:, None]
    loadings *= (signs * sd)[:, None]
    arrays["scale"][c] *= sd[:, None]
    mean *= signs


def standard_labels(loadings: Floats, explained: Floats, factor_class: Ints) -> Labels:
    """Number factors by variance explained, and make each one's sum of cubed loadings positive."""
    order = np.arange(len(explained))
    for members in (np.flatnonzero(factor_class == kind) for kind in np.unique(factor_class)):
        order[members] = members[np.argsort(-explained[members], kind="stable")]
    return order, np.where((loadings[:, order] ** 3).sum(axis=0) < 0, -1.0, 1.0)
