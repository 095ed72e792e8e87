"""How to sample. Of these, only `seed`, `method`, `chains` and `max_sweeps` affect the answer."""

from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal


@dataclass(frozen=True, kw_only=True)
class Sampling:
    seed: int = 0
    method: Literal["gibbs", "nuts"] = "gibbs"
    chains: int = 4
    max_sweeps: int = 12_000
    """The budget of each chain, warm-up included. Sampling stops sooner once it has converged."""
    n_jobs: int | None = None
    """Chains that run at once; by default, the cores that this process may use."""
    executor: Any = None
    """A `concurrent.futures.Executor` or a Dask client to run the chains on."""
    checkpoint: str | PathLike[str] | None = None
    """A folder that keeps finished blocks, so that a killed run can resume."""
    progress: bool = True
