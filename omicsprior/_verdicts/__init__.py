"""From the summaries of several fits to verdicts on claims, as functions of arrays."""

from omicsprior._verdicts.thresholds import Thresholds

__all__ = ["Thresholds"]
