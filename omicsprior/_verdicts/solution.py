"""The factors of one fit, as far as comparing them needs."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._summaries import Summary


@dataclass(frozen=True, eq=False)
class Solution:
    """Posterior means, with scores of unit variance. The last axis of each array is the factor."""

    loadings: Floats
    loading_sd: Floats
    scores: Floats
    size_mcse: Floats
    angle_mcse: Floats
    """Monte Carlo error, in radians, of the direction of the loadings or, if worse, the scores."""
    alive: Bools
    converged: Bools
    contested: Bools
    """Some chain found another factor in this one's place."""

    @classmethod
    def of(cls, summary: Summary) -> Self:
        factors, loadings = summary.factors, summary.loadings
        score_mcse = summary.score_sd / np.sqrt(np.fmax(factors.ess, 1))
        return cls(
            loadings=loadings.mean.astype(np.float64),
            loading_sd=loadings.sd,
            scores=summary.score_mean.astype(np.float64),
            size_mcse=factors.size_mcse,
            angle_mcse=np.maximum(
                length_ratio(loadings.mcse, loadings.mean),
                length_ratio(score_mcse, summary.score_mean),
            ),
            alive=factors.alive,
            converged=factors.converged,
            contested=(summary.mode != 0).any(0),
        )

    @property
    def size(self) -> Floats:
        return np.linalg.norm(self.loadings, axis=0)

    def relabelled(self, order: Ints, signs: Floats) -> Self:
        """Factor k becomes `signs[k]` times the old factor `order[k]`."""
        parts = {part.name: getattr(self, part.name)[..., order] for part in fields(self)}
        return type(self)(**parts | {name: parts[name] * signs for name in ("loadings", "scores")})

    def padded(self, n_factors: int) -> Self:
        """With empty factors added, so that fits of different ranks can be matched."""
        parts = {}
        for name in (part.name for part in fields(self)):
            values = getattr(self, name)
            shape = (*values.shape[:-1], n_factors - values.shape[-1])
            parts[name] = np.append(values, np.full(shape, name == "converged", values.dtype), -1)
        return type(self)(**parts)


def length_ratio(top: Floats, bottom: Floats) -> Floats:
    """The length of each column of `top` over that of `bottom`."""
    return np.linalg.norm(top, axis=0) / np.maximum(np.linalg.norm(bottom, axis=0), 1e-12)
