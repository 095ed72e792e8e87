"""One prior setting, worked out for one problem."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import logit

from omicsprior._arrays import Bools, Floats, Ints

SPIKE_NARROWING = 200


def log_odds_of_any(inclusion: Floats) -> float:
    """The prior log odds that at least one of these pathways is active."""
    return float(-logit(np.prod(1 - inclusion.astype(float))))


@dataclass(frozen=True, eq=False)
class PriorArrays:
    """The prior as Stan receives it. Every kind of `Prior` is a choice of these numbers.

    Loading (i, k) is Student-t with `df` degrees of freedom and squared scale

        tau[view of i, k]^2 * level[i] * (base[i] + sum of gain[e] * A[pathway[e], k])

    where the sum runs over the entries e of feature i that are present. A slot is one gene's place
    in one pathway and view. At most one entry of a slot is present, entry e with `chance[e]`.
    Usually a slot has one entry, with chance 1. Entries are sorted by pathway, then by slot.

    The bracket is the loading's boost. Where a factor is sparse in a view, only its standouts have
    that scale, and the rest lie in a spike about zero. The odds of standing out follow the boost.
    """

    pathway: Ints
    feature: Ints
    slot: Ints
    """Consecutive codes from 0. A feature is in at most one slot of a pathway."""
    gain: Floats
    """(enrichment - 1) * confidence, or w * confidence * (tau_in^2 / tau_out^2 - 1)."""
    chance: Floats
    base: Floats
    """(features,) one, or zero where a hard constraint holds."""
    level: Floats
    """(features,) the expression level's multiplier."""
    inclusion: Floats
    """(pathways, factors) prior probabilities in [0, 1]; 0 and 1 fix an indicator."""
    scale: Floats
    """(views,) tau itself or, with `learn_scale`, the scale of its half-normal hyperprior."""
    learn_scale: bool
    df: float
    """The degrees of freedom or, where they are learned, the most that they can be."""
    effect_sd: Floats
    """(views,) prior standard deviation of the intercept and covariate effects."""
    least_df: Floats
    """(views,) each factor learns its degrees of freedom down to this; `df` if it is fixed."""
    noise_shape: float = 1.0
    noise_rate: float = 0.1
    """Residual variances are InvGamma(noise_shape, noise_rate)."""
    spike_variance: float = SPIKE_NARROWING**-2
    """What multiplies the squared scale of a loading in the spike."""
    standout_odds: tuple[float, float] = (0.001, 2.0)
    """The odds of a standout, at a boost of 1, are log-uniform between these."""

    @property
    def learn_df(self) -> bool:
        return bool(np.any(self.least_df < self.df))

    @cached_property
    def first_entry(self) -> Ints:
        """(slots,)"""
        return np.flatnonzero(np.diff(self.slot, prepend=-1))

    @cached_property
    def expected_gain(self) -> sparse.csr_array:
        """(features, pathways) each entry's gain times its chance."""
        shape = (len(self.base), len(self.inclusion))
        return sparse.csr_array((self.gain * self.chance, (self.feature, self.pathway)), shape)

    def boost(self, active: Bools | Floats) -> Floats:
        """(features, columns) for (pathways, columns) indicators.

        Exact when every entry is certain; else its mean over which entries are present.
        """
        return self.base[:, None] + self.expected_gain @ active

    @cached_property
    def factor_class(self) -> Ints:
        """(factors,) equal for factors with the same inclusion: only those may trade places."""
        return np.unique(self.inclusion.T, axis=0, return_inverse=True)[1].ravel()
