"""Climb to the nearest mode of the variational bound."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from omicsprior._arrays import Floats
from omicsprior._engine.search.landscape import Landscape
from omicsprior._engine.search.point import Point
from omicsprior._engine.search.step import ViewStep, step
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._posterior.matching import cosines

_MOST_STEPS = 250
_WINDOW = 6
_FLAT = 0.1  # gain in the bound per step
_HORIZON = 30  # steps at the present rate, beyond which a climb cannot catch up
_SAME_SCORES = 0.98  # cosine
_MOMENTUM = 0.85
_LEAST_CURVATURE = 0.15  # of a rotation, for each feature
_LONGEST_TURN = 0.25


def climb(
    land: Landscape,
    prior: PriorArrays,
    point: Point,
    *,
    tied: int = 0,
    to_beat: float = -math.inf,
    known: Point | None = None,
) -> Point:
    """Coordinate ascent with momentum on the scores, restarted whenever it overshoots.

    For the first `tied` steps tau stays put, so that no factor is shut out of a view too early.
    A climb that is on its way back to the `known` mode returns it at once.
    """
    previous, run, heights, boldness = point.scores, 0, [-math.inf], 1.0
    for count in range(_MOST_STEPS):
        reached, steps = step(land, prior, point, learn_scale=prior.learn_scale and count >= tied)
        run = run + 1 if reached.height > heights[-1] - 1 - land.rounding else 0
        # Turns that keep overshooting would circle the mode for ever.
        boldness = min(1, boldness * (1.03 if run else 0.7))
        heights.append(reached.height)
        if count > tied + _WINDOW:
            rate = (np.ptp(heights[-_WINDOW:]) - land.rounding) / _WINDOW
            hopeless = count > tied + 3 * _WINDOW and reached.height + _HORIZON * rate < to_beat
            if rate < _FLAT or hopeless:
                break
            if known and reached.height < known.height:
                likeness = abs(cosines(known.scores, reached.scores)).max(axis=1)
                if likeness.min() > _SAME_SCORES:
                    return known
        momentum = min(_MOMENTUM, run / (run + 3))
        point = replace(reached, scores=reached.scores + momentum * (reached.scores - previous))
        previous = reached.scores
        if count % 2 and count > 4:
            turn, tau_scale = _best_turn(land, prior, reached, steps, boldness)
            point = turned(land, point, turn, tau_scale)
            previous = _turned_scores(land, previous, turn)
    return reached


def _best_turn(
    land: Landscape, prior: PriorArrays, point: Point, steps: Sequence[ViewStep], boldness: float
) -> tuple[Floats, Floats]:
    """A matrix that moves [beta Lambda] to a better place with the same fit; tau's multiplier.

    The data do not feel such a move, so coordinate ascent alone is very slow to make it. This is a
    Newton step in the T of stan/updates/mixing.stan, then a rescaling and the shear of the effects.
    """
    n_factors = point.scores.shape[1]
    n_samples, n_features = land.pattern_samples.sum(), land.slabs[-1].features.stop
    gram = point.scores.T @ point.scores + np.tensordot(land.pattern_samples, point.covariance, 1)
    slope = -gram - (n_features - n_samples) * np.eye(n_factors)
    curvature = np.tile(np.diag(gram), (n_factors, 1))
    for each in steps:
        root, pull = each.root[-n_factors:], each.precision * each.fit.loadings
        uncertain = root @ (root * each.precision * each.fit.noise).T
        slope += each.fit.loadings @ pull.T + each.correlation[-n_factors:, -n_factors:] * uncertain
        bend = each.precision - 2 / (each.fit.df[:, None] + 1) * pull * pull
        curvature += each.fit.second_moments @ bend.T
    coupling = n_features + n_samples
    curvature = curvature.clip(1)
    least = coupling + _LEAST_CURVATURE * n_features
    curvature *= np.maximum(1, least / np.sqrt(curvature * curvature.T))
    change = (coupling * slope.T - curvature.T * slope) / (curvature * curvature.T - coupling**2)
    change *= boldness / max(1, abs(change).max() / _LONGEST_TURN)
    mixing = np.eye(n_factors) + change + change @ change / 2

    undo = np.linalg.inv(mixing)
    scale = np.sqrt(np.diag(undo @ gram @ undo.T) / n_samples) ** prior.learn_scale
    turn = np.eye(land.design.shape[1] + n_factors)
    turn[-n_factors:, -n_factors:] = mixing * scale
    turn[-n_factors:, :-n_factors] = (land.regression @ point.scores).T
    return turn.astype(np.float32), scale.astype(np.float32)


def _turned_scores(land: Landscape, scores: Floats, turn: Floats) -> Floats:
    return np.hstack([land.design, scores]) @ np.linalg.inv(turn)[land.design.shape[1] :].T


def turned(land: Landscape, point: Point, turn: Floats, tau_scale: Floats) -> Point:
    """[beta Lambda] times `turn`, with the scores that keep the fit."""
    views = (
        replace(fit, coefficients=turn.T @ fit.coefficients, tau=fit.tau * tau_scale)
        for fit in point.views
    )
    undo = np.linalg.inv(turn)[-len(tau_scale) :, -len(tau_scale) :]
    covariance = undo @ point.covariance @ undo.T
    return Point(_turned_scores(land, point.scores, turn), covariance, tuple(views))
