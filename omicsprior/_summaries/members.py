"""What a pathway's members do on a factor: the view with the evidence, direction, leading genes."""

import numpy as np
from scipy import sparse

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Problem
from omicsprior._model.tails import Tails
from omicsprior._posterior.fit import Fit
from omicsprior._posterior.modes import main_mode_mean
from omicsprior._summaries.chains import pooled
from omicsprior._summaries.summary import Loadings

ONE_WAY = 0.75
"""A pathway is up or down when this share of its members' squared loadings points one way."""
N_LEADING = 10


def member_weights(problem: Problem, entries: Ints | slice = slice(None)) -> sparse.csr_array:
    """(pathways * views, features) confidences, negative where the source says "goes down"."""
    annotation, n_views = problem.annotation, len(problem.views)
    feature = annotation.feature[entries]
    row = annotation.pathway[entries] * n_views + problem.feature_view[feature]
    weight = annotation.confidence[entries] * np.where(annotation.sign[entries] < 0, -1, 1)
    shape = (problem.n_pathways * n_views, problem.n_features)
    return sparse.csr_array((weight.astype(np.float32), (row, feature)), shape)


def direction_of(weights: sparse.csr_array, loadings: Floats) -> Ints:
    """Position in `DIRECTIONS` for each row of `weights` and each column of `loadings`."""
    signed = loadings * abs(loadings)
    net, margin = weights @ signed, (2 * ONE_WAY - 1) * (abs(weights) @ abs(signed))
    return np.select([net > margin, net < -margin], [0, 1], 2)


def mean_direction(problem: Problem, mean: Floats, view: Ints) -> Ints:
    """(pathways, factors) direction of the posterior mean loadings in the given views."""
    by_view = direction_of(member_weights(problem), mean)
    rows = np.arange(problem.n_pathways)[:, None] * len(problem.views) + view
    return np.take_along_axis(by_view, rows, 0)


def direction_draws(problem: Problem, fit: Fit, pathways: Ints, views: Ints, factor: int) -> Ints:
    """(chain, draw, pathways) direction in each draw of the factor's main mode."""
    entries = np.flatnonzero(np.isin(problem.annotation.pathway, pathways))
    weights = member_weights(problem, entries)[pathways * len(problem.views) + views]
    members = np.unique(weights.indices)
    drawn = fit.draws.loadings[:, :, members, factor][fit.convergence.mode[:, factor] == 0]
    directions = direction_of(weights[:, members], pooled(drawn).T)
    return directions.T.reshape(*drawn.shape[:2], len(pathways))


def evidence_view(
    problem: Problem, prior: PriorArrays, fit: Fit, loadings: Loadings, followed: Bools
) -> Ints:
    """(pathways, factors) the view whose members most favour the pathway being active.

    For pairs that are not followed, the view where the members have the largest loadings.
    """
    shape = (problem.n_pathways, len(problem.views), problem.n_factors)
    signal = (abs(member_weights(problem)) @ loadings.mean**2).reshape(shape)
    if len(problem.views) == 1:
        return signal.argmax(1)
    entry, factor = np.nonzero(followed[prior.pathway])
    feature = prior.feature[entry]
    place = (prior.pathway[entry], problem.feature_view[feature], factor)
    scale, df, odds = (
        main_mode_mean(values, fit.convergence.mode)[place[1], factor]
        for values in (fit.draws.scale, fit.draws.df, fit.draws.standout_odds)
    )
    tails = Tails(df, odds, prior.spike_variance)
    square = tails.typical_square(loadings.mean[feature, factor], loadings.sd[feature, factor])
    relative = square / np.maximum(scale**2 * prior.level[feature], 1e-12)
    # Under a hard constraint nothing lies outside, so compare with the prior's own scale.
    # The data cannot see a boost of the spike.
    boosted = tails.log_density(relative, 1 + prior.gain[entry], spike_boost=1)
    log_ratio = boosted - tails.log_density(relative, 1, spike_boost=1)
    evidence = np.full(shape, -np.inf)
    evidence[place] = 0
    np.add.at(evidence, place, prior.chance[entry] * log_ratio)
    return np.where(np.isfinite(evidence).any(1), evidence.argmax(1), signal.argmax(1))


def leading_members(problem: Problem, loadings: Loadings, wanted: Bools) -> tuple[Ints, Ints, Ints]:
    """(annotation entry, factor, rank from 1) of the members that carry each wanted pair.

    Members that are probably relevant are ranked by confidence times squared loading.
    """
    annotation = problem.annotation
    entry, factor = np.nonzero(
        wanted[annotation.pathway] & (loadings.p_relevant > 0.5)[annotation.feature]
    )
    weight = annotation.confidence[entry] * loadings.mean[annotation.feature[entry], factor] ** 2
    pair = factor * problem.n_pathways + annotation.pathway[entry]
    order = np.lexsort((-weight, pair))
    rank = np.arange(len(order)) - np.searchsorted(pair[order], pair[order]) + 1
    kept = rank <= N_LEADING
    return entry[order[kept]], factor[order[kept]], rank[kept]
