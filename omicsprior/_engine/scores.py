"""Draws of the samples' scores, which Stan cannot give once it has been handed compressed rows."""

import numpy as np

from omicsprior._arrays import Floats, Ints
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
    prior_precision = 1 / (1 - states["donor_share"])
    for has_view, members in zip(*sample_patterns(problem), strict=True):
        wanted = np.flatnonzero(np.isin(samples, members))
        weights, covariance = _conditional(states, has_view[problem.feature_view], prior_precision)
        root = np.linalg.cholesky(covariance).swapaxes(1, 2).astype(np.float32)
        for chunk in chunks(wanted, max(weights.shape)):
            values = pattern_values(problem, samples[chunk], np.flatnonzero(has_view).tolist())
            shift = (
                (values.astype(np.float32) @ weights)
                .reshape(len(chunk), n_draws, -1)
                .swapaxes(0, 1)
            )
            if problem.donor is not None:
                effects = states["donor_effects"][:, problem.donor[samples[chunk]]]
                shift = shift + effects * prior_precision[:, None]
            scores[:, chunk] = shift @ covariance.astype(np.float32) + scores[:, chunk] @ root
    return scores


def _conditional(
    states: Arrays, observed: np.ndarray, prior_precision: Floats
) -> tuple[Floats, Floats]:
    """What turns [X Y] into each draw's Lambda' Psi^-1 (y - beta x); and the covariances."""
    weights, covariances = [], []
    for d, precision in enumerate(prior_precision):
        loadings = states["loadings"][d, observed].astype(np.float64)
        weight = 1 / states["noise"][d, observed][None]
        _, covariance = score_conditional(
            weight, weight, loadings, 0 * precision, np.sqrt(precision)
        )
        by_feature = loadings * weight.T
        weights.append(np.vstack([-states["effects"][d, observed].T @ by_feature, by_feature]))
        covariances.append(covariance[0])
    return np.hstack(weights, dtype=np.float32), np.array(covariances)
