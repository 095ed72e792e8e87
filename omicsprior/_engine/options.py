"""How to sample. Of these, only `seed`, `method`, `chains` and `max_sweeps` affect the answer."""

from dataclasses import dataclass
from numbers import Real
from os import PathLike
from typing import Any, Literal

MAX_CHAINS = 64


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

    def __post_init__(self) -> None:
        if self.method not in ("gibbs", "nuts"):
            raise ValueError(f"`method` must be 'gibbs' or 'nuts', not {self.method!r}.")
        least = {"seed": 0, "chains": 2, "max_sweeps": 20, "n_jobs": 1}
        for name, minimum in least.items():
            value = getattr(self, name)
            if name == "n_jobs" and value in (None, -1):
                object.__setattr__(self, name, None)
                continue
            whole = isinstance(value, Real) and not isinstance(value, bool) and value % 1 == 0
            if not whole or value < minimum:
                raise ValueError(
                    f"`{name}` must be a whole number of at least {minimum}, not {value!r}."
                )
            object.__setattr__(self, name, int(value))
        if self.chains > MAX_CHAINS:
            raise ValueError(f"`chains` can be at most {MAX_CHAINS}, not {self.chains}.")
        if self.executor is not None and not hasattr(self.executor, "submit"):
            raise TypeError("`executor` must be a concurrent.futures.Executor or a Dask client.")
