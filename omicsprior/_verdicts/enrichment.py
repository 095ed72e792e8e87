"""Post-hoc enrichment: rank the loadings of a fit that never saw the pathways, then test each."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtr

from omicsprior._arrays import Floats
from omicsprior._model.problem import Problem
from omicsprior._summaries import Summary
from omicsprior._verdicts.claims import Wording


def enrichment_table(
    problem: Problem, unstructured: Summary, reference: Summary, wording: Wording
) -> pd.DataFrame:
    """A one-sided rank-sum test of absolute loadings in each view, beside the reference."""
    from scipy.stats import false_discovery_control

    factors, parts = np.flatnonzero(unstructured.factors.alive), []
    for view, rows in zip(wording.views, problem.view_slices, strict=True):
        values, members = _by_gene(problem, rows, abs(unstructured.loadings.mean[rows][:, factors]))
        sizes = members.sum(axis=1)
        tested = np.flatnonzero((sizes > 0) & (sizes < len(values)))
        auc, p_value = rank_sum(values, members[tested])
        part = {
            "pathway": wording.pathways[tested].repeat(len(factors)),
            "factor": np.tile(wording.factors[factors], len(tested)),
            "view": view,
            "n_members": sizes[tested].repeat(len(factors)).astype(int),
            "auc": auc.ravel(),
            "p_value": p_value.ravel(),
            "reference_probability": reference.pathways.probability[tested][:, factors].ravel(),
        }
        parts.append(pd.DataFrame(part))
    table = pd.concat(parts, ignore_index=True)
    table.insert(6, "q_value", false_discovery_control(table["p_value"].to_numpy(float)))
    return table


def rank_sum(values: Floats, members: sparse.csr_array) -> tuple[Floats, Floats]:
    """(sets, columns) chance that a member outranks a non-member, and its normal p-value."""
    from scipy.stats import rankdata

    ranks, total = rankdata(values, axis=0).astype(float), len(values)
    inside = members.sum(axis=1)[:, None]
    pairs = inside * (total - inside)
    excess = members @ ranks - inside * (total + 1) / 2
    sd = np.sqrt(pairs * ranks.var(0) / max(total - 1, 1))
    return 0.5 + excess / pairs, ndtr(-excess / np.maximum(sd, 1e-12))


def _by_gene(problem: Problem, rows: slice, values: Floats) -> tuple[Floats, sparse.csr_array]:
    """Average the features of one gene, so that twenty peaks count once; and (pathways, genes)."""
    annotation = problem.annotation
    here = (annotation.feature >= rows.start) & (annotation.feature < rows.stop)
    feature = annotation.feature[here] - rows.start
    gene = -1 - np.arange(len(values))
    gene[feature] = annotation.gene[here]
    gene = np.unique(gene, return_inverse=True)[1]
    means = pd.DataFrame(values).groupby(gene).mean().to_numpy()
    cells = annotation.pathway[here], gene[feature]
    members = sparse.csr_array((np.ones(len(feature)), cells), (problem.n_pathways, len(means)))
    return means, members.sign()
