"""The reference's factors at other numbers of factors."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData

from omicsprior import _store
from omicsprior._engine.rotation import oriented
from omicsprior._engine.sampling import sample
from omicsprior._inputs.limits import check_size, number_of_factors
from omicsprior._model.problem import Problem
from omicsprior._model.resolve import resolve
from omicsprior._store import DEFAULT_KEY
from omicsprior._summaries import summarise
from omicsprior._verdicts.ranks import rank_tables
from omicsprior._verdicts.tables import stacked
from omicsprior.tl._reopen import RefitOptions, reopen


def compare_ranks(
    data: AnnData | MuData,
    ranks: int | Sequence[int] | None = None,
    *,
    key: str = DEFAULT_KEY,
    copy: bool = False,
    **options: Unpack[RefitOptions],
) -> AnnData | MuData | None:
    """Refit under the reference prior with other numbers of factors, and match the factors.

    The rank is a part of the model and not of the prior, so no verdict changes.

    Parameters
    ----------
    data
        Holds a result of `sensitivity`, and the data that it was run on.
    ranks
        Numbers of factors; by default two fewer and two more.
    key
        The `key_added` of that analysis.
    copy
        Return a copy with the results, and leave `data` as it is.
    **options
        `max_sweeps`, `n_jobs`, `executor`, `checkpoint` and `progress`, as for `fit`.

    Returns
    -------
    The copy if `copy`, else None.

    `uns["omicsprior"]`
        Gains the tables `ranks`, the fate of each factor at each rank; `rank_pathways`, each
        claimed pathway's probability there; and `rank_new_factors`.
    """
    analysis, case = reopen(data, key, options, copy=copy)
    problems = _problems(analysis.problem, ranks)
    priors = [resolve(case.settings[0].prior, problem) for problem in problems]
    claims, by_rank = case.claims(analysis.problem), {}
    for problem, prior in zip(problems, priors, strict=True):
        for _, fit in sample(problem, {f"rank {problem.n_factors}": prior}, analysis.sampling):
            turned = oriented(problem, prior, fit)
            summary = summarise(problem, prior, turned, delta=analysis.delta)
            by_rank[problem.n_factors] = rank_tables(case, claims, summary)
    tables: dict[str, pd.DataFrame] = {
        name: stacked("n_factors", {rank: found[name] for rank, found in by_rank.items()})
        for name in by_rank[problems[0].n_factors]
    }
    target = _store.writable(data, copy=copy)
    _store.amend(target, key, tables=tables)
    return target if copy else None


def _problems(problem: Problem, ranks: int | Sequence[int] | None) -> list[Problem]:
    own, shape = (
        problem.n_factors,
        (problem.n_samples, problem.n_features, len(problem.effect_names)),
    )
    if ranks is None:
        ranks = [max(own - 2, 1), own + 2]
    wanted = {number_of_factors(rank, *shape) for rank in np.atleast_1d(ranks).tolist()} - {own}
    if not wanted:
        raise ValueError(f"Give `ranks` other than {own}, which the stored analysis has.")
    problems = [replace(problem, n_factors=rank) for rank in sorted(wanted)]
    check_size(problems[-1])
    return problems
