"""Check the values that users give a `Prior`, and freeze them."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd


class FrozenMap[T](Mapping[str, T]):
    """A mapping that can be hashed and pickled, but not changed."""

    def __init__(self, items: Mapping[str, T]) -> None:
        self._items = dict(items)

    def __getitem__(self, key: str) -> T:
        return self._items[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __repr__(self) -> str:
        return repr(self._items)


@dataclass(frozen=True)
class Range:
    """The numbers that a field accepts, and the words for them."""

    words: str
    accepts: Callable[[float], bool]

    def number(self, name: str, value: Any) -> float:
        if isinstance(value, bool) or not isinstance(value, Real):
            raise TypeError(f"`{name}` must be {self.words}, not {value!r}.")
        if not self.accepts(float(value)):
            raise ValueError(f"`{name}` must be {self.words}, not {value!r}.")
        return float(value)

    def by_name(self, name: str, value: Any) -> float | FrozenMap[float]:
        """One number, or one for each name."""
        return _by_name(name, value, self.number)

    def by_name_and_factor(self, name: str, value: Any) -> Any:
        """As `by_name`, where a sequence with one number for each factor may replace a number."""
        if isinstance(value, pd.DataFrame):
            value = pd.Series(value.to_numpy().tolist(), value.index)
        return _by_name(name, value, self._by_factor)

    def _by_factor(self, name: str, value: Any) -> float | tuple[float, ...]:
        if isinstance(value, list | tuple | np.ndarray):
            return tuple(self.number(name, item) for item in value)
        return self.number(name, value)


POSITIVE = Range("a finite number above 0", lambda x: 0 < x < math.inf)
NOT_NEGATIVE = Range("a finite number, 0 or more", lambda x: 0 <= x < math.inf)
AT_LEAST_ONE = Range("a finite number, 1 or more", lambda x: 1 <= x < math.inf)
PROBABILITY = Range("a number from 0 to 1", lambda x: 0 <= x <= 1)
DEGREES = Range("a number above 0, or math.inf for normal tails", lambda x: x > 0)
WHOLE = Range("a whole number, 0 or more", lambda x: x >= 0 and x.is_integer())


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"`{name}` must be True or False, not {value!r}.")
    return bool(value)


def names(name: str, value: Any) -> tuple[str, ...]:
    """One name or several, as a sorted tuple."""
    items = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not all(isinstance(item, str) for item in items):
        raise TypeError(f"`{name}` must be a name or a list of names, not {value!r}.")
    return tuple(sorted(set(map(str, items))))


def _by_name(name: str, value: Any, check: Callable[[str, Any], Any]) -> Any:
    if not isinstance(value, Mapping | pd.Series):
        return check(name, value)
    if len(value) == 0 or len(names(f"The keys of {name}", list(value.keys()))) < len(value):
        raise ValueError(f"`{name}` must have at least one name, and each name once.")
    return FrozenMap({str(key): check(f"{name}[{key!r}]", item) for key, item in value.items()})
