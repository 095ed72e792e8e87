"""Where our own time goes, and how it grows."""

import statistics
import subprocess
import sys
import tempfile
import time
import timeit

import numpy as np
import shapes
from threadpoolctl import threadpool_limits
from watching import watch

import omicsprior as op
from omicsprior._inputs import read_study

# Too few for a fit to stop early, so every size makes the same number.
GROWTH_SWEEPS = 300

_IMPORT = """
import time, mudata
start = time.perf_counter()
import omicsprior
bare = time.perf_counter()
omicsprior.tl.fit
print(bare - start, time.perf_counter() - start)
"""
_COMPILE = "from omicsprior._engine.cmdstan import executable; executable('gibbs')"


def python_share(bench):
    """Shares of a fit's CPU time. Needed: under 20% for Python's work on the draws."""
    for name in bench.args.studies:
        run = bench.own("fit", name)
        parts = {
            "Stan": run.stan_cpu,
            "preparing the input": run.input_cpu,
            "the search for modes": run.search_cpu,
            "drawing compressed samples' scores": run.scores_cpu,
        }
        parts["reading, aligning and summarising"] = (
            run.stan_cpu + run.python_cpu - sum(parts.values())
        )
        total = sum(parts.values())
        shares = ", ".join(f"{part} {seconds / total:.0%}" for part, seconds in parts.items())
        print(f"  => of {total:.1f} CPU s: {shares}")


def floor(bench):
    """Stan's CPU time a sweep, against two products of the data with K columns on one core."""
    rate = matmul_rate(200 if bench.quick else 1_500)
    print(f"float64 matrix products: {rate / 1e9:.1f} GFLOP/s on one core")
    for name in bench.args.studies:
        data, options = bench.study(name)
        problem, run = read_study(data, **options).problem, bench.own("fit", name)
        n_cells = sum(len(view.rows) * len(view.features) for view in problem.views)
        least = 2 * (2 * n_cells * problem.n_factors) / rate
        sweep = run.stan_cpu / (run.chains * run.sweeps)
        print(f"  => {1e3 * sweep:.2f} ms, {sweep / least:.1f}x the floor of {1e3 * least:.3f} ms")


def matmul_rate(size):
    matrix = np.random.default_rng(0).normal(size=(size, size))
    other = matrix.copy()
    with threadpool_limits(1):
        return 2 * size**3 / min(timeit.repeat(lambda: matrix @ other, number=1, repeat=5))


def importing(bench):
    """`import omicsprior` after mudata, as the median of fresh processes. Needed: 0.3 s."""
    command = [sys.executable, "-c", _IMPORT]
    runs = [subprocess.check_output(command).split() for _ in range(1 if bench.quick else 5)]
    bare, ready = (statistics.median(map(float, times)) for times in zip(*runs, strict=True))
    print(f"  => {bare:.3f} s; {ready:.3f} s with the first look-up of op.tl.fit")


def compiling(bench):
    """The first compile, into an empty cache. Needed: 90 s."""
    with tempfile.TemporaryDirectory() as empty:
        cache = {} if bench.quick else {"OMICSPRIOR_CACHE": empty}
        start = time.perf_counter()
        watched = watch([sys.executable, "-c", _COMPILE], environment=cache)
        print(f"  => {time.perf_counter() - start:.0f} s, {watched.peak_gib():.2f} GiB")


def growth(bench):
    """Time and memory at ten times the size, at a fixed number of sweeps. Needed: at most 10x."""
    n_samples, n_features, n_factors, n_sets = (
        (20, 60, 2, 5) if bench.quick else (200, 2000, 8, 200)
    )
    n_settings = 2 if bench.quick else 4

    def run(label, *, samples=1, features=1, memberships=1, settings=0):
        data, options = shapes.gaussian(
            n_samples * samples, n_features * features, n_factors, n_sets * memberships
        )
        options["max_sweeps"] = GROWTH_SWEEPS
        if settings:
            levels = np.geomspace(2.1, 20, n_settings * settings - 1)
            options["priors"] = {f"{x:.3f}": op.Prior(enrichment=x) for x in levels.tolist()}
        return bench.own("sensitivity" if settings else "fit", label, (data, options))

    usual = run(f"{n_samples} x {n_features:,}, {n_sets} pathways")
    for dimension in ("samples", "features", "memberships"):
        print_growth(usual, run(f"10x {dimension}", **{dimension: 10}))
    print_growth(run(f"{n_settings} settings", settings=1), run("10x settings", settings=10))


def print_growth(usual, large):
    added = [run.peak_gib - run.start_gib for run in (usual, large)]
    print(
        f"  => {large.seconds / usual.seconds:.1f}x the time, "
        f"{large.peak_gib / usual.peak_gib:.1f}x the peak memory, "
        f"{added[1] / added[0]:.1f}x the memory that the call adds"
    )
