"""What became of each factor of the reference in another, aligned fit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from omicsprior._arrays import Bools, Floats
from omicsprior._posterior.matching import cosines
from omicsprior._verdicts.measures import correlations
from omicsprior._verdicts.solution import Solution, length_ratio
from omicsprior._verdicts.thresholds import Thresholds

LOST = ("split", "merged", "vanished", "unmatched")
"""Fates that leave no single factor for a claim to be about."""

_CARRIED = 0.5
"""A factor contains another when the other's loadings enter its own with this coefficient."""
_PIECE = 0.3
"""The least cosine of a piece with the factor that it split from."""


@dataclass(frozen=True)
class Fate:
    name: str
    partner: int | None
    """The other factor in a split or a merger."""
    ambiguity: float
    """The angle to the match over the angle to the runner-up: 0 is clear, 1 a tie."""
    ambiguous: bool
    converged: bool
    """Every factor that this fate rests on has converged, in both fits."""
    beyond_noise: bool
    """Monte Carlo error cannot change whether this is the same factor."""


@dataclass(frozen=True, eq=False)
class Comparison:
    """Factor k of `other` is the one matched to factor k of `reference`."""

    reference: Solution
    other: Solution
    thresholds: Thresholds

    @cached_property
    def cosine(self) -> Floats:
        """(reference factors, other factors)"""
        return cosines(self.reference.loadings, self.other.loadings)

    @cached_property
    def correlation(self) -> Floats:
        return correlations(self.reference.scores, self.other.scores)

    @cached_property
    def similarity(self) -> Floats:
        """The lower of each match's loading cosine and score correlation."""
        return np.minimum(self.cosine.diagonal(), self.correlation.diagonal())

    @cached_property
    def similarity_mcse(self) -> Floats:
        """The error of the angle, as an error of its cosine at the threshold."""
        slope = np.sqrt(1 - self.thresholds.same_factor**2)
        return slope * np.hypot(self.reference.angle_mcse, self.other.angle_mcse)

    @cached_property
    def ratio(self) -> Floats:
        return length_ratio(self.other.loadings, self.reference.loadings)

    @cached_property
    def ratio_mcse(self) -> Floats:
        error = np.hypot(self.other.size_mcse, self.ratio * self.reference.size_mcse)
        return error / np.maximum(self.reference.size, 1e-12)

    @cached_property
    def fates(self) -> tuple[Fate, ...]:
        return tuple(self._fate(k) for k in range(len(self.ratio)))

    @cached_property
    def new(self) -> Bools:
        """Live factors of the other fit that stand for no live factor of the reference."""
        grown = ~self.reference.alive & (self.ratio * 2 * self.thresholds.vanished > 1)
        return self.other.alive & (~self._related | grown)

    @cached_property
    def _related(self) -> Bools:
        return self.cosine.diagonal() >= self.thresholds.related_factor

    @cached_property
    def _least_ratio(self) -> Floats:
        return self.thresholds.vanished * np.where(self.other.alive, 1, 2)

    @cached_property
    def _faded(self) -> Bools:
        return self.ratio < self._least_ratio

    @cached_property
    def _paired(self) -> Bools:
        return self.reference.alive & self._related & ~self._faded

    @cached_property
    def _absorbed(self) -> Bools:
        """[k, j]: k lost its partner, and its loadings went into the partner of j."""
        weight = _coefficients(self.reference.loadings, self.reference.alive, self.other.loadings)
        lost = self.reference.alive & ~self._paired
        return (abs(weight) >= _CARRIED) & lost[:, None] & self._paired

    @cached_property
    def _pieces(self) -> Bools:
        """[k, j]: the new factor j holds a part of the reference's factor k."""
        weight = _coefficients(self.other.loadings, self.other.alive, self.reference.loadings).T
        large = (abs(weight) >= _CARRIED) & (abs(self.cosine) >= _PIECE)
        return large & self._paired[:, None] & self.new

    def _fate(self, k: int) -> Fate:
        name, partner = self._name(k)
        ambiguity = self._ambiguity(k)
        involved = [k] if partner is None else [k, partner]
        converged = self.reference.converged[k] and self.other.converged[involved].all()
        if name in ("vanished", "unmatched"):
            # A chain that went its own way may still hold the factor.
            converged = converged and not (self.other.contested & self.other.alive).any()
        ambiguous = self._paired[k] and name not in LOST and ambiguity >= self.thresholds.ambiguity
        return Fate(name, partner, ambiguity, bool(ambiguous), bool(converged), self._decided(k))

    def _name(self, k: int) -> tuple[str, int | None]:
        if not self.reference.alive[k]:
            return "unmatched" if self.new[k] else "stable", None
        if not self._paired[k]:
            if self._absorbed[k].any():
                return "merged", int(np.argmax(self._absorbed[k] * abs(self.cosine[k])))
            return "vanished" if self._faded[k] or not self.other.alive[k] else "unmatched", None
        if self.similarity[k] < self.thresholds.same_factor:
            for name, found in (("merged", self._absorbed[:, k]), ("split", self._pieces[k])):
                if found.any():
                    return name, int(found.argmax())
            return "reshaped", None
        least = 1 - self.thresholds.size_change
        noticeable = self.thresholds.side(self.ratio[k], self.ratio_mcse[k], 1) != 0
        if noticeable and not least <= self.ratio[k] <= 1 / least:
            return "shrunk" if self.ratio[k] < 1 else "inflated", None
        return "stable", None

    def _decided(self, k: int) -> bool:
        side = self.thresholds.side
        size = side(self.ratio[k], self.ratio_mcse[k], self._least_ratio[k])
        shape = side(self.similarity[k], self.similarity_mcse[k], self.thresholds.same_factor)
        return size < 0 or shape < 0 or (size > 0 and shape > 0)

    def _ambiguity(self, k: int) -> float:
        others = np.arange(len(self.ratio)) != k
        rivals = [
            *self.cosine[k, others & self.other.alive],
            *self.cosine[others & self.reference.alive, k],
        ]
        closest = abs(self.cosine[k, k]), max(map(abs, rivals), default=0)
        match, rival = np.arccos(np.minimum(closest, 1))
        return 1.0 if match >= rival else float(match / rival)


def _coefficients(basis: Floats, usable: Bools, targets: Floats) -> Floats:
    """(basis columns, targets) by least squares, which allows for factors that overlap."""
    return np.linalg.lstsq(basis * usable, targets)[0]
