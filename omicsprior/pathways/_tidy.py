"""A user's table, checked and brought to one row for each pair."""

import warnings
from collections.abc import Mapping

import numpy as np
import pandas as pd

from omicsprior._arrays import Ints
from omicsprior._messages import a_few
from omicsprior.pathways._columns import PATHWAYS, Layout
from omicsprior.pathways._values import GRADES, as_confidences, as_names, as_signs, date_note


def tidy(
    raw: pd.DataFrame, layout: Layout = PATHWAYS, grades: Mapping[str, float] = GRADES
) -> pd.DataFrame:
    """The layout's columns under their own names, with text as categoricals."""
    if not layout.fits(raw.columns):
        raise layout.missing_columns(raw.columns)
    found = layout.locate(raw.columns)
    cells = raw.iloc[:, list(found.values())].set_axis(list(found), axis=1)
    pairs, cells = _named_pairs(cells, *layout.keys)
    pairs["confidence"] = (
        as_confidences(cells["confidence"], grades) if "confidence" in found else 1.0
    )
    if "sign" in found:
        pairs["sign"] = as_signs(cells["sign"])
    elif "weight" in found and ((signs := as_signs(cells["weight"])) < 0).any():
        pairs["sign"] = signs
    for label in ("id", "organism", "origin"):
        if label in found:
            pairs[label] = as_names(cells[label])
    if note := date_note(pairs[layout.keys[1]].cat.categories):
        warnings.warn(note, stacklevel=2)
    if layout is PATHWAYS:
        _warn_of_lookalikes(pairs["pathway"].cat.categories)
    return strongest(pairs, *layout.keys)


def _warn_of_lookalikes(names: pd.Index) -> None:
    folded = names.str.normalize("NFKC").str.casefold().str.replace(r"\s+", " ", regex=True)
    if folded.has_duplicates:
        warnings.warn(
            "Some pathways differ only in letter case or spacing, and are kept apart: "
            f"{a_few(names[folded.isin(folded[folded.duplicated()][:3])], 6)}.",
            stacklevel=2,
        )


def _named_pairs(cells: pd.DataFrame, owner: str, gene: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The two columns of names and all the cells, on the rows that name a gene."""
    pairs = pd.DataFrame({key: as_names(cells[key]) for key in (owner, gene)})
    has_owner, has_gene = pairs.notna().to_numpy().T
    if (orphan := has_gene & ~has_owner).any():
        raise ValueError(
            f"Row {cells.index[orphan.argmax()]} names a {gene} but no {owner}. "
            f"Repeat the {owner} on each of its rows."
        )
    if not has_gene.any():
        raise ValueError(f"The table holds no pair of a {owner} and a {gene}.")
    if lonely := int((has_owner & ~has_gene).sum()):
        warnings.warn(f"{lonely} rows with no {gene} were left out.", stacklevel=2)
    return pairs[has_gene], cells[has_gene]


def pair_codes(pairs: pd.DataFrame, first: str, second: str) -> Ints:
    """Consecutive codes, in order of first appearance, that are equal for equal pairs."""
    left, right = (pd.factorize(pairs[key])[0].astype(np.int64) for key in (first, second))
    return pd.factorize(left * (right.max(initial=0) + 1) + right)[0]


def strongest(pairs: pd.DataFrame, first: str, second: str) -> pd.DataFrame:
    """For each pair, its row of largest confidence. Signs that disagree become 0."""
    pairs = pairs.reset_index(drop=True)
    codes = pair_codes(pairs, first, second)
    if codes.max(initial=-1) + 1 < len(pairs):
        groups = pairs.groupby(codes)
        pairs = pairs.take(groups["confidence"].idxmax()).reset_index(drop=True)
        if "sign" in pairs:
            pairs["sign"] = np.sign(groups["sign"].max() + groups["sign"].min()).to_numpy(np.int8)
    for name in pairs.select_dtypes("category"):
        used = np.bincount(pairs[name].cat.codes + 1, minlength=len(pairs[name].cat.categories) + 1)
        pairs[name] = pairs[name].cat.set_categories(pairs[name].cat.categories[used[1:] > 0])
    return pairs


def with_labels(pairs: pd.DataFrame, **labels: str) -> pd.DataFrame:
    """Add constant columns. Unlike `attrs`, they survive joining and the way through R."""
    codes = np.zeros(len(pairs), np.int8)
    return pairs.assign(
        **{name: pd.Categorical.from_codes(codes, [label]) for name, label in labels.items()}
    )
