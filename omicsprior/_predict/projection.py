"""Scores of new samples, averaged over the draws of a fit."""

from collections.abc import Iterator, Sequence

import numpy as np

from omicsprior._arrays import Floats
from omicsprior._inputs.matrix import row_blocks
from omicsprior._model.problem import View
from omicsprior._predict.evidence import Evidence, Parameters, ViewBlock, gather_evidence
from omicsprior._predict.mixture import mixture_moments


def project_scores(
    views: Sequence[View], design: Floats, draws: Parameters
) -> tuple[Floats, Floats]:
    """(samples, factors) posterior mean and standard deviation. `views` are all the fit's views."""
    mean, sd = np.empty((2, len(design), draws.loadings.shape[-1]))
    for rows, _, evidence in evidence_blocks(views, design, draws):
        mean[rows], sd[rows] = mixture_moments(
            (scores, covariance.diagonal(axis1=1, axis2=2))
            for scores, covariance in map(evidence.scores, draws)
        )
    return mean, sd


def evidence_blocks(
    views: Sequence[View], design: Floats, draws: Parameters
) -> Iterator[tuple[slice, list[ViewBlock], Evidence]]:
    """A few samples at a time, so that sparse data are never dense as a whole."""
    typical = draws.mean()
    n_features, n_factors = typical.loadings.shape
    for rows in row_blocks(len(design), 4 * max(n_features, n_factors**2)):
        blocks = [ViewBlock.of(view, rows, len(design[rows])) for view in views]
        yield rows, blocks, gather_evidence(blocks, design[rows], typical)
