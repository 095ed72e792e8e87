"""A `Summary` as flat tables, and back. Rows are in the order of the arrays' elements."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from omicsprior._arrays import Ints
from omicsprior._summaries.labels import Labels, grid, rows
from omicsprior._summaries.summary import (
    DELTAS,
    DIRECTIONS,
    Factors,
    Interval,
    Loadings,
    PathwayGroup,
    Pathways,
    Summary,
)

PERCENT_COLUMNS = [f"percent_beyond_{delta}" for delta in DELTAS]
_DIRECTION_COLUMNS = [f"p_{direction}" for direction in DIRECTIONS]
_LOADING_COLUMNS = (
    "mean",
    "sd",
    "lower",
    "upper",
    "p_positive",
    "p_negative",
    "p_relevant",
    "rhat",
    "ess",
)
_PATHWAY_COLUMNS = (
    "probability",
    "mcse",
    "bayes_factor",
    "prior",
    "chain_gap",
    "rhat",
    "ess",
    "direction_mcse",
)

type Reader = Callable[[str], pd.DataFrame]


def summary_tables(summary: Summary, labels: Labels) -> dict[str, pd.DataFrame]:
    loadings, pathways, factors = summary.loadings, summary.pathways, labels.factors
    chain, draw, pathway, factor = np.nonzero(summary.active)
    chains = pd.DataFrame({"chain": range(len(summary.mode))})
    return {
        "loadings": grid(
            labels.features,
            factors,
            **{name: getattr(loadings, name) for name in _LOADING_COLUMNS},
            **dict(zip(PERCENT_COLUMNS, loadings.percent_beyond, strict=True)),
        ),
        "pathways": grid(
            labels.pathways,
            factors,
            **{name: getattr(pathways, name) for name in _PATHWAY_COLUMNS},
            view=labels.views["view"].array.take(pathways.view.ravel()),
            direction=pd.Categorical.from_codes(pathways.direction.ravel(), DIRECTIONS),
            **dict(zip(_DIRECTION_COLUMNS, pathways.p_direction, strict=True)),
        ),
        "pathway_groups": _groups_table(summary, labels),
        "diagnostics": factors.assign(**vars(summary.factors), draws=summary.active.shape[1]),
        "variance_explained": grid(labels.views, factors, **vars(summary.variance)),
        "scores": wide_table(labels.samples, factors, summary.score_mean),
        "score_sd": wide_table(labels.samples, factors, summary.score_sd),
        "chain_modes": grid(chains, factors, mode=summary.mode),
        "active_draws": rows(
            (labels.pathways, pathway),
            (factors, factor),
            chain=chain.astype(np.int16),
            draw=draw.astype(np.int32),
        ),
    }


def wide_table(samples: pd.DataFrame, factors: pd.DataFrame, values: Any) -> pd.DataFrame:
    """A row for each sample and a column for each factor: half the size of a long table."""
    return samples.assign(**dict(zip(factors["factor"], values.T, strict=True)))


def _groups_table(summary: Summary, labels: Labels) -> pd.DataFrame:
    groups = summary.groups
    sizes = np.array([len(group.members) for group in groups], int)

    def repeated(values: list[Any], dtype: type) -> Any:
        return np.repeat(np.array(values, dtype), sizes)

    factor = repeated([group.factor for group in groups], int)
    member = np.array([member for group in groups for member in group.members], int)
    return rows(
        (labels.factors, factor),
        (pd.DataFrame({"group": range(1, len(groups) + 1)}), repeated([*range(len(groups))], int)),
        (labels.pathways.set_axis(["lead"], axis=1), repeated([g.members[0] for g in groups], int)),
        (labels.pathways, member),
        size=np.repeat(sizes, sizes),
        probability=repeated([group.probability for group in groups], float),
        mcse=repeated([group.mcse for group in groups], float),
        member_probability=summary.pathways.probability[member, factor],
    )


def read_loadings(table: pd.DataFrame, n_factors: int, delta: float) -> Loadings:
    return Loadings(
        delta=delta,
        **{name: _matrix(table[name], n_factors) for name in _LOADING_COLUMNS},
        percent_beyond=np.stack([_matrix(table[name], n_factors) for name in PERCENT_COLUMNS]),
    )


def read_summary(table: Reader, delta: float) -> Summary:
    """`table(name)` gives the rows of one setting."""
    diagnostics, variance = table("diagnostics"), table("variance_explained")
    factors, n_factors = pd.Index(diagnostics["factor"].astype(str)), len(diagnostics)
    pathways, drawn = table("pathways"), table("active_draws")
    names = pd.Index(pathways["pathway"][::n_factors].astype(str))
    mode = _matrix(table("chain_modes")["mode"], n_factors)
    active = np.zeros((len(mode), diagnostics["draws"].iloc[0], len(names), n_factors), bool)
    place = _positions(drawn["pathway"], names), _positions(drawn["factor"], factors)
    active[drawn["chain"].to_numpy(int), drawn["draw"].to_numpy(int), *place] = True
    views = pd.Index(variance["view"][::n_factors].astype(str))
    return Summary(
        loadings=read_loadings(table("loadings"), n_factors, delta),
        pathways=Pathways(
            **{name: _matrix(pathways[name], n_factors) for name in _PATHWAY_COLUMNS},
            view=_matrix(_positions(pathways["view"], views), n_factors),
            direction=_matrix(_positions(pathways["direction"], pd.Index(DIRECTIONS)), n_factors),
            p_direction=np.stack([_matrix(pathways[c], n_factors) for c in _DIRECTION_COLUMNS]),
        ),
        groups=_read_groups(table("pathway_groups"), names, factors),
        factors=Factors(**{f.name: diagnostics[f.name].to_numpy() for f in fields(Factors)}),
        variance=Interval(*(_matrix(variance[f.name], n_factors) for f in fields(Interval))),
        score_mean=table("scores")[factors].to_numpy(),
        score_sd=table("score_sd")[factors].to_numpy(),
        mode=mode,
        active=active,
    )


def _read_groups(
    table: pd.DataFrame, pathways: pd.Index, factors: pd.Index
) -> tuple[PathwayGroup, ...]:
    return tuple(
        PathwayGroup(
            factor=factors.get_loc(own["factor"].iloc[0]),
            members=tuple(pathways.get_indexer(own["pathway"].tolist()).tolist()),
            probability=float(own["probability"].iloc[0]),
            mcse=float(own["mcse"].iloc[0]),
        )
        for _, own in table.groupby("group")
    )


def _matrix(column: Any, n_factors: int) -> Any:
    return np.asarray(column).reshape(-1, n_factors)


def _positions(column: pd.Series, names: pd.Index) -> Ints:
    return names.get_indexer(column.cat.categories)[column.cat.codes]
