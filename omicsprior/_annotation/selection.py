"""Leaving out pathways of unusable size, and merging those that the data cannot tell apart."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from omicsprior._arrays import Bools, Ints, Names
from omicsprior._model.problem import Annotation

_LARGE_COLLECTION = 500


@dataclass(frozen=True)
class SizeLimits:
    """The least and the most measured genes that a pathway may have."""

    least: int
    most: float

    def __str__(self) -> str:
        return f"at least {self.least}" if self.most == np.inf else f"{self.least} to {self.most}"


@dataclass(frozen=True, eq=False)
class Selection:
    sizes: Ints
    """Measured genes in each pathway."""
    limits: SizeLimits

    @property
    def too_small(self) -> Bools:
        return self.sizes < self.limits.least

    @property
    def too_large(self) -> Bools:
        return self.sizes > self.limits.most

    @property
    def kept(self) -> Bools:
        return ~(self.too_small | self.too_large)


def select(
    measured: pd.DataFrame, n_pathways: int, min_size: int | None, max_size: int | None
) -> Selection:
    """A gene counts once, however many features stand for it."""
    pairs = measured[["pathway", "gene"]].drop_duplicates()
    limits = _size_limits(n_pathways, pairs["gene"].nunique(), min_size, max_size)
    return Selection(np.bincount(pairs["pathway"], minlength=n_pathways), limits)


def check_sizes(min_size: int | None, max_size: int | None) -> None:
    for name, size in {"min_size": min_size, "max_size": max_size}.items():
        if size is not None and not (size >= 1 and (size == np.inf or size == int(size))):
            raise ValueError(f"{name} must be a whole number of at least 1, not {size!r}.")
    if min_size and max_size and min_size > max_size:
        raise ValueError(f"min_size ({min_size}) is above max_size ({max_size}).")


def _size_limits(
    n_pathways: int, n_genes: int, min_size: int | None, max_size: int | None
) -> SizeLimits:
    """A chosen few pathways are kept from 5 genes up; an ontology loses its leaves and its trunk.

    A term that holds most measured genes says nothing about which of them load on a factor.
    """
    large = n_pathways > _LARGE_COLLECTION
    least = int(min_size or min(10 if large else 5, max_size or np.inf))
    most = max(min(500, n_genes // 4), 5 * least) if large else np.inf
    return SizeLimits(least, max_size or most)


def merge_identical(entries: pd.DataFrame, names: Names) -> Annotation:
    """The annotation, with one pathway for each group that has the same entries."""
    rows = pd.util.hash_pandas_object(entries[["feature", "confidence", "sign"]], index=False)
    content = rows.groupby(entries["pathway"].to_numpy()).sum()
    groups: dict[int, list[int]] = {}
    for pathway, digest in content.items():
        groups.setdefault(digest, []).append(pathway)
    members = [tuple(names[group]) for group in groups.values()]
    position = np.full(len(names), -1)
    position[[group[0] for group in groups.values()]] = np.arange(len(groups))
    entries = entries.assign(pathway=position[entries["pathway"]])
    entries = entries[entries["pathway"] >= 0].sort_values(["pathway", "feature"])
    return Annotation(
        names=np.array([" | ".join(group) for group in members], object),
        pathway=entries["pathway"].to_numpy(np.intp),
        feature=entries["feature"].to_numpy(np.intp),
        gene=entries["gene"].to_numpy(np.intp),
        confidence=entries["confidence"].to_numpy(float),
        sign=entries["sign"].to_numpy(np.intp),
        merged={" | ".join(group): group for group in members if len(group) > 1},
    )
