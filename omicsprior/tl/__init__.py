"""Fit the model, and use a stored fit."""

from omicsprior.tl._add_settings import add_settings
from omicsprior.tl._associate import associate
from omicsprior.tl._check_claim import check_claim
from omicsprior.tl._compare_ranks import compare_ranks
from omicsprior.tl._fit import fit
from omicsprior.tl._impute import impute
from omicsprior.tl._project import project
from omicsprior.tl._sensitivity import sensitivity
from omicsprior.tl._tipping import tipping

__all__ = [
    "add_settings",
    "associate",
    "check_claim",
    "compare_ranks",
    "fit",
    "impute",
    "project",
    "sensitivity",
    "tipping",
]
