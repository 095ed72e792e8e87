"""Wording shared by the messages about input."""

from collections.abc import Iterable
from itertools import islice


def a_few(names: Iterable[object], limit: int = 4) -> str:
    """The first names, quoted, with an ellipsis if there are more."""
    shown = [repr(str(name)) for name in islice(names, limit + 1)]
    return ", ".join([*shown[:limit], "..."] if len(shown) > limit else shown) or "none"
