"""Work a `Prior` out for one problem."""

import warnings
from collections.abc import Iterable, Mapping

import numpy as np

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._model.data_scales import data_scales
from omicsprior._model.prior import LEAST_DF, WEIGHT_SUM_LIMIT, ByName, Prior
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Annotation, Problem

_EFFECT_SD = {"gaussian": 5.0, "binary": 2.0, "counts": 2.0}


def resolve(prior: Prior, problem: Problem) -> PriorArrays:
    """The numbers that `prior` stands for. Raises ValueError where it does not fit the problem."""
    if not isinstance(prior, Prior):
        raise TypeError(f"A prior must be an `omicsprior.Prior`, not {type(prior).__name__}.")
    annotation = problem.annotation
    entry_view = problem.feature_view[annotation.feature]
    kept = kept_entries(prior, problem)
    slot = _slots(annotation.pathway[kept], entry_view[kept], annotation.gene[kept])
    confidence = _confidence(prior, annotation)[kept]
    strength: Floats = by_view(prior.enrichment, problem, "enrichment")[entry_view[kept]] - 1
    strength = strength * _weights(prior, annotation)[annotation.pathway[kept]]
    chance: Floats = 1 / np.bincount(slot)[slot]
    base = np.ones(problem.n_features)
    gain: Floats = strength * confidence
    if prior.membership == "mixture":
        gain, chance = strength, chance * confidence
    elif prior.membership == "hard":
        # A member of one active pathway keeps the variance that it has under the soft prior.
        gain += 1
        # Every feature of a member gene must be free to load.
        slot, chance = np.arange(len(slot)), np.ones(len(slot))
        base[np.isin(problem.feature_view, entry_view)] = 0
    return PriorArrays(
        pathway=annotation.pathway[kept],
        feature=annotation.feature[kept],
        slot=slot,
        gain=gain,
        chance=chance,
        base=base,
        level=data_scales(problem).level if prior.expression_level else np.ones(len(base)),
        inclusion=_inclusion(prior, problem),
        scale=by_view(prior.scale, problem, "scale"),
        learn_scale=prior.learn_scale,
        df=prior.df,
        least_df=_least_df(prior, problem),
        effect_sd=_effect_sd(problem),
    )


def default_inclusion(n_pathways: int) -> float:
    """About 1.5 active pathways a factor, and below even odds however few pathways there are."""
    return 1.5 / (n_pathways + 3)


def kept_entries(prior: Prior, problem: Problem) -> Ints:
    """For each entry of the resolved prior, its position in the annotation."""
    annotation = problem.annotation
    if prior.membership == "hard" and not problem.n_pathways:
        raise ValueError('`membership="hard"` needs pathways, and none were given.')
    keep = ~_left_out(prior, annotation)[annotation.pathway]
    keep &= (annotation.confidence >= prior.min_confidence) & (prior.membership != "none")
    view = problem.feature_view[annotation.feature]
    order = np.lexsort((annotation.feature, annotation.gene, view, annotation.pathway))
    return order[keep[order]]


def by_view(value: ByName, problem: Problem, name: str) -> Floats:
    views = [view.name for view in problem.views]
    if not isinstance(value, Mapping):
        return np.full(len(views), value)
    if absent := [view for view in views if view not in value]:
        raise ValueError(
            f"The prior's `{name}` names the views {list(value)} but not {absent}. "
            "Give a value for every fitted view, or one number for all."
        )
    return np.array([value[view] for view in views])


def pathway_positions(annotation: Annotation) -> dict[str, int]:
    """Each pathway's position, by its own name and by the names that were merged into it."""
    position = {name: g for g, name in enumerate(annotation.names)}
    merged = annotation.merged.items()
    return {
        old: position[new] for new, olds in merged if new in position for old in olds
    } | position


def _slots(*keys: Ints) -> Ints:
    starts = np.any(np.diff(np.stack(keys), axis=1, prepend=-1) != 0, axis=0)
    return np.cumsum(starts) - 1


