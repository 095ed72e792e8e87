"""Results in the slots of an AnnData or a MuData, and back."""

from omicsprior._store.format import DEFAULT_KEY, FORMAT_VERSION, REFERENCE, pack, stack
from omicsprior._store.slots import (
    amend,
    check_views_hold_no_result,
    check_writable,
    writable,
    write,
    write_scores,
)
from omicsprior._store.stored import Stored, read, read_fit
from omicsprior._summaries.labels import factor_names

__all__ = [
    "DEFAULT_KEY",
    "FORMAT_VERSION",
    "REFERENCE",
    "Stored",
    "amend",
    "check_views_hold_no_result",
    "check_writable",
    "factor_names",
    "pack",
    "read",
    "read_fit",
    "stack",
    "writable",
    "write",
    "write_scores",
]
