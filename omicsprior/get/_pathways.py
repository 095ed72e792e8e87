"""The pathways behind the factors."""

import pandas as pd

from omicsprior._store import DEFAULT_KEY, Stored
from omicsprior.get._reading import Data, one_setting, opened


def pathways(data: Data, *, setting: str | None = None, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """One row for each `pathway` and `factor`.

    The posterior `probability` that it is active, with its `mcse`, the `prior` probability and the
    `bayes_factor`; the `view` that supplies the evidence and the members' `direction` in it (up,
    down or mixed). Pairs of probability 0.05 or more also have `p_up`, `p_down`, `p_mixed` and
    `leading_genes`. `converged` is that of the factor.
    """
    stored = opened(data, key)
    table = one_setting(stored, "pathways", setting)
    genes = _named_leaders(stored, setting).astype(str)
    listed = genes.groupby(["pathway", "factor"])["gene_name"].agg(
        lambda own: ", ".join(own.unique())
    )
    pairs = pd.MultiIndex.from_frame(table[["pathway", "factor"]])
    converged = one_setting(stored, "diagnostics", setting)["converged"].to_numpy()
    return table.assign(
        leading_genes=pd.Categorical(listed.reindex(pairs, fill_value="").astype(str)),
        converged=converged[pd.Index(stored.factors).get_indexer(table["factor"])],
    )


def pathway_groups(
    data: Data, *, setting: str | None = None, key: str = DEFAULT_KEY
) -> pd.DataFrame:
    """Credible sets: overlapping pathways of which at least one is active on a `factor`.

    One row for each member `pathway`, with the `group`'s number, `lead` pathway, `size`,
    `probability` and `mcse`, and the `member_probability`.
    """
    return one_setting(opened(data, key), "pathway_groups", setting)


def leading_genes(
    data: Data, *, setting: str | None = None, key: str = DEFAULT_KEY
) -> pd.DataFrame:
    """Up to ten members that carry a `pathway` on a `factor`, by `rank`, with their loadings.

    `feature` is the data's name for a member, and `gene_name` the pathway's.
    """
    return _named_leaders(opened(data, key), setting)


def _named_leaders(stored: Stored, setting: str | None) -> pd.DataFrame:
    leaders, members = one_setting(stored, "leading_genes", setting), stored.table("annotation")
    place = ["pathway", "view", "feature"]
    found = pd.MultiIndex.from_frame(members[place]).get_indexer(
        pd.MultiIndex.from_frame(leaders[place])
    )
    return leaders.assign(gene_name=members["gene_name"].array[found].remove_unused_categories())


def competing_pathways(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """Pairs of overlapping pathways of which one tends to be off when the other is on."""
    return opened(data, key).table("competing_pathways")


def membership(data: Data, *, setting: str | None = None, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """The `prior` and posterior `probability` that a `feature` belongs to a `pathway`.

    It has rows only where membership is uncertain: under `Prior(membership="mixture")`, and where
    several features stand for one gene.
    """
    return one_setting(opened(data, key), "membership", setting)


def annotation(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """The pathways as matched to the data: `pathway`, `feature`, `gene_name`, `confidence`."""
    return opened(data, key).table("annotation")
