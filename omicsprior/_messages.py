"""Wording that messages share."""

from collections.abc import Iterable
from itertools import islice


def a_few(names: Iterable[object], limit: int = 4) -> str:
    """The first names, quoted, or "none"."""
    shown = [repr(str(name)) for name in islice(names, limit + 1)]
    return ", ".join(shown[:limit] + ["..."] * (len(shown) > limit)) or "none"
