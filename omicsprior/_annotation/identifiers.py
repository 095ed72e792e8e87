"""Telling kinds of gene name apart, and translating them to official symbols."""

import numpy as np
import pandas as pd

_ENSEMBL = r"ENS[A-Z]*G\d{6,}"
_UNIPROT = r"[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2}"
_STABLE_ID = rf"{_ENSEMBL}|{_UNIPROT}|FBgn\d+|WBGene\d+|MGI:\d+|AT[1-5CM]G\d+|Y[A-P][LR]\d{{3}}[CW]"
_SYMBOL = r"[A-Za-z][\w./-]{1,14}"


def without_version(names: pd.Series) -> pd.Series:
    return names.str.replace(rf"^({_ENSEMBL})\.\d+(?:_\d+)?(?:_PAR_Y)?$", r"\1", regex=True)


def kind_of(names: pd.Series) -> str | None:
    """`"id"`, `"symbol"`, or None for names that no OrgDb would know, such as peaks and drugs."""
    if names.str.fullmatch(_STABLE_ID).mean() > 0.5 or _are_entrez(names):
        return "id"
    symbols = names[names.str.fullmatch(_SYMBOL)]
    # Numbered names (cg0001, gene_2) share a few stems; real symbols do not.
    stems = symbols.str.replace(r"[\d_.-].*", "", regex=True)
    return "symbol" if len(symbols) > len(names) / 2 and stems.nunique() > 4 else None


def _are_entrez(names: pd.Series) -> bool:
    """Whole numbers that are too spread out to be row numbers."""
    numbers = names[names.str.fullmatch(r"\d{1,10}")].astype(np.int64)
    return bool(len(numbers) > len(names) / 2 and numbers.max() > 3 * len(numbers))


def to_symbols(names: pd.Series, ids: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Rows of `name` and `symbol`, and the aliases left out as ambiguous.

    An official symbol is itself. A stable id is each gene it is listed for. An alias is its gene,
    if it has only one and that gene is not among the names already.
    """
    known = ids.loc[ids["id"].isin(names), ["id", "symbol", "kind"]].astype(str)
    known = known.rename(columns={"id": "name"})
    numbers = names[names.str.fullmatch(r"\d+")]
    # About half of all small numbers happen to be Entrez ids.
    if len(numbers) and numbers.isin(known["name"]).mean() < 0.85:
        known = known[~known["name"].isin(numbers)]
    rank = known["kind"].map({"SYMBOL": 0, "ALIAS": 2}).fillna(1)
    known = known[rank == rank.groupby(known["name"]).transform("min")]
    known = known.drop_duplicates(["name", "symbol"])
    alias = known["kind"] == "ALIAS"
    ambiguous = alias & known["name"].duplicated(keep=False)
    usable = ~ambiguous & ~(alias & known["symbol"].isin(names))
    return known.loc[usable, ["name", "symbol"]], sorted(set(known.loc[ambiguous, "name"]))
