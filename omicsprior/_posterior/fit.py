"""One finished fit: aligned draws and how far they can be trusted."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._posterior.draws import Draws, indexed, relabel


@dataclass(frozen=True, eq=False)
class Convergence:
    """Diagnostics over all chains, after alignment. The last axis of each array is the factor."""

    converged: Bools
    rhat: Floats
    """The worst 99th percentile among the factor's scores and its loadings in each view."""
    ess: Floats
    """The worst 1st percentile of bulk ESS, likewise."""
    pathway_gap: Floats
    """The largest difference between two chains in a pathway's probability."""
    loading_rhat: Floats
    """(features, factors)"""
    loading_ess: Floats
    """(features, factors)"""
    mode: Ints
    """(chains, factors). Chains that found the same factor share a number; 0 is the main mode."""


@dataclass(frozen=True, eq=False)
class Fit:
    """Factors are numbered by variance explained, as far as their priors allow."""

    draws: Draws
    convergence: Convergence
    score_rows: Ints
    """The samples in `draws.scores`: all of them, or an even subset of a very large study."""
    score_mean: Floats
    """(samples, factors) for every sample, from the chains of the main mode."""
    score_sd: Floats
    membership: Floats
    """(entries,) posterior probability that each entry of `PriorArrays` is present."""
    sweeps: int
    """Sweeps (or NUTS iterations) that each chain ran, warm-up included."""
    mode_confirmed: bool = True
    """Whether independent searches agreed that the chains' mode is the best."""
    diverged: bool = False

    def as_diverged(self) -> Self:
        """NUTS has failed in a way that R-hat cannot see."""
        none = np.zeros_like(self.convergence.converged)
        return replace(self, convergence=replace(self.convergence, converged=none), diverged=True)

    def relabel(self, order: Ints, signs: Floats) -> None:
        """In place, factor k becomes `signs[k]` times the old factor `order[k]`."""
        n_chains, n_draws = self.draws.log_density.shape
        labels = np.tile(order, (n_draws, 1)), np.tile(signs, (n_draws, 1))
        for c in range(n_chains):
            relabel(indexed(vars(self.draws), c), *labels)
        diagnostics = (getattr(self.convergence, part.name) for part in fields(Convergence))
        for values in (*diagnostics, self.score_mean, self.score_sd):
            values[:] = values[..., order]
        self.score_mean[:] *= signs
