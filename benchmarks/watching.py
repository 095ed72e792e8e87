"""Run a command in a fresh process, and watch the memory of its whole process tree."""

import os
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field

import joblib
import psutil

_INTERVAL = 0.1
_LEAST_FREE_MEMORY = 0.05
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


@dataclass
class Watched:
    memory: list[tuple[float, int]] = field(default_factory=list)
    """The time, and the resident bytes of all the processes."""
    stopped: str = ""
    """Why the command was stopped, if it was."""
    seconds: float = 0.0
    """How long it had run since it created its `started` file."""

    def peak_gib(self, start=0.0, end=float("inf")):
        """The peak between two times, with a sample to spare on each side for short calls."""
        margin = 2 * _INTERVAL
        sizes = [size for at, size in self.memory if start - margin <= at <= end + margin]
        return max(sizes, default=float("nan")) / 2**30


def watch(command, *, threads=None, started=None, cap=float("inf"), environment=None):
    """Stops the command `cap` seconds after it creates `started`, or before memory runs out."""
    # Set for every tool alike, so that a limit in the caller's shell cannot hold one back.
    limits = dict.fromkeys(_THREAD_VARIABLES, str(threads or joblib.cpu_count()))
    watched, start = Watched(), None
    with tempfile.TemporaryFile() as log:
        variables = os.environ | limits | (environment or {})
        process = psutil.Popen(list(map(str, command)), stdout=log, stderr=log, env=variables)
        try:
            while process.poll() is None and not watched.stopped:
                watched.memory.append((time.time(), _resident(process)))
                if start is None and started and started.exists():
                    start = time.perf_counter()
                watched.seconds = time.perf_counter() - start if start else 0.0
                watched.stopped = _reason_to_stop(watched.seconds, cap)
                time.sleep(_INTERVAL)
        finally:
            _end(process)
        if process.returncode and not watched.stopped:
            log.seek(0)
            raise subprocess.SubprocessError(log.read()[-3000:].decode(errors="replace"))
    return watched


def _reason_to_stop(seconds, cap):
    memory = psutil.virtual_memory()
    if memory.available < _LEAST_FREE_MEMORY * memory.total:
        return "out of memory"
    return "stopped at the cap" if seconds >= cap else ""


def _tree(process):
    with suppress(psutil.Error):
        return [process, *process.children(recursive=True)]
    return []


def _resident(process):
    total = 0
    for member in _tree(process):
        with suppress(psutil.Error):
            # Between fork and exec, a child reports its parent's memory as its own.
            if member is process or member.cmdline() != process.cmdline():
                total += member.memory_info().rss
    return total


def _end(process):
    if process.poll() is None:
        for member in _tree(process):
            with suppress(psutil.Error):
                member.kill()
        process.wait()
