"""Draws of the samples' scores, which Stan cannot give once it has been handed compressed rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._engine.layout import Layout
from omicsprior._engine.output import Arrays
from omicsprior._model.problem import Problem
from omicsprior._posterior.variance import score_rows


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
        loadings = states["loadings"].swapaxes(1, 2).compress(observed, axis=2)
        weights = loadings / states["noise"][:, None, observed]
        precision = 1 / (1 - states["donor_share"][:, None])
        information = (weights @ loadings.swapaxes(1, 2)).astype(np.float64)
        covariance = np.linalg.inv(information + precision * np.eye(loadings.shape[1]))
        by_feature = covariance.astype(np.float32) @ weights
        by_value = np.concatenate([-by_feature @ states["effects"][:, observed], by_feature], 2)
        by_donor = (states["donor_effects"] * precision) @ covariance
        return cls(by_value.swapaxes(1, 2), by_donor.astype(np.float32), covariance)

    def means(self, problem: Problem, samples: Ints, values: Floats) -> Floats:
        """(draw, samples, factors), from the samples' [X Y]."""
        means = np.tensordot(self.by_value, values, (1, 1)).swapaxes(1, 2)
        if problem.donor is not None:
            means += self.by_donor[:, problem.donor[samples]]
        return means
