"""Compare the reference with a fit of another rank, by the same matching and the same fates."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from omicsprior._summaries import Summary
from omicsprior._summaries.labels import factor_names
from omicsprior._verdicts.align import match_factors
from omicsprior._verdicts.case import Case
from omicsprior._verdicts.claims import Claim
from omicsprior._verdicts.fates import LOST, Comparison
from omicsprior._verdicts.solution import Solution
from omicsprior._verdicts.tables import factor_table, new_factor_table

_PATHWAY_COLUMNS = ["kind", "factor", "subject", "probability", "mcse", "converged"]


def rank_tables(case: Case, claims: Sequence[Claim], summary: Summary) -> dict[str, pd.DataFrame]:
    """The smaller of the two fits is padded with empty factors."""
    own = len(case.wording.factors)
    width = max(own, len(summary.factors.alive))
    reference, other = case.solution.padded(width), Solution.of(summary).padded(width)
    order, signs = match_factors(reference.loadings, other.loadings)
    comparison = Comparison(reference, other.relabelled(order, signs), case.thresholds)
    wording = replace(case.wording, factors=np.array(factor_names(width), object))

    def follow(claim: Claim) -> tuple[object, ...]:
        k, fate = claim.factor, comparison.fates[claim.factor]
        lost = fate.name in LOST or order[k] >= len(summary.factors.alive)
        found = (np.nan, np.nan) if lost else summary.group_probability(claim.pathways, order[k])
        return claim.kind, wording.factors[k], claim.subject, *found, fate.converged

    followed = [follow(claim) for claim in claims if claim.is_about_activity]
    return {
        "ranks": factor_table(comparison, wording)[:own],
        "rank_pathways": pd.DataFrame(followed, columns=_PATHWAY_COLUMNS),
        "rank_new_factors": new_factor_table(comparison, wording),
    }
