"""Draws of the samples' scores, which Stan cannot give once it has been handed compressed rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._engine.layout import Layout
from omicsprior._engine.output import Arrays
from omicsprior._model.problem import Problem
from omicsprior._posterior.variance import score_rows
from omicsprior._predict.conditional import score_conditional


def sample_scores(
    problem: Problem, layout: Layout, states: Arrays, rng: np.random.Generator
) -> Floats:
    """(draw, kept samples, factors) on the sampler's own scale."""
    samples = score_rows(problem.n_samples)
    if layout.sample_row is not None:
        return states["scores"][:, layout.sample_row[samples]]

    # A factor's values lie together in memory, as Stan prints them.
    scores = np.empty((*states["donor_share"].shape, len(samples)), np.float32)
    for has_view, places, values in layout.kept_values:
        law = ScoreLaw.given(states, has_view[problem.feature_view])
        drawn = law.means(problem, samples[places], values).swapaxes(1, 2)
        for own, root in zip(drawn, np.linalg.cholesky(law.covariance).astype("f4"), strict=True):
            own += root @ rng.standard_normal(own.shape, np.float32)
        if len(places) == len(samples):
            return drawn.swapaxes(1, 2)
        scores[..., places] = drawn
    return scores.swapaxes(1, 2)


@dataclass(frozen=True)
class ScoreLaw:
    """The normal law of the scores of samples with the same views. Arrays have the draw first."""

    by_value: Floats
    """(draw, columns of [X Y], factors) what turns a sample's values into its mean."""
    by_donor: Floats
    """(draw, donors, factors) what its donor adds to that."""
    covariance: Floats

    @classmethod
    def given(cls, states: Arrays, observed: Bools) -> Self:
        """In double precision: near-duplicate features leave the information ill-conditioned."""
        parts = []
        for d, share in enumerate(states["donor_share"]):
            loadings = states["loadings"][d].T.compress(observed, axis=1).astype(np.float64)
            weight, precision = 1 / states["noise"][d, observed][None], 1 / (1 - share)
            _, (covariance,) = score_conditional(
                weight, weight, loadings.T, 0 * precision, np.sqrt(precision)
            )
            by_feature = covariance @ (loadings * weight)
            by_effect = -by_feature @ states["effects"][d, observed]
            by_value = np.hstack([by_effect, by_feature], dtype=np.float32)
            by_donor = (states["donor_effects"][d] * precision) @ covariance
            parts.append((by_value, by_donor.astype(np.float32), covariance))
        by_value, by_donor, covariance = map(np.array, zip(*parts, strict=True))
        return cls(by_value.swapaxes(1, 2), by_donor, covariance)

    def means(self, problem: Problem, samples: Ints, values: Floats) -> Floats:
        """(draw, samples, factors), from the samples' [X Y]."""
        means = np.tensordot(self.by_value, values, (1, 1)).swapaxes(1, 2)
        if problem.donor is not None:
            means += self.by_donor[:, problem.donor[samples]]
        return means
