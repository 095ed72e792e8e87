"""Clusters and resuming."""

import math
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster

import omicsprior
from omicsprior._engine import blocks, cmdstan, workers
from omicsprior._engine.nuts import NutsChain
from tests.engine.test_sampling import clear_study, same, stan_processes
from tests.exactness.calibration import fit, fit_all


def busy_workers():
    parents = (chain.parent() for chain in stan_processes())
    try:
        return [parent for parent in parents if parent]
    except psutil.NoSuchProcess:
        return []


def wait_for(condition):
    for _ in range(6000):
        if found := condition():
            return found
        time.sleep(0.005)
    raise TimeoutError


def two_settings():
    """They share a search where they run in one process."""
    problem, prior, _ = clear_study(width=600)
    return problem, {"reference": prior, "weaker": replace(prior, gain=prior.gain / 2)}


def all_same(first, second):
    return list(first) == list(second) and all(same(first[name], second[name]) for name in first)


@pytest.fixture
def computed(monkeypatch):
    """The file names of the tasks that were not read from a checkpoint."""
    names, call = [], workers.Workers._call

    def noted(self, task):
        names.append(blocks.file_name(task))
        return call(self, task)

    monkeypatch.setattr(workers.Workers, "_call", noted)
    return names


def kill_a_chain():
    for chain in stan_processes():
        with suppress(psutil.NoSuchProcess):
            chain.suspend()
            if chain.status() != psutil.STATUS_ZOMBIE:
                chain.kill()
                return True
    return False


def test_dask_gives_the_same_answer_when_a_chain_and_a_worker_are_killed():
    problem, settings = two_settings()
    expected = fit_all(problem, settings, max_sweeps=600)
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with (
        LocalCluster(**options) as cluster,
        Client(cluster) as client,
        ThreadPoolExecutor(1) as caller,
    ):
        result = caller.submit(fit_all, problem, settings, max_sweeps=600, executor=client)
        wait_for(kill_a_chain)
        worker = wait_for(busy_workers)[0]
        assert worker.pid != psutil.Process().pid
        worker.kill()
        assert all_same(expected, result.result())


def test_a_worker_with_other_code_is_refused(monkeypatch):
    problem, prior, _ = clear_study()
    monkeypatch.setattr(workers, "CODE_DIGEST", "newer")
    with (
        ProcessPoolExecutor(1, get_context("spawn")) as pool,
        pytest.raises(cmdstan.SamplingError, match="other omicsprior code"),
    ):
        fit(problem, prior, executor=pool)


def test_a_killed_chain_is_a_clear_error_and_the_run_resumes(tmp_path, monkeypatch):
    problem, prior, _ = clear_study(width=600)
    options = {"max_sweeps": 500, "checkpoint": tmp_path}
    runs, printed = [], cmdstan.printed
    monkeypatch.setattr(cmdstan, "printed", lambda *given: runs.append(1) or printed(*given))
    expected = fit(problem, prior, max_sweeps=500)
    n_blocks = len(runs)

    def kill_the_sixth_block(program, data, *rest):
        runs.append(1)
        if len(runs) == n_blocks + 6:
            # Made endless, so that it cannot finish before the signal arrives.
            data = [part.replace(b'"n_warmup":0', b'"n_warmup":1000000000') for part in data]
            threading.Thread(target=lambda: wait_for(stan_processes)[0].kill()).start()
        return printed(program, data, *rest)

    with monkeypatch.context() as killing:
        killing.setattr(cmdstan, "printed", kill_the_sixth_block)
        with pytest.raises(cmdstan.SamplingError, match="stopped before it finished"):
            fit(problem, prior, **options)
    assert stan_processes() == []

    finished_blocks = len(list(tmp_path.glob("*.npz"))) - 1  # one file is the search's
    runs.clear()
    assert same(expected, fit(problem, prior, **options))
    assert len(runs) == n_blocks - finished_blocks <= 3

    for other in (
        (clear_study(width=600, seed=1)[0], prior),
        (problem, replace(prior, df=math.inf, least_df=prior.least_df * math.inf)),
    ):
        runs.clear()
        fit(*other, **options)
        assert len(runs) == n_blocks


def test_a_killed_caller_resumes_with_only_the_unfinished_work(tmp_path, monkeypatch, computed):
    problem, settings = two_settings()
    expected = fit_all(problem, settings, max_sweeps=500)
    every_task = set(computed)
    computed.clear()

    monkeypatch.setenv("TMPDIR", str(tmp_path))
    options = {"max_sweeps": 500, "checkpoint": tmp_path}
    caller = get_context("spawn").Process(target=fit_all, args=(problem, settings), kwargs=options)
    caller.start()
    wait_for(lambda: len(list(tmp_path.glob("*.npz"))) >= 3)
    caller.kill()
    caller.join()

    finished = {path.name for path in tmp_path.glob("*.npz")}
    assert finished < every_task
    assert all_same(expected, fit_all(problem, settings, **options))
    assert sorted(computed) == sorted(every_task - finished)


def test_files_that_were_cut_short_are_made_again(tmp_path, computed):
    problem, prior, _ = clear_study()
    options = {"max_sweeps": 60, "checkpoint": tmp_path}
    expected, damaged = fit(problem, prior, **options), computed[:3]
    for name, length in zip(damaged, (0, 2, 500), strict=True):
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:length])
    computed.clear()
    assert same(expected, fit(problem, prior, **options))
    assert sorted(computed) == sorted(damaged)


def test_work_of_another_seed_or_other_code_is_not_reused(tmp_path, monkeypatch, computed):
    problem, prior, _ = clear_study()
    options = {"max_sweeps": 60, "checkpoint": tmp_path}
    fit(problem, prior, **options)
    n_tasks = len(computed)
    fit(problem, prior, seed=1, **options)
    assert len(computed) == 2 * n_tasks

    python = cmdstan.source_digest(Path(omicsprior.__file__).parent, "*.py")
    monkeypatch.setattr(blocks, "CODE_DIGEST", blocks.CODE_DIGEST.replace(python, "new"))
    fit(problem, prior, **options)
    assert len(computed) == 3 * n_tasks


def test_nuts_chains_with_other_starts_have_other_files():
    chains = [NutsChain((), {"scores": start}, 100, 0, "") for start in (0.0, 1.0)]
    assert len(set(map(blocks.file_name, chains))) == 2
