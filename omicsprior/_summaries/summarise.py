"""One fit in, one `Summary` out."""

from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Problem
from omicsprior._posterior.fit import Fit
from omicsprior._posterior.variance import variance_explained
from omicsprior._summaries.factors import summarise_factors
from omicsprior._summaries.groups import credible_sets
from omicsprior._summaries.loadings import interval, summarise_loadings
from omicsprior._summaries.pathways import summarise_pathways
from omicsprior._summaries.summary import Summary


def summarise(
    problem: Problem,
    prior: PriorArrays,
    fit: Fit,
    *,
    delta: float = 0.1,
    reference: Summary | None = None,
) -> Summary:
    """Give `reference` for a fit that is aligned to it, so that its pathways are followed too."""
    mode = fit.convergence.mode
    loadings = summarise_loadings(fit, delta)
    pathways = summarise_pathways(
        problem, prior, fit, loadings, reference.pathways if reference else None
    )
    variance = interval(variance_explained(problem, fit.draws), mode)
    return Summary(
        loadings=loadings,
        pathways=pathways,
        groups=credible_sets(problem, fit.draws.active, mode, pathways),
        factors=summarise_factors(problem, fit, loadings, variance),
        variance=variance,
        score_mean=fit.score_mean.astype("float32"),
        score_sd=fit.score_sd.astype("float32"),
        mode=mode,
        active=fit.draws.active,
    )
