"""Fit one problem under each of several priors."""

from collections import Counter, deque
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace

import joblib
import psutil
from threadpoolctl import threadpool_limits

from omicsprior._engine import cmdstan
from omicsprior._engine.gibbs import fit_by_gibbs
from omicsprior._engine.layout import lay_out
from omicsprior._engine.nuts import fit_by_nuts, refuse_unsuitable
from omicsprior._engine.options import Sampling
from omicsprior._engine.search.lanes import Lane
from omicsprior._engine.search.pathways import without_pathways
from omicsprior._engine.target import encode_layout, make_target
from omicsprior._engine.workers import Workers
from omicsprior._model.footprint import chain_bytes, draw_bytes
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Problem
from omicsprior._posterior.fit import Fit
from omicsprior._threads import cores


def sample(
    problem: Problem, settings: Mapping[str, PriorArrays], sampling: Sampling
) -> Generator[tuple[str, Fit]]:
    """Each setting's fit, in order. It depends on the seed and the name, not on the others."""
    if sampling.method == "nuts":
        for name, prior in settings.items():
            refuse_unsuitable(problem, name, prior)
    n_cores = sampling.n_jobs or joblib.cpu_count()
    memory = psutil.virtual_memory().available // 2
    n_jobs = max(1, min(n_cores, memory // chain_bytes(problem)))
    # One fit more than fills the workers, so that they are busy while another is being judged.
    wanted = len(settings) if sampling.executor else -(-n_jobs // sampling.chains) + (n_jobs > 1)
    fits_at_once = max(1, min(wanted, memory // draw_bytes(problem, sampling.chains)))
    if sampling.executor is None:
        cmdstan.executable(sampling.method)

    # BLAS threads would compete with the chains, and make sums depend on the number of cores.
    with (
        threadpool_limits(1),
        ThreadPoolExecutor(fits_at_once, initializer=cores.set, initargs=(n_cores,)) as fits,
        Workers(sampling, n_jobs) as workers,
    ):
        fit_one = fits.submit(_fitter, problem, settings, sampling, workers).result()
        running: deque[tuple[str, Future[Fit]]] = deque()
        waiting = deque(settings)
        while waiting or running:
            while waiting and len(running) < fits_at_once:
                name = waiting.popleft()
                running.append((name, fits.submit(fit_one, name)))
            name, future = running.popleft()
            # An untimed wait cannot be interrupted on Windows, or from R.
            while not wait([future], timeout=0.2).done:
                pass
            yield name, future.result()


def _fitter(
    problem: Problem, settings: Mapping[str, PriorArrays], sampling: Sampling, workers: Workers
) -> Callable[[str], Fit]:
    layout = lay_out(problem, compress=sampling.method == "gibbs")
    encoded = encode_layout(layout)
    fit = fit_by_gibbs if sampling.method == "gibbs" else fit_by_nuts
    kinds = {name: joblib.hash(without_pathways(prior)) for name, prior in settings.items()}
    counts = Counter(kinds.values())
    explored: dict[str, list[Lane]] = {kind: [] for kind in counts if counts[kind] > 1}

    def fit_one(name: str) -> Fit:
        target = make_target(problem, layout, encoded, settings[name])
        return fit(replace(target, explored=explored.get(kinds[name])), name, sampling, workers)

    return fit_one
