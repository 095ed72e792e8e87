"""How scores follow one variable, tested among units that are independent of each other."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import stdtr, stdtrit

from omicsprior._arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Contrast:
    """A regression among units: `units @ scores` on `regressor`, with or without an intercept."""

    compared: str
    """"samples", "between donors" or "within donors"."""
    units: sparse.csr_array
    """(units, samples)"""
    regressor: Floats
    df: int

    @classmethod
    def of(cls, x: Floats, donor: Ints | None) -> Self | None:
        """For a variable with NaN where unknown. None if too few units are left to test it.

        With donors, a variable that differs mostly between them is regressed on donor means. One
        that differs mostly within them gives a slope in each donor, and those are averaged.
        """
        known = np.flatnonzero(~np.isnan(x))
        if len(np.unique(x[known])) < 2:
            return None
        unit = np.unique(known if donor is None else donor[known], return_inverse=True)[1]
        counts = np.bincount(unit)
        means = np.bincount(unit, x[known]) / counts
        within = x[known] - means[unit]
        if within.var() < x[known].var() / 2:
            average = sparse.csr_array((1 / counts[unit], (unit, known)), (len(counts), len(x)))
            compared = "samples" if donor is None else "between donors"
            contrast = cls(compared, average, means - means.mean(), len(counts) - 2)
        else:
            squares = np.bincount(unit, within**2)
            varies = squares > 1e-12 * squares.max()
            weights = within / np.where(varies, squares, 1)[unit]
            slopes = sparse.csr_array((weights, (unit, known)), (len(counts), len(x)))[varies]
            contrast = cls("within donors", slopes, np.ones(varies.sum()), int(varies.sum()) - 1)
        return contrast if contrast.df > 0 else None

    @property
    def weights(self) -> Floats:
        """(samples,) the effect is `weights @ scores`."""
        return self.units.T @ self.regressor / (self.regressor @ self.regressor)

    def estimate(self, scores: Floats) -> tuple[Floats, Floats]:
        """(factors,) the effect and its standard error among units."""
        outcome = self.units @ scores
        if self.compared != "within donors":
            outcome = outcome - outcome.mean(axis=0)
        squares = self.regressor @ self.regressor
        effect = self.regressor @ outcome / squares
        residual = outcome - np.outer(self.regressor, effect)
        return effect, np.sqrt((residual**2).sum(axis=0) / self.df / squares)

    def p_value(self, effect: Floats, error: Floats) -> Floats:
        return 2 * stdtr(self.df, -abs(effect) / np.maximum(error, 1e-300))

    def critical_value(self, alpha: float) -> float:
        return float(stdtrit(self.df, 1 - alpha / 2))


def squared_correlation(x: Floats, scores: Floats) -> Floats:
    """Of `x` with each factor of (..., samples, factors) scores, where `x` is known."""
    known = ~np.isnan(x)
    x, scores = x[known] - x[known].mean(), scores[..., known, :]
    return (x @ scores) ** 2 / np.maximum(len(x) * (x @ x) * scores.var(axis=-2), 1e-30)
