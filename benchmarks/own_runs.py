"""One whole public call of omicsprior, timed in a fresh process. This file is also that process."""

import pickle
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import mudata
import pandas as pd
import psutil
from watching import watch

import omicsprior as op
from omicsprior._engine import cmdstan, kept
from omicsprior._engine.start import Search


@dataclass
class OwnRun:
    seconds: float
    python_cpu: float
    """CPU seconds of the calling process, the next three included."""
    input_cpu: float
    """Until the first search: checking the input, matching the pathways and encoding the data."""
    search_cpu: float
    scores_cpu: float
    """Drawing the scores of compressed samples, which Stan draws in any other study."""
    stan_cpu: float
    start_gib: float
    """Memory before the call: the libraries and the data."""
    diagnostics: pd.DataFrame
    median_ess: float
    """Over the reference's loadings."""
    chains: int
    peak_gib: float = float("nan")

    @property
    def sweeps(self):
        """Of each chain, summed over the settings."""
        return int(self.diagnostics.drop_duplicates("setting")["sweeps"].sum())

    @property
    def convergence(self):
        table = self.diagnostics
        unconverged = ", ".join(table.loc[~table["converged"], "setting"].unique())
        return (
            f"{table['converged'].sum()}/{len(table)} factors converged, R-hat <= "
            f"{table['rhat'].max():.3f}, ESS >= {table['ess'].min():.0f}, {self.sweeps:,} sweeps"
            + (f"; not under: {unconverged}" if unconverged else "")
        )

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.peak_gib:.2f} GiB, {self.convergence}"


def run_own(call, data, options):
    """`op.tl.<call>(data, **options)`, after compiling."""
    cmdstan.executable(options.get("method", "gibbs"))
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "in.pickle"), Path(folder, "out.pickle")
        saved = Path(folder, "data.h5mu" if isinstance(data, mudata.MuData) else "data.h5ad")
        data.write(saved)
        source.write_bytes(pickle.dumps((call, saved, options)))
        watched = watch([sys.executable, __file__, source, target])
        if watched.stopped:
            raise MemoryError(f"op.tl.{call}: {watched.stopped}")
        return OwnRun(**pickle.loads(target.read_bytes()), peak_gib=watched.peak_gib())


def clocked(owner, name, clock):
    """A list that gets the start and end of each call of the owner's function."""
    spent, function = [], getattr(owner, name)

    def timed(*arguments):
        start = clock()
        result = function(*arguments)
        spent.append((start, clock()))
        return result

    setattr(owner, name, timed)
    return spent


def measure(call, saved, options):
    data = mudata.read(saved)
    function, process = getattr(op.tl, call), psutil.Process()
    # A search has threads of its own, so its time is exact only for one fit alone.
    searches = clocked(Search, "run", time.process_time)
    score_draws = clocked(kept, "draw_scores", time.thread_time)
    start_gib = process.memory_info().rss / 2**30
    before, start, cpu_start = process.cpu_times(), time.perf_counter(), time.process_time()
    function(data, progress=False, **options)
    seconds, after = time.perf_counter() - start, process.cpu_times()
    user, system, children_user, children_system = (after[i] - before[i] for i in range(4))
    return {
        "seconds": seconds,
        "python_cpu": user + system,
        "input_cpu": searches[0][0] - cpu_start,
        "search_cpu": sum(end - begin for begin, end in searches),
        "scores_cpu": sum(end - begin for begin, end in score_draws),
        "stan_cpu": children_user + children_system,
        "start_gib": start_gib,
        "diagnostics": op.get.table(data, "diagnostics"),
        "median_ess": op.get.loadings(data, setting="reference")["ess"].median(),
        "chains": op.get.run(data)["chains"],
    }


if __name__ == "__main__":
    job = pickle.loads(Path(sys.argv[1]).read_bytes())
    Path(sys.argv[2]).write_bytes(pickle.dumps(measure(*job)))
