"""Draws of the samples' scores, which Stan cannot give once it has been handed compressed rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._engine.layout import Layout
from omicsprior._engine.output import Arrays
from omicsprior._model.problem import Problem
from omicsprior._posterior.variance import score_rows


def draw_scores(problem: Problem, layout: Layout, chain: Arrays, rng: np.random.Generator) -> None:
    """Fill the chain's `scores`, given the rest of each draw."""
    samples = score_rows(problem.n_samples)
    for has_view, places, values in layout.kept_values:
        law = ScoreLaw.given(chain, has_view[problem.feature_view])
        drawn = law.means(problem, samples[places], values).mT
        root = np.linalg.cholesky(law.covariance).astype(np.float32)
        drawn += root @ rng.standard_normal(drawn.shape, np.float32)
        # A slice is copied far faster than the same places one by one.
        chain["scores"].mT[..., places if len(places) < len(samples) else slice(None)] = drawn


@dataclass(frozen=True)
class ScoreLaw:
    """The normal law of the scores of samples with the same views. Arrays have the draw first."""

    by_value: Floats
    """(draw, columns of [X Y], factors) what turns a sample's values into its mean."""
    by_donor: Floats
    """(draw, donors, factors) what its donor adds to that."""
    covariance: Floats

    @classmethod
    def given(cls, chain: Arrays, observed: Bools) -> Self:
        """In double precision: near-duplicate features leave the information ill-conditioned.

        The prior is on the sampler's scale, `raw_score_mean + raw_score_sd * scores`.
        """
        loadings = chain["loadings"].mT.compress(observed, axis=2).astype(np.float64)
        weighted = loadings / chain["noise"][:, None, observed]
        sd = chain["raw_score_sd"].astype(np.float64)[:, None]
        prior_pull = sd / (1 - chain["donor_share"][:, None])
        covariance = np.linalg.inv(weighted @ loadings.mT + sd * prior_pull * np.eye(sd.shape[2]))
        by_feature = covariance @ weighted
        by_effect = -by_feature @ chain["effects"][:, observed]
        by_effect[..., :1] -= covariance @ (chain["raw_score_mean"][:, None] * prior_pull).mT
        by_value = np.concatenate([by_effect, by_feature], axis=2, dtype=np.float32)
        by_donor = (chain["donor_effects"] * prior_pull) @ covariance
        return cls(by_value.mT, by_donor.astype(np.float32), covariance)

    @classmethod
    def joined(cls, laws: Sequence[Self]) -> Self:
        parts = zip(*(vars(law).values() for law in laws), strict=True)
        return cls(*map(np.concatenate, parts))

    def means(self, problem: Problem, samples: Ints, values: Floats) -> Floats:
        """(draw, samples, factors), from the samples' [X Y]."""
        means = np.tensordot(self.by_value, values, (1, 1)).swapaxes(1, 2)
        if problem.donor is not None:
            means += self.by_donor[:, problem.donor[samples]]
        return means
