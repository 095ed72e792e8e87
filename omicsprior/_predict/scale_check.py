"""A guard against new data on another scale than the fitted data, such as counts for log counts."""

import logging
from collections.abc import Sequence

import numpy as np

from omicsprior._inputs.likelihoods import LARGEST_CODE
from omicsprior._inputs.matrix import cells, column_moments, missing, zero_filled
from omicsprior._model.problem import View
from omicsprior._predict.evidence import Parameters

logger = logging.getLogger("omicsprior")

_WARN_BEYOND = 2.0
_REFUSE_BEYOND = 5.0


def check_scales(views: Sequence[View], typical: Parameters) -> None:
    """Compare each Gaussian view's distance from the fitted means with what the fit expects."""
    variance = (typical.loadings**2).sum(1) + (typical.effects**2).sum(1) + typical.noise
    ends = np.cumsum([len(view.features) for view in views])
    for view, expected in zip(views, np.split(variance, ends[:-1]), strict=True):
        if view.likelihood != "gaussian" or len(view.rows) == 0:
            continue
        moments = column_moments(view.values)
        seen = missing(view.values).sum(axis=0) < len(view.rows)
        squares = (moments.variance + (moments.mean - view.center) ** 2) / view.spread**2
        distance = np.sqrt(squares[seen].sum() / expected[seen].sum())
        message = (
            f"View {view.name!r} lies {distance:.3g} times as far from the fitted means as the "
            "fitted samples do. Check that it is normalised and logged as they were, and name its "
            "`layer` if it has one."
        )
        # A new kind of sample may be far off in a few features; a wrong scale is off in most.
        mostly_far = np.median(squares[seen] / expected[seen]) > _REFUSE_BEYOND**2
        if mostly_far or (distance > _WARN_BEYOND and _look_like_counts(view)):
            raise ValueError(message)
        if distance > _WARN_BEYOND:
            logger.warning(message)


def _look_like_counts(view: View) -> bool:
    values = cells(zero_filled(view.values))
    return bool((values == np.rint(values)).all() and values.max(initial=0) > LARGEST_CODE)
