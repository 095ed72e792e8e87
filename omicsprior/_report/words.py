"""Small pieces of English."""

from collections.abc import Iterable


def listed(names: Iterable[str], limit: int | None = None) -> str:
    """As in "a, b and c", or "a, b and 3 more"."""
    items = list(names)
    if limit is not None and len(items) > limit + 1:
        items = [*items[:limit], f"{len(items) - limit} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.095 else f"{max(share, 0):.1%}"


def probability(value: float) -> str:
    """An estimate from draws is never certainty."""
    return "P > 0.99" if value > 0.99 else f"P = {value:.2f}"
