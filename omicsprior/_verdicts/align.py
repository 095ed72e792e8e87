"""Give another fit the factor order and signs of the reference."""

from dataclasses import replace

import numpy as np

from omicsprior._arrays import Floats, Ints
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._posterior.fit import Fit
from omicsprior._posterior.matching import best_match, cosines

_FAINT = 0.3


def match_factors(
    reference: Floats, other: Floats, factor_class: Ints | None = None
) -> tuple[Ints, Floats]:
    """The order and signs that make the loadings `other` most like `reference`.

    A dead factor can be a faint copy of a live one. Pairs that differ in size by more than a factor
    of about three count for less, so that the copy never takes the place of the real partner.
    """
    sizes = [np.maximum(np.linalg.norm(side, axis=0), 1e-12) for side in (reference, other)]
    likeness = np.minimum.outer(*sizes) / np.maximum.outer(*sizes)
    similarity = cosines(reference, other) * np.minimum(likeness / _FAINT, 1)
    free = np.zeros(len(similarity), np.intp)
    return best_match(similarity, free if factor_class is None else factor_class)


def align_fit(
    fit: Fit, prior: PriorArrays, reference_loadings: Floats, reference_prior: PriorArrays
) -> PriorArrays:
    """Relabel the fit, and return its prior with the inclusion columns moved along.

    Where both priors tell the same factors apart, those factors keep their places.
    """
    groupings = [
        side.factor_class[:, None] == side.factor_class for side in (prior, reference_prior)
    ]
    shared_class = prior.factor_class if np.array_equal(*groupings) else None
    order, signs = match_factors(reference_loadings, _mean_loadings(fit), shared_class)
    fit.relabel(order, signs)
    return replace(prior, inclusion=prior.inclusion[:, order])


def _mean_loadings(fit: Fit) -> Floats:
    main = (fit.convergence.mode == 0)[:, None, :]
    return (fit.draws.loadings.mean(1) * main).sum(0) / main.sum(0)
