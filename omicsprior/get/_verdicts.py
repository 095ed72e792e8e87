"""The tables of a sensitivity analysis, and of the calls that build on a stored result."""

import pandas as pd

from omicsprior._store import DEFAULT_KEY
from omicsprior.get._reading import Data, made_by


def claims(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """What a paper could say, each with a `verdict`: robust, sensitive or unresolved.

    `kind`, `factor`, `view` and `subject` identify the claim. `setting` is the one that breaks it
    worst, and `reason` says how. `technical` marks a factor that may be an artefact.
    """
    return made_by(data, key, "claims", "op.tl.sensitivity")


def claim_evidence(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """The `value`, `mcse` and `outcome` of each claim under each `setting`."""
    return made_by(data, key, "claim_evidence", "op.tl.sensitivity")


def factor_sensitivity(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """The `fate` of each `factor` under each `setting`.

    With `score_correlation`, `score_rmsd`, `loading_cosine` and `magnitude_ratio`, among others.
    """
    return made_by(data, key, "factor_sensitivity", "op.tl.sensitivity")


def view_sensitivity(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """How the loadings of each `factor` change in each `view` under each `setting`."""
    return made_by(data, key, "view_sensitivity", "op.tl.sensitivity")


def alignment(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """The similarity of every reference `factor` to every factor of each `setting`."""
    return made_by(data, key, "alignment", "op.tl.sensitivity")


def new_factors(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """Factors that appear only under another `setting`."""
    return made_by(data, key, "new_factors", "op.tl.sensitivity")


def delta_curves(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """The `probability` that a top feature lies beyond each `delta`, under each `setting`."""
    return made_by(data, key, "delta_curves", "op.tl.sensitivity")


def thresholds(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """The thresholds of the verdicts, as fixed before fitting."""
    return made_by(data, key, "thresholds", "op.tl.sensitivity")


def enrichment(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """Post-hoc enrichment of the pathways among each factor's loadings."""
    return made_by(data, key, "enrichment", "op.tl.add_settings(data, op.designs.alternatives())")


def tipping(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """Each pathway claim's `probability` along enrichment and prior inclusion."""
    return made_by(data, key, "tipping", "op.tl.tipping")


def tipping_ranges(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """The range of enrichment and of prior inclusion over which each pathway claim holds."""
    return made_by(data, key, "tipping_ranges", "op.tl.tipping")


def power_scaling(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """ArviZ's power-scaling diagnostic for the hyperpriors."""
    return made_by(data, key, "power_scaling", "op.tl.tipping")


def ranks(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """What becomes of each factor at nearby ranks. It has no part in the verdicts."""
    return made_by(data, key, "ranks", "op.tl.compare_ranks")


def rank_pathways(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """The probability of each claimed pathway at nearby ranks."""
    return made_by(data, key, "rank_pathways", "op.tl.compare_ranks")


def rank_new_factors(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """Factors that appear only at another rank."""
    return made_by(data, key, "rank_new_factors", "op.tl.compare_ranks")


def associations(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """How the factors relate to columns of `obs`."""
    return made_by(data, key, "associations", "op.tl.associate")


def association_evidence(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """Each association under each `setting`."""
    return made_by(data, key, "association_evidence", "op.tl.associate")
