"""One block of one chain: a task that needs nothing but its arguments, and so can run anywhere."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from omicsprior._engine import cmdstan
from omicsprior._engine.output import Arrays, Sizes, read_block
from omicsprior._engine.stan_json import document
from omicsprior._files import whole_file

CODE_DIGEST = cmdstan.source_digest() + cmdstan.source_digest(Path(__file__).parents[1], "*.py")
"""Of all that a task can run. A version number would miss the changes between releases. It is taken
on import, so that an upgrade under a running notebook does not lend its name to the old code."""


class Task(Protocol):
    def run(self) -> Arrays: ...

    def identity(self) -> tuple[bytes, ...]:
        """Everything that decides the result."""


@dataclass(frozen=True)
class Block:
    parts: tuple[bytes, ...]
    """Stan's data: the study, the prior, and this block's start and length."""
    sizes: Sizes
    n_draws: int
    seed: int
    tag: str

    def run(self) -> Arrays:
        program = cmdstan.executable("gibbs")
        with cmdstan.printed(program, document(*self.parts), self.seed, self.tag) as lines:
            return read_block(lines, self.sizes, self.n_draws)

    def identity(self) -> tuple[bytes, ...]:
        return (f"block {self.seed}".encode(), *self.parts)


def run_elsewhere(task: Task, callers_code: str) -> Arrays:
    if callers_code != CODE_DIGEST:
        raise cmdstan.SamplingError(
            "A worker has other omicsprior code than the caller, so its draws cannot be used. "
            "Install the same omicsprior on both, and restart them."
        )
    return task.run()


def file_name(task: Task) -> str:
    """Named by its content, so that work on other data or settings is never taken for it."""
    digest = hashlib.sha256(CODE_DIGEST.encode())
    for part in task.identity():
        digest.update(part)
    return f"{digest.hexdigest()}.npz"


def load_result(path: Path) -> Arrays:
    with path.open("rb") as file, np.load(file) as saved:
        return dict(saved)


def save_result(path: Path, result: Arrays) -> None:
    """The file is whole or absent, whenever the run is killed."""
    arrays: dict[str, Any] = result
    with whole_file(path) as partial:
        np.savez(partial, **arrays)


def derived_seed(*identity: object) -> int:
    """Stan's random state cannot be exported, so each block's seed comes from what the block is."""
    return int.from_bytes(hashlib.sha256(repr(identity).encode()).digest()[:4]) >> 1
