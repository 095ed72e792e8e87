"""Size factors: how deeply each sample was sequenced, relative to a typical fitted sample."""

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData

from omicsprior._arrays import Floats, Names
from omicsprior._inputs.containers import complete_obs_column, modalities
from omicsprior._inputs.matrix import Matrix, column_moments, missing, zero_filled
from omicsprior._messages import a_few


def total_sizes(counts: Matrix, profile: Floats) -> Floats:
    """Each row's total over the total of `profile` in the same features, so gaps do not count."""
    expected = profile.sum() - missing(counts) @ profile
    total = zero_filled(counts).sum(axis=1)
    return np.divide(total, expected, out=np.zeros(len(total)), where=total > 0)


def typical_profile(counts: Matrix) -> Floats:
    """Counts of a sample whose size factor is one: the geometric mean of the sizes."""
    mean = column_moments(counts).mean
    return mean * geometric_mean(total_sizes(counts, mean))


def geometric_mean(sizes: Floats) -> float:
    positive = sizes[sizes > 0]
    return float(np.exp(np.log(positive).mean())) if len(positive) else 1.0


def given_sizes(data: AnnData | MuData, view: str, column: str, samples: Names) -> Floats:
    """Size factors from `obs`. Each assay has its own depth, so the view's `obs` comes first."""
    part = modalities(data)[view]
    values = complete_obs_column(part if column in part.obs else data, column, samples)
    sizes = pd.to_numeric(values, errors="coerce").to_numpy(np.float64)
    if (wrong := ~(np.isfinite(sizes) & (sizes > 0))).any():
        raise ValueError(
            f"View {view!r}: the size factors in `obs[{column!r}]` must be positive numbers, "
            f"and are not for {a_few(samples[wrong])}."
        )
    return sizes