def _left_out(prior: Prior, annotation: Annotation) -> Bools:
    position = pathway_positions(annotation)
    if unknown := [name for name in prior.leave_out if name not in position]:
        raise ValueError(f"`leave_out` names pathways that are not in the fit: {unknown[:5]}.")
    return np.isin(np.arange(len(annotation.names)), [position[n] for n in prior.leave_out])


def _confidence(prior: Prior, annotation: Annotation) -> Floats:
    confidence = annotation.confidence.astype(float) ** prior.confidence_power
    if not prior.confidence_jitter:
        return confidence
    noise = np.random.default_rng(prior.jitter_seed).normal(size=len(confidence))
    return np.minimum(confidence * np.exp(prior.confidence_jitter * noise), 1)


def _named(given: Iterable[str], annotation: Annotation, field: str) -> dict[str, int]:
    """Positions of the given pathways. Some may have been left out for having too few members."""
    position = pathway_positions(annotation)
    known = {name: position[name] for name in given if name in position}
    if unknown := [name for name in given if name not in position]:
        message = (
            f"The prior's `{field}` names {len(unknown)} pathways that are not in the fit, such as "
            f"{unknown[:3]}. The fit has, for example, {annotation.names[:3].tolist()}."
        )
        if not known:
            raise ValueError(message)
        warnings.warn(message, stacklevel=2)
    return known


def _weights(prior: Prior, annotation: Annotation) -> Floats:
    weights = np.full(len(annotation.names), np.nan)
    if isinstance(prior.weights, Mapping):
        for name, g in _named(prior.weights, annotation, "weights").items():
            weights[g] = prior.weights[name]
    elif prior.weights is not None:
        weights[:] = prior.weights
    unnamed, total = np.isnan(weights), np.nansum(weights)
    if prior.share_weights and total > WEIGHT_SUM_LIMIT:
        raise ValueError(
            f"The weights of the {len(weights)} pathways sum to {total:g}; the limit is 1. "
            "Leave `w` out to share the weight equally."
        )
    weights[unnamed] = max(1 - total, 0) / max(unnamed.sum(), 1) if prior.share_weights else 1
    return weights


def _inclusion(prior: Prior, problem: Problem) -> Floats:
    chance = np.full((problem.n_pathways, problem.n_factors), default_inclusion(problem.n_pathways))
    if isinstance(prior.inclusion, Mapping):
        for name, g in _named(prior.inclusion, problem.annotation, "inclusion").items():
            chance[g] = _by_factor(prior.inclusion[name], problem.n_factors)
    elif prior.inclusion is not None:
        chance[:] = _by_factor(prior.inclusion, problem.n_factors)
    if prior.inclusion_multiplier == 1:
        return chance
    raised = chance * prior.inclusion_multiplier
    return raised / (raised + (1 - chance))


def _by_factor(value: object, n_factors: int) -> Floats:
    numbers = np.asarray(value, float)
    if numbers.ndim and len(numbers) != n_factors:
        raise ValueError(
            f"The prior's `inclusion` has {len(numbers)} values where the fit has {n_factors} "
            "factors. Give one for each factor, or a single number."
        )
    return numbers


def _least_df(prior: Prior, problem: Problem) -> Floats:
    """Binary values and zero counts put no upper bound on a loading, so there the tails must."""
    gaussian = np.array([view.likelihood == "gaussian" for view in problem.views])
    return np.where(gaussian & prior.tails_are_learned, LEAST_DF, prior.df)


def _effect_sd(problem: Problem) -> Floats:
    sd = np.array([_EFFECT_SD[view.likelihood] for view in problem.views])
    for v, view in enumerate(problem.views):
        if view.likelihood == "gaussian" and np.all(view.spread == 1):
            # Values left in their own units need a prior that is as wide as they are.
            sd[v] = max(sd[v], 2 * data_scales(problem).value[v])
    return sd
