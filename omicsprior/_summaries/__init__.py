"""From the draws of one fit to its summaries and diagnostics, as functions of arrays."""

from omicsprior._summaries.summarise import summarise
from omicsprior._summaries.summary import DELTAS, DIRECTIONS, PathwayGroup, Summary

__all__ = ["DELTAS", "DIRECTIONS", "PathwayGroup", "Summary", "summarise"]
