"""A call on its own thread, which R follows by asking for one event after another.

R may only be entered from its own thread, and the sampler writes from many. So nothing here calls
R from the work: messages, the progress bar and look-ups queue up until R asks.
"""

import ctypes
import gc
import io
import logging
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np

from omicsprior._from_r.calls import answer
from omicsprior.pathways._bridge import use_host_r

type Event = dict[str, Any]
type Post = Callable[[str, str], None]

_PATIENCE = 0.1
"""Seconds between R's chances to see an interrupt."""


class Job:
    def __init__(self, request: dict[str, Any], look_up: Callable[..., object]) -> None:
        self._events: SimpleQueue[Event] = SimpleQueue()
        self._request = _owned(request)
        self._look_up = look_up
        self._asked: Future[Any] = Future()
        self._done = threading.Event()
        self._succeeded = False
        self._thread = threading.Thread(target=self._work, name="omicsprior", daemon=True)

    def start(self) -> None:
        use_host_r(self._in_r(self._look_up))
        self._thread.start()

    def next_event(self) -> Event | None:
        try:
            event = self._events.get(timeout=_PATIENCE)
        except Empty:
            return None
        if event["kind"] != "call":
            return event
        try:
            self._asked.set_result(_owned(event["function"](*event["arguments"])))
        except Exception as error:
            self._asked.set_exception(error)
        return None

    def close(self) -> None:
        """Stop the work if R left early, and wait until no Stan process is left."""
        if self._thread.is_alive() and not self._done.is_set():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(self._thread.ident or 0), ctypes.py_object(KeyboardInterrupt)
            )
        while self._thread.is_alive():
            # The interrupt is seen only once the thread stops waiting for R.
            self._asked.cancel()
            self._thread.join(_PATIENCE)
        use_host_r(self._look_up)
        if not self._succeeded:
            # A traceback holds the assays, and R's functions, which must be freed on this thread.
            gc.collect()
        # R may keep this object until it next collects garbage.
        self._request, self._events, self._asked = {}, SimpleQueue(), Future()

    def _work(self) -> None:
        try:
            with _captured(self._post):
                event = {"kind": "value", "value": answer(self._with_r_functions())}
            self._succeeded = True
        except BaseException as error:
            event = {"kind": "error", "text": str(error), "class": type(error).__name__}
        finally:
            self._done.set()
        self._events.put(event)

    def _post(self, kind: str, text: str) -> None:
        self._events.put({"kind": kind, "text": text})

    def _in_r(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            self._asked = Future()
            self._events.put({"kind": "call", "function": function, "arguments": arguments})
            return np.asarray(self._asked.result())

        return call

    def _with_r_functions(self) -> dict[str, Any]:
        options = self._request["options"]
        options["values"] = [self._in_r(v) if callable(v) else v for v in options["values"]]
        return self._request


def _owned(value: Any) -> Any:
    """With copies of the arrays that lie in R's memory.

    Python may free garbage on any thread, and reticulate deadlocks if another thread than R's frees
    a few dozen of those at once.
    """
    if isinstance(value, dict):
        return {name: _owned(part) for name, part in value.items()}
    if isinstance(value, list):
        return [_owned(part) for part in value]
    return value.copy("K") if isinstance(value, np.ndarray) else value


class _Console(io.TextIOBase):
    def __init__(self, post: Post) -> None:
        self._post = post

    def write(self, text: str) -> int:
        self._post("console", text)
        return len(text)


class _Messages(logging.Handler):
    def __init__(self, post: Post) -> None:
        super().__init__()
        self._post = post

    def emit(self, record: logging.LogRecord) -> None:
        self._post("message", record.getMessage())


@contextmanager
def _captured(post: Post) -> Iterator[None]:
    logger, messages, console = logging.getLogger("omicsprior"), _Messages(post), _Console(post)
    with ExitStack() as stack:
        stack.enter_context(redirect_stdout(console))  # type: ignore[type-var]
        stack.enter_context(redirect_stderr(console))  # type: ignore[type-var]
        stack.enter_context(warnings.catch_warnings())
        # The same gene in two views is normal, and R has no joined index for it to spoil.
        warnings.filterwarnings("ignore", message=".*var_names are not unique")
        warnings.showwarning = lambda message, *_, **__: post("warning", str(message))
        logger.addHandler(messages)
        stack.callback(logger.removeHandler, messages)
        yield
