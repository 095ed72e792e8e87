"""The settings of an analysis: the default grid, and which settings need a fit."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields

import numpy as np

from omicsprior._arrays import Bools
from omicsprior._model.data_scales import data_scales
from omicsprior._model.prior import ByName, Prior
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Problem
from omicsprior._verdicts.plausibility import tail_factor

MAX_SETTINGS = 200
_SCALE_STEPS = {"strong shrinkage": 1 / 2, "weak shrinkage": 3 / 2}
"""The weak side stops half way (5^(1/4)) to a member's scale. Beyond it the prior expects more of
every feature than of a pathway's members, and would switch off true pathways by construction."""
_INCLUSION_STEP = 5
_EXCESS_STEPS = {"lower enrichment": 1 / 4, "higher enrichment": 7 / 2}
"""Multipliers of enrichment - 1, which take the default of 5 to 2 and 15."""


@dataclass(frozen=True)
class Setting:
    name: str
    prior: Prior
    role: str
    """One of reference, planned, added later, and same as reference, which is not fitted."""
    removed: tuple[int, ...] = ()
    """Pathways that have no effect under it."""
    implausible: str = ""
    """Why its scale is implausible for the data, if it is."""


def default_grid(prior: Prior, problem: Problem) -> dict[str, Prior]:
    """Changes that can bite, each made on its own. It depends on the data, but on no fit."""
    tails = ("heavy tails", 4) if math.isinf(prior.df) else ("normal tails", math.inf)
    centre = plausible_scale(prior, problem) if prior.learn_scale else prior.scale

    def fixed(step: float) -> Prior:
        return prior.replace(scale=_each(centre, lambda tau: tau * step), learn_scale=False)

    grid = {tails[0]: prior.replace(df=tails[1])}
    grid |= {name: fixed(step) for name, step in _SCALE_STEPS.items()}
    if problem.n_pathways:
        grid |= {name: with_excess(prior, step) for name, step in _EXCESS_STEPS.items()}
        grid["lower inclusion"] = with_odds(prior, 1 / _INCLUSION_STEP)
        grid["higher inclusion"] = with_odds(prior, _INCLUSION_STEP)
        grid["flat confidences"] = prior.replace(confidence_power=0, confidence_jitter=0)
    return {name: setting for name, setting in grid.items() if setting != prior}


def plausible_scale(prior: Prior, problem: Problem) -> dict[str, float]:
    """The fixed tau that gives each view loadings the size of its median component's."""
    taus = data_scales(problem).typical_loading / tail_factor(prior.df)
    return {view.name: float(f"{tau:.2g}") for view, tau in zip(problem.views, taus, strict=True)}


def with_excess(prior: Prior, step: float) -> Prior:
    """Multiply enrichment - 1, the extra variance of a member."""
    return prior.replace(enrichment=_each(prior.enrichment, lambda rho: 1 + (rho - 1) * step))


def with_odds(prior: Prior, step: float) -> Prior:
    return prior.replace(inclusion_multiplier=prior.inclusion_multiplier * step)


def removed_pathways(prior: PriorArrays) -> tuple[int, ...]:
    return tuple(np.flatnonzero(~_has_effect(prior)).tolist())


def _has_effect(prior: PriorArrays) -> Bools:
    """(pathways,) whether being active would change the prior of any loading."""
    return np.bincount(prior.pathway[prior.gain > 0], minlength=len(prior.inclusion)) > 0


def same_prior(first: PriorArrays, second: PriorArrays) -> bool:
    """Whether two settings come to the same prior on the loadings of this problem."""
    others = (part.name for part in fields(first) if part.name != "inclusion")
    if not all(np.array_equal(getattr(first, name), getattr(second, name)) for name in others):
        return False
    matters = _has_effect(first)
    return np.array_equal(first.inclusion[matters], second.inclusion[matters])


def describe(prior: Prior, reference: Prior) -> str:
    """How a setting differs from the reference, in the words of `Prior`."""
    changed = [
        p.name for p in fields(prior) if getattr(prior, p.name) != getattr(reference, p.name)
    ]
    parts = [f"{name} = {short(getattr(prior, name))}" for name in changed]
    return "; ".join(parts) or "the reference prior"


def short(value: object, limit: int = 6) -> str:
    if isinstance(value, Mapping):
        value = tuple(f"{name}: {short(item)}" for name, item in value.items())
    if isinstance(value, tuple):
        return f"({', '.join(map(short, value[:limit]))}{', ...' * (len(value) > limit)})"
    return f"{value:.3g}" if isinstance(value, float) else str(value)


def _each(value: ByName, change: Callable[[float], float]) -> ByName:
    if isinstance(value, Mapping):
        return {name: change(item) for name, item in value.items()}
    return change(value)
