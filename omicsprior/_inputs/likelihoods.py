"""Which likelihood suits a view's values."""

import numpy as np

from omicsprior._arrays import Floats
from omicsprior._inputs.matrix import Matrix, cells, column_moments
from omicsprior._inputs.options import ViewOptions
from omicsprior._model.problem import Likelihood

LARGEST_CODE = 4
_UNDERDISPERSED = 0.5
_SKEWED = 2.0
_LARGEST_LOGARITHM = 50.0
_LONG_TAIL = 25.0


def choose_likelihood(view: str, values: Matrix, options: ViewOptions) -> tuple[Likelihood, str]:
    """The likelihood of untransformed values, and a note if it was chosen from them."""
    if options.transform not in (None, "none"):
        if options.likelihood not in (None, "gaussian"):
            raise ValueError(
                f"View {view!r}: a {options.likelihood} likelihood takes the values as they are, "
                f"so it cannot go with transform={options.transform!r}. Drop one of the two."
            )
        return "gaussian", ""
    nonzero = _nonzero(values)
    if options.likelihood in ("binary", "counts"):
        check_support(view, values, options.likelihood)
        return options.likelihood, ""
    if not _whole(nonzero):
        if options.transform is None:
            _refuse_unlogged(view, nonzero)
        return "gaussian", ""
    if options.likelihood == "gaussian":
        return "gaussian", ""
    likelihood, finding = _for_whole_numbers(values, nonzero)
    return likelihood, f"View {view!r} holds {finding}. Set `likelihood` to change that."


def check_support(view: str, values: Matrix, likelihood: Likelihood) -> None:
    """Refuse values that the likelihood cannot produce."""
    if likelihood == "gaussian":
        return
    nonzero = _nonzero(values)
    if likelihood == "binary":
        wrong, expected = nonzero != 1, "0 or 1"
    else:
        wrong, expected = (nonzero < 0) | (nonzero != np.rint(nonzero)), "whole numbers from 0"
    if wrong.any():
        raise ValueError(
            f"View {view!r} has the value {nonzero[wrong][0]:g}, but a {likelihood} likelihood "
            f"needs {expected}. Name the `layer` that holds them, or another `likelihood`."
        )


def _nonzero(values: Matrix) -> Floats:
    stored = cells(values)
    return stored[(stored != 0) & ~np.isnan(stored)]


def _whole(values: Floats) -> bool:
    return bool((values == np.rint(values)).all())


def _for_whole_numbers(values: Matrix, nonzero: Floats) -> tuple[Likelihood, str]:
    if (nonzero == 1).all():
        return "binary", "only 0 and 1, and is fitted as binary"
    if nonzero.min() < 0 or nonzero.max() <= LARGEST_CODE or _varies_less_than_counts(values):
        return "gaussian", "ordinal codes rather than counts, and is fitted as Gaussian"
    return "counts", "whole numbers, and is fitted as counts"


def _varies_less_than_counts(values: Matrix) -> bool:
    """A count's variance is at least its mean."""
    moments = column_moments(values)
    return bool(moments.variance.sum() < _UNDERDISPERSED * moments.mean.sum())


def _refuse_unlogged(view: str, nonzero: Floats) -> None:
    """Zeros are left out: with them, any sparse matrix is skewed, logged or not."""
    largest = nonzero.max()
    if nonzero.min() < 0 or nonzero.min() == largest:
        return
    typical = np.median(nonzero)
    if largest <= _LARGEST_LOGARITHM and largest <= _LONG_TAIL * typical:
        return
    deviations = nonzero - nonzero.mean()
    squares = deviations**2
    if np.mean(squares * deviations) > _SKEWED * squares.mean() ** 1.5:
        raise ValueError(
            f"View {view!r} looks unlogged: it is non-negative and very skewed (median "
            f"{typical:.3g}, largest {largest:.3g}), so a few samples would make the factors. "
            f"Pass transform={{{view!r}: 'log1p'}} ('log' for values far below 1), name a logged "
            f"`layer`, or pass transform={{{view!r}: 'none'}} to fit the values as they are."
        )
