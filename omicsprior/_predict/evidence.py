"""What a block of samples says about its scores, as Gaussian evidence on each cell's latent value.

Gaussian cells are exact. Binary and count cells are replaced by Gaussian stand-ins, found by
expectation propagation at the posterior mean of the parameters and shared by all draws.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from omicsprior._arrays import Floats, Ints
from omicsprior._model.problem import View
from omicsprior._posterior.draws import Draws
from omicsprior._predict.conditional import score_conditional, signal_variance
from omicsprior._predict.tilted import binary_moments, count_moments

_TILTED = {"binary": binary_moments, "counts": count_moments}
_ROUNDS = 12
_DAMPING = 0.7


@dataclass(frozen=True, eq=False)
class Parameters:
    """One draw of what all samples share or, with a leading axis, many draws."""

    loadings: Floats
    effects: Floats
    noise: Floats
    raw_score_mean: Floats
    raw_score_sd: Floats

    @classmethod
    def of(cls, draws: Draws) -> Self:
        arrays = (getattr(draws, part.name) for part in fields(cls))
        return cls(*(np.concatenate(array).astype(np.float64) for array in arrays))

    def __iter__(self) -> Iterator[Self]:
        return map(type(self), *(getattr(self, part.name) for part in fields(self)), strict=True)

    def mean(self) -> Self:
        return type(self)(*(getattr(self, part.name).mean(axis=0) for part in fields(self)))

    def take(self, draws: Ints) -> Self:
        return type(self)(*(getattr(self, part.name)[draws] for part in fields(self)))

    def for_features(self, features: slice | Ints) -> Self:
        return replace(
            self,
            loadings=self.loadings[..., features, :],
            effects=self.effects[..., features, :],
            noise=self.noise[..., features],
        )


@dataclass(frozen=True, eq=False)
class ViewBlock:
    """Some samples of one view: (samples, features), NaN where missing."""

    view: View
    values: Floats
    log_size: Floats

    @classmethod
    def of(cls, view: View, rows: slice, n_rows: int) -> Self:
        inside = slice(*np.searchsorted(view.rows, [rows.start, rows.start + n_rows]))
        positions = view.rows[inside] - rows.start
        values, log_size = np.full((n_rows, len(view.features)), np.nan), np.zeros(n_rows)
        values[positions], log_size[positions] = view.dense(inside), view.log_size[inside]
        return cls(view, values, log_size)

    @property
    def offset(self) -> Floats:
        """What binary and count views add to the latent value."""
        return self.log_size[:, None] + self.view.center


@dataclass(frozen=True, eq=False)
class Evidence:
    """Each cell's latent value was seen as `value`, with error variance `error`."""

    design: Floats
    features: Ints
    """The features that any of these samples has."""
    value: Floats
    error: Floats
    """Zero for Gaussian cells and infinite for missing ones; one row if all rows are alike."""

    def scores(self, draw: Parameters) -> tuple[Floats, Floats]:
        """Mean and covariance of each sample's scores, given one draw."""
        return self._scores(draw.for_features(self.features))

    def _scores(self, draw: Parameters) -> tuple[Floats, Floats]:
        weight = 1 / (draw.noise + self.error)
        if len(weight) == 1:  # then the weights go on the loadings, and no cell is touched
            weighted = weight.T * draw.loadings
            pull = self.value @ weighted - self.design @ (draw.effects.T @ weighted)
        else:
            pull = ((self.value - self.design @ draw.effects.T) * weight) @ draw.loadings
        return score_conditional(
            weight, pull, draw.loadings, draw.raw_score_mean, draw.raw_score_sd
        )

    def without_own_cell(self, draw: Parameters) -> tuple[Floats, Floats]:
        """Mean and variance of each latent value, given the sample's other cells."""
        draw = draw.for_features(self.features)
        mean, covariance = self._scores(draw)
        signal = self.design @ draw.effects.T + mean @ draw.loadings.T
        variance = signal_variance(covariance, draw.loadings)
        leverage = variance / (draw.noise + self.error)
        return (signal - leverage * self.value) / (1 - leverage), (
            variance / (1 - leverage) + draw.noise
        )


def gather_evidence(blocks: Sequence[ViewBlock], design: Floats, typical: Parameters) -> Evidence:
    seen = np.hstack([block.values for block in blocks])
    features = np.flatnonzero(~np.isnan(seen).all(axis=0))
    seen = seen[:, features]
    absent = np.isnan(seen)
    evidence = Evidence(design, features, np.where(absent, 0, seen), np.where(absent, np.inf, 0))
    kinds = np.concatenate([[b.view.likelihood] * len(b.view.features) for b in blocks])[features]
    if (kinds != "gaussian").any():
        offset = np.hstack([block.offset for block in blocks])[:, features]
        _find_stand_ins(evidence, seen, offset, kinds, typical)
    alike = (evidence.error == evidence.error[0]).all()
    return replace(evidence, error=evidence.error[:1]) if alike else evidence


def _find_stand_ins(
    evidence: Evidence, seen: Floats, offset: Floats, kinds: np.ndarray, typical: Parameters
) -> None:
    """Fill in the evidence of binary and count cells. A fixed number of rounds keeps each
    sample's answer independent of the samples that come with it."""
    cells = {kind: (kinds == kind) & ~np.isnan(seen) for kind in _TILTED}
    binary, counts = cells["binary"], cells["counts"]
    evidence.value[binary], evidence.error[binary] = 2 * seen[binary] - 1 - offset[binary], 4.0
    evidence.value[counts] = np.log(seen[counts] + 0.5) - offset[counts]
    evidence.error[counts] = 1 / (seen[counts] + 0.5)
    for _ in range(_ROUNDS):
        means, variances = evidence.without_own_cell(typical)
        for kind, where in cells.items():
            mean, variance, shift = means[where], variances[where], offset[where]
            after, narrowed = _TILTED[kind](seen[where], mean + shift, variance)
            precision = np.maximum(1 / narrowed - 1 / variance, 1e-9)
            value = mean + (after - shift - mean) * (1 + 1 / (precision * variance))
            new, old = _DAMPING * precision, (1 - _DAMPING) / evidence.error[where]
            evidence.value[where] = (new * value + old * evidence.value[where]) / (new + old)
            evidence.error[where] = 1 / (new + old)
