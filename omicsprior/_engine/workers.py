"""Where blocks run: on local threads, or on the user's executor. With resuming and progress."""

import threading
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

from tqdm.auto import tqdm
from tqdm.std import TqdmDefaultWriteLock

from omicsprior._engine import cmdstan
from omicsprior._engine.blocks import (
    CODE_DIGEST,
    Task,
    file_name,
    load_result,
    run_elsewhere,
    save_result,
)
from omicsprior._engine.options import Sampling
from omicsprior._engine.output import Arrays

abandoned: set[str] = set()
"""Tags of runs that are being wound up, so that a task in Python can stop early."""


class _Bar(tqdm):
    """tqdm's usual lock spans processes. That starts a helper process, which R never winds up."""

    _lock = TqdmDefaultWriteLock.th_lock


class Workers:
    """Leaving the context cancels what has not started and ends every local Stan process."""

    def __init__(self, sampling: Sampling, n_jobs: int) -> None:
        self.tag = f"omicsprior-{uuid.uuid4().hex[:12]}"
        self._local = sampling.executor is None
        self._executor: Executor = sampling.executor or ThreadPoolExecutor(n_jobs)
        if hasattr(self._executor, "get_executor"):
            # A batch system that ends a worker may kill its Stan process first.
            self._executor = self._executor.get_executor(pure=False, retries=2)
        self._checkpoint = (
            None if sampling.checkpoint is None else Path(sampling.checkpoint).expanduser()
        )
        if self._checkpoint:
            self._checkpoint.mkdir(parents=True, exist_ok=True)
        self._pending: set[Future[Arrays]] = set()
        self._lock = threading.Lock()
        self._closed = False
        self._bar = _Bar(total=0, unit=" sweeps", desc="Sampling", disable=not sampling.progress)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed = True
            running = [future for future in list(self._pending) if not future.cancel()]
        abandoned.add(self.tag)
        # A block may be between starting and launching Stan, so one kill is not enough.
        while self._local and not all(future.done() for future in running):
            cmdstan.kill_runs(self.tag)
            wait(running, timeout=0.1)
        if self._local:
            self._executor.shutdown()
        abandoned.discard(self.tag)
        self._bar.close()

    def _call(self, task: Task) -> Arrays:
        work = task.run if self._local else partial(run_elsewhere, task, CODE_DIGEST)
        with self._lock:
            if self._closed:
                raise CancelledError
            future = self._executor.submit(work)
            self._pending.add(future)
        try:
            while not wait([future], timeout=0.2).done and not self._closed:
                pass
            # A task that was told to stop may have cut its work short.
            if self._closed:
                raise CancelledError
            return future.result()
        finally:
            self._pending.discard(future)

    def run(self, task: Task) -> Arrays:
        """The result: from the checkpoint folder if it is there, else computed and kept."""
        if self._checkpoint is None:
            return self._call(task)
        path = self._checkpoint / file_name(task)
        # A crash of the machine, or an interrupted copy, can leave a file cut short.
        with suppress(FileNotFoundError, EOFError, ValueError, BadZipFile):
            return load_result(path)
        result = self._call(task)
        save_result(path, result)
        return result

    @staticmethod
    def side_by_side[T, R](action: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """For actions that call `run`. These threads only wait; the executor limits the work."""
        with ThreadPoolExecutor(len(items)) as pool:
            return list(pool.map(action, items))

    def expect(self, sweeps: int) -> None:
        with self._lock:
            self._bar.total += sweeps
            self._bar.refresh()

    def advance(self, sweeps: int) -> None:
        with self._lock:
            self._bar.update(sweeps)
