"""What is fitted, as plain arrays. Every prior setting of an analysis shares one `Problem`."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import sparse

from omicsprior._arrays import Floats, Ints, Names

type Likelihood = Literal["gaussian", "binary", "counts"]


@dataclass(frozen=True, eq=False)
class View:
    """The measurements of one assay, on the samples that have it.

    With eta = design @ effects.T + scores @ loadings.T and e ~ N(0, noise):

    - gaussian: (values - center) / spread = eta + e
    - binary:   values = 1 where center + eta + e > 0, with noise = 1
    - counts:   values ~ Poisson(exp(log_size + center + eta + e))
    """

    name: str
    likelihood: Likelihood
    features: Names
    rows: Ints
    """Ascending position in `Problem.samples` of each row of `values`."""
    values: Floats | sparse.csr_array
    """(rows, features), transformed but not standardised, so that sparse stays sparse. NaN is
    missing.
    """
    center: Floats
    spread: Floats
    """One for binary and count views."""
    log_size: Floats
    """(rows,) log size factors; zero unless the view holds counts."""

    def dense(self, rows: slice | Ints = slice(None)) -> Floats:
        """A dense float64 copy of some rows, standardised if the view is Gaussian."""
        part = self.values[np.arange(len(self.rows))[rows]]
        values = np.asarray(
            part.toarray() if isinstance(part, sparse.csr_array) else part, np.float64
        )
        if self.likelihood == "gaussian":
            values -= self.center
            values /= self.spread
        return values


def _no_entries() -> Ints:
    return np.zeros(0, np.intp)


@dataclass(frozen=True, eq=False)
class Annotation:
    """Pathway membership, one entry for each (pathway, feature) pair.

    Entries with the same pathway, view and gene (the peaks of one gene) are one piece of evidence:
    the model gives the membership to one of them at a time.
    """

    names: Names = field(default_factory=lambda: np.zeros(0, object))
    pathway: Ints = field(default_factory=_no_entries)
    """Position in `names`."""
    feature: Ints = field(default_factory=_no_entries)
    """Position among the features of all views, joined in order."""
    gene: Ints = field(default_factory=_no_entries)
    """A code that is equal for entries that stand for the same gene."""
    confidence: Floats = field(default_factory=lambda: np.zeros(0))
    """In (0, 1]."""
    sign: Ints = field(default_factory=_no_entries)
    """+1 or -1 where the source says which way the gene moves, else 0."""
    merged: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For a name that stands for identical pathways, the names they had in the source."""


@dataclass(frozen=True, eq=False)
class Problem:
    """Views, known effects and annotation, and the number of factors to find."""

    samples: Names
    views: tuple[View, ...]
    annotation: Annotation
    n_factors: int
    design: Floats
    """(samples, effects). Column 0 is the intercept; the others are centred covariates."""
    effect_names: Names
    donor: Ints | None = None
    """(samples,) codes from 0. Samples with one code share a random effect on their scores."""

    @cached_property
    def view_slices(self) -> tuple[slice, ...]:
        """Where each view's features lie among all features."""
        ends = np.cumsum([0, *(len(view.features) for view in self.views)]).tolist()
        return tuple(map(slice, ends[:-1], ends[1:], strict=True))

    @cached_property
    def feature_view(self) -> Ints:
        """(features,) the view of each feature."""
        return np.repeat(np.arange(len(self.views)), [len(view.features) for view in self.views])

    @cached_property
    def features(self) -> Names:
        return np.concatenate([view.features for view in self.views])

    @property
    def n_samples(self) -> int:
        return len(self.samples)

    @property
    def n_features(self) -> int:
        return len(self.feature_view)

    @property
    def n_pathways(self) -> int:
        return len(self.annotation.names)
