"""Wording shared by the messages about input."""

from collections.abc import Iterable

from omicsprior.pathways._values import examples


def a_few(names: Iterable[object], limit: int = 4) -> str:
    """The first names, quoted, or "none"."""
    return examples(names, limit) or "none"
