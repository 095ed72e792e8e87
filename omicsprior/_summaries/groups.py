"""Overlapping pathways that share the evidence: credible sets, and pairs that compete."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from omicsprior._arrays import Bools, Floats, Ints
from omicsprior._model.prior_arrays import log_odds_of_any
from omicsprior._model.problem import Problem
from omicsprior._summaries.summary import PathwayGroup, Pathways, Summary, group_probability

COVERAGE = 0.95
"""A set grows until it is this probable."""
REPORTED = 0.5
"""Less probable sets are not listed."""
MIN_OVERLAP = 0.5
"""Every member shares this much of the smaller of the two with the lead pathway."""
MIN_GAIN = 0.02
MAX_SIZE = 10
COMPETING = -0.3
"""Indicators with a lower posterior correlation compete."""
_MAX_CANDIDATES = 1_000  # pairs grow with the square; only a very generous prior leaves so many


def overlaps(problem: Problem, pathways: Ints) -> Floats:
    """(pathways, pathways) shared features over the size of the smaller pathway."""
    annotation = problem.annotation
    kept = np.isin(annotation.pathway, pathways)
    members = sparse.csr_array(
        (np.ones(kept.sum()), (annotation.pathway[kept], annotation.feature[kept])),
        (problem.n_pathways, problem.n_features),
    )[pathways]
    shared = (members @ members.T).toarray()
    sizes = np.maximum(shared.diagonal(), 1)
    return shared / np.minimum.outer(sizes, sizes)


def _most_probable(probability: Floats, eligible: Bools) -> Ints:
    order = np.argsort(-probability, kind="stable")
    return order[eligible[order]][:_MAX_CANDIDATES]


def credible_sets(
    problem: Problem, active: Bools, mode: Ints, pathways: Pathways
) -> tuple[PathwayGroup, ...]:
    """Disjoint sets for each factor, grown greedily around the most probable pathways."""
    groups = []
    for k in range(problem.n_factors):
        probability, prior = pathways.probability[:, k], pathways.prior[:, k]
        candidates = _most_probable(probability, (probability >= MIN_GAIN) & (probability > prior))
        drawn = np.concatenate(active[:, :, candidates, k][mode[:, k] == 0])
        related = overlaps(problem, candidates) >= MIN_OVERLAP
        for chosen in _grow_sets(drawn, related, prior[candidates]):
            members = tuple(candidates[chosen].tolist())
            found = group_probability(active, mode, pathways, members, k)
            groups.append(PathwayGroup(k, members, *found))
    return tuple(groups)


def _grow_sets(drawn: Bools, related: Bools, prior: Floats) -> Iterator[list[int]]:
    """Columns of `drawn` (draws, candidates) come in order of falling probability."""
    free = np.ones(len(related), bool)
    for lead in range(len(related)):
        if not free[lead]:
            continue
        free[lead] = False
        chosen, covered = [lead], drawn[:, lead].copy()
        others = np.flatnonzero(free & related[lead])
        while len(others) and covered.mean() < COVERAGE and len(chosen) < MAX_SIZE:
            gain = drawn[:, others][~covered].sum(0) / len(drawn)
            best = int(others[gain.argmax()])
            # A set that the prior alone makes probable would be no finding.
            if gain.max() < MIN_GAIN or log_odds_of_any(prior[[*chosen, best]]) > 0:
                break
            chosen.append(best)
            covered |= drawn[:, best]
        if covered.mean() >= REPORTED:
            free[chosen] = False
            yield chosen


def competing_pairs(
    problem: Problem, summary: Summary
) -> Iterator[tuple[int, int, int, float, float]]:
    """(factor, pathway, less probable rival, correlation of their indicators, overlap)."""
    for k, probability in enumerate(summary.pathways.probability.T):
        unsure = _most_probable(probability, (probability > 0.1) & (probability < 0.9))
        drawn = np.concatenate(summary.active[:, :, unsure, k][summary.mode[:, k] == 0])
        centred = drawn - drawn.mean(0)
        centred /= np.maximum(np.linalg.norm(centred, axis=0), 1e-12)
        correlation, overlap = centred.T @ centred, overlaps(problem, unsure)
        for a, b in np.argwhere(np.triu(correlation < COMPETING) & (overlap > 0)):
            yield k, unsure[a], unsure[b], correlation[a, b], overlap[a, b]
