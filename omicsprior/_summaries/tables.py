"""The tables that describe a problem, and those that a fit adds to its `Summary`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from omicsprior._arrays import Floats, Ints
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Problem
from omicsprior._posterior.fit import Fit
from omicsprior._summaries.chains import joint_chains, pooled
from omicsprior._summaries.checks.group_variance import variance_by_group_table
from omicsprior._summaries.checks.modes import modes_table
from omicsprior._summaries.checks.predictive import Replicator, covariance_table, residuals_table
from omicsprior._summaries.checks.prior_influence import prior_influence_tables
from omicsprior._summaries.checks.prior_posterior import prior_posterior_table, scales_table
from omicsprior._summaries.checks.technical import observed_share, technical_table
from omicsprior._summaries.groups import competing_pairs
from omicsprior._summaries.labels import Labels, axis, grid, rows
from omicsprior._summaries.loadings import marginals
from omicsprior._summaries.members import leading_members
from omicsprior._summaries.pathways import FOLLOWED
from omicsprior._summaries.summary import Summary

type Tables = dict[str, pd.DataFrame]


def problem_tables(problem: Problem, labels: Labels, genes: Sequence[str]) -> Tables:
    """`genes` names the codes of `Annotation.gene`."""
    annotation = problem.annotation
    observed = np.zeros((problem.n_samples, len(problem.views)), np.float32)
    for position, view in enumerate(problem.views):
        observed[view.rows, position] = observed_share(view)
    return {
        "samples": labels.samples,
        "sample_views": grid(labels.samples, labels.views, observed_share=observed),
        "annotation": rows(
            (labels.pathways, annotation.pathway),
            (labels.features, annotation.feature),
            (axis(gene_name=genes), annotation.gene),
            confidence=annotation.confidence,
            sign=annotation.sign.astype(np.int8),
            gene=annotation.gene.astype(np.int32),
        ),
    }


def setting_tables(
    problem: Problem, prior: PriorArrays, fit: Fit, summary: Summary, labels: Labels
) -> Tables:
    """Stored for every setting."""
    uncertain = np.flatnonzero(prior.chance < 1)
    return {
        "leading_genes": _leading_genes(problem, summary, labels),
        "scales": scales_table(prior, fit, labels),
        "modes": modes_table(problem, fit),
        "membership": rows(
            (labels.pathways, prior.pathway[uncertain]),
            (labels.features, prior.feature[uncertain]),
            prior=prior.chance[uncertain].astype(np.float32),
            probability=fit.membership[uncertain].astype(np.float32),
        ),
    }


def reference_tables(
    problem: Problem,
    prior: PriorArrays,
    fit: Fit,
    summary: Summary,
    labels: Labels,
    *,
    depth: Floats,
    group: pd.Categorical | None = None,
) -> Tables:
    """Stored for the reference alone."""
    rng = np.random.default_rng(0)
    replicator = Replicator(problem, fit, rng)
    chains = joint_chains(summary.mode)
    tables = {
        "features": _features(problem, fit.draws.noise[chains].mean((0, 1)), labels),
        "effects": _effects(problem, fit, chains, labels),
        "technical": technical_table(problem, summary, depth),
        "competing_pathways": _competing(problem, summary, labels),
        "covariance": covariance_table(replicator, summary, labels),
        "residuals": residuals_table(replicator, labels),
        "prior_posterior": prior_posterior_table(problem, prior, fit, labels, rng),
        **prior_influence_tables(problem, prior, summary, fit.draws, labels),
    }
    if group is not None:
        tables["variance_by_group"] = variance_by_group_table(problem, fit, group, labels)
    return tables


def _features(problem: Problem, noise: Floats, labels: Labels) -> pd.DataFrame:
    views = problem.views
    return labels.features.assign(
        likelihood=np.array([view.likelihood for view in views], object)[problem.feature_view],
        center=np.concatenate([view.center for view in views]),
        spread=np.concatenate([view.spread for view in views]),
        noise=noise,
    )


def _effects(problem: Problem, fit: Fit, chains: Ints, labels: Labels) -> pd.DataFrame:
    """The covariates' effects; the intercept is of no interest."""
    found = marginals(pooled(fit.draws.effects[..., 1:][chains])).astype(np.float32)
    columns = dict(zip(("mean", "sd", "lower", "upper", "p_positive"), found, strict=True))
    return grid(labels.features, axis(effect=problem.effect_names[1:]), **columns)


def _leading_genes(problem: Problem, summary: Summary, labels: Labels) -> pd.DataFrame:
    wanted = summary.pathways.probability >= FOLLOWED
    entry, factor, rank = leading_members(problem, summary.loadings, wanted)
    annotation = problem.annotation
    return rows(
        (labels.pathways, annotation.pathway[entry]),
        (labels.factors, factor),
        (labels.features, annotation.feature[entry]),
        rank=rank,
        mean=summary.loadings.mean[annotation.feature[entry], factor],
        confidence=annotation.confidence[entry],
    )


def _competing(problem: Problem, summary: Summary, labels: Labels) -> pd.DataFrame:
    pairs = np.reshape(list(competing_pairs(problem, summary)), (-1, 5)).T
    factor, pathway, rival = pairs[:3].astype(np.intp)
    return rows(
        (labels.factors, factor),
        (labels.pathways, pathway),
        (labels.pathways.set_axis(["rival"], axis=1), rival),
        probability=summary.pathways.probability[pathway, factor],
        rival_probability=summary.pathways.probability[rival, factor],
        correlation=pairs[3],
        overlap=pairs[4],
    )
