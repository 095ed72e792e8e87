"""Give a mode its pathways, so that the annotation has its say in which mode is best."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from omicsprior._arrays import Floats
from omicsprior._engine.search.ascent import climb, turned
from omicsprior._engine.search.landscape import Landscape
from omicsprior._engine.search.point import Point
from omicsprior._model.prior_arrays import PriorArrays

_MOST_PATHWAYS = 12  # for each factor
_SURE = 1e-12


def without_pathways(prior: PriorArrays) -> PriorArrays:
    """Equal for priors that differ only in what they say of pathways."""
    names = ("pathway", "feature", "slot", "gain", "chance")
    entries: dict[str, Any] = dict.fromkeys(names, np.zeros(0, np.intp))
    return replace(prior, **entries, inclusion=prior.inclusion[:0], base=np.ones_like(prior.base))


def with_pathways(land: Landscape, prior: PriorArrays, point: Point) -> Point:
    """Switch on, one at a time, the pathways that raise the bound; then climb again."""
    if not prior.gain.any():
        return point
    if prior.factor_class.any():
        point = _in_best_places(land, prior, point)
    inclusion = prior.inclusion.clip(_SURE, 1 - _SURE)
    log_odds = np.where(prior.inclusion > 0, np.log(inclusion / (1 - inclusion)), -np.inf)
    ratio, df = _ratios(prior, point)
    factors = np.arange(ratio.shape[1])
    active = prior.inclusion == 1
    for _ in range(_MOST_PATHWAYS):
        boost = 1 + prior.expected_gain @ active
        rough = log_odds + _rough_evidence(prior, ratio, df, boost)
        best = np.where(active, -np.inf, rough).argmax(axis=0)
        offered = np.zeros_like(active)
        offered[best, factors] = ~active[best, factors]
        gain = _evidence(ratio, df, boost, prior.expected_gain @ offered).sum(axis=0)
        offered &= gain + log_odds[best, factors] > 0
        if not offered.any():
            break
        active |= offered

    if active.any():
        relative = (prior.level * prior.boost(active).T).astype(np.float32)
        views = zip(point.views, land.slabs, strict=True)
        boosted = tuple(replace(fit, relative=relative[:, slab.features]) for fit, slab in views)
        point = climb(land, prior, replace(point, views=boosted))
    return replace(point, active=active, height=point.height + log_odds[active].sum())


def _ratios(prior: PriorArrays, point: Point) -> tuple[Floats, Floats]:
    """(features, factors) expected squared loadings over their scale without pathways; and df."""
    parts = [fit.second_moments.T / fit.tau**2 for fit in point.views]
    df = np.repeat([fit.df for fit in point.views], list(map(len, parts)), axis=0)
    return np.vstack(parts) / prior.level[:, None].astype(np.float32), df


def _evidence(ratio: Floats, df: Floats, boost: Floats, gain: Floats | float) -> Floats:
    return df / 2 * np.log1p(gain / boost) - (df + 1) / 2 * np.log1p(gain / (boost + ratio / df))


def _rough_evidence(prior: PriorArrays, ratio: Floats, df: Floats, boost: Floats) -> Floats:
    """(pathways, factors), taking each member's evidence as proportional to its gain."""
    typical = float(np.median(abs(prior.gain[prior.gain != 0])))
    return prior.expected_gain.T @ _evidence(ratio, df, boost, typical) / typical


def _in_best_places(land: Landscape, prior: PriorArrays, point: Point) -> Point:
    """When factors have priors of their own, put each where its pathways are expected."""
    ratio, df = _ratios(prior, point)
    evidence = _rough_evidence(prior, ratio, df, np.ones_like(ratio))[:, None, :]
    inclusion = prior.inclusion.clip(_SURE, 1 - _SURE)[:, :, None]
    suits = np.logaddexp(np.log1p(-inclusion), np.log(inclusion) + evidence).sum(axis=0)
    order = linear_sum_assignment(suits, maximize=True)[1]
    n_effects = land.design.shape[1]
    columns = np.concatenate([np.arange(n_effects), n_effects + order])
    moved = turned(
        land,
        point,
        np.eye(len(columns), dtype=np.float32)[:, columns],
        np.ones(len(order), np.float32),
    )
    views = (
        replace(fit, variances=fit.variances[columns], tau=fit.tau[order], df=fit.df[order])
        for fit in moved.views
    )
    return replace(moved, views=tuple(views), height=point.height)
