"""Array work spread over the cores in pieces that do not depend on how many there are."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar

cores: ContextVar[int] = ContextVar("cores", default=1)
"""How many threads `thread_map` may use."""


def thread_map[T, R](function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    with ThreadPoolExecutor(cores.get()) as pool:
        return list(pool.map(function, items))
