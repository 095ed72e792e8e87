"""Draws of the samples' scores, which Stan cannot give once it has been handed compressed rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._engine.compression import chunks, pattern_values
from omicsprior._engine.layout import Layout
from omicsprior._engine.output import Arrays
from omicsprior._model.missing import sample_patterns
from omicsprior._model.problem import Problem
from omicsprior._predict.conditional import score_conditional


def sample_scores(
    problem: Problem, layout: Layout, states: Arrays, samples: Ints, rng: np.random.Generator
) -> Floats:
    """(draw, samples, factors) on the sampler's own scale, for ascending `samples`."""
    if layout.sample_row is not None:
        return states["scores"][:, layout.sample_row[samples]]

    n_draws, n_factors = states["donor_share"].shape
    scores = rng.standard_normal((n_draws, len(samples), n_factors), np.float32)
    for has_view, members in zip(*sample_patterns(problem), strict=True):
        law = ScoreLaw.given(states, has_view[problem.feature_view])
        root = np.linalg.cholesky(law.covariance).swapaxes(1, 2).astype(np.float32)
        wanted = np.flatnonzero(np.isin(samples, members))
        for chunk in chunks(wanted, max(problem.n_features, n_draws * n_factors)):
            scores[:, chunk] = (
                law.means(problem, samples[chunk], has_view) + scores[:, chunk] @ root
            )
    return scores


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
        parts = []
        for d, share in enumerate(states["donor_share"]):
            loadings = states["loadings"][d, observed].astype(np.float64)
            weight, precision = 1 / states["noise"][d, observed][None], 1 / (1 - share)
            _, (covariance,) = score_conditional(
                weight, weight, loadings, 0 * precision, np.sqrt(precision)
            )
            by_feature = (loadings * weight.T) @ covariance
            by_value = np.vstack([-states["effects"][d, observed].T @ by_feature, by_feature])
            by_donor = (states["donor_effects"][d] * precision) @ covariance
            parts.append((by_value.astype(np.float32), by_donor.astype(np.float32), covariance))
        return cls(*map(np.array, zip(*parts, strict=True)))

    def means(self, problem: Problem, samples: Ints, has_view: Bools) -> Floats:
        """(draw, samples, factors)"""
        values = pattern_values(problem, samples, np.flatnonzero(has_view).tolist())
        means = np.tensordot(values.astype(np.float32), self.by_value, (1, 1)).swapaxes(0, 1)
        return means if problem.donor is None else means + self.by_donor[:, problem.donor[samples]]
