"""Hand a study to a peer in the peers' environment, and read its result."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from watching import watch

from omicsprior._inputs import read_study

PEERS = ("mofapy2", "muvi", "mofaflex")


@dataclass
class PeerRun:
    seconds: float
    peak_gib: float
    stopped: str
    """Why it was stopped, if it was. Then `seconds` is a lower bound, and there is no result."""
    result: dict[str, np.ndarray]


def peer_study(views, rank, *, likelihoods=None, mask=None):
    """The arrays that peers.py reads."""
    n_features = sum(values.shape[1] for values in views)
    return {f"view{m}": values for m, values in enumerate(views)} | {
        "likelihoods": likelihoods or ["gaussian"] * len(views),
        "mask": np.zeros((0, n_features), bool) if mask is None else mask,
        "rank": rank,
    }


def as_we_read_it(data, options):
    """The samples, features, likelihoods and matched pathways that `op.tl.fit` would use."""
    problem = read_study(data, **options).problem
    views = []
    for view in problem.views:
        values = np.full((problem.n_samples, len(view.features)), np.nan, np.float32)
        values[view.rows] = view.values.toarray() if sparse.issparse(view.values) else view.values
        views.append(values)
    mask = np.zeros((problem.n_pathways, problem.n_features), bool)
    mask[problem.annotation.pathway, problem.annotation.feature] = True
    likelihoods = [view.likelihood for view in problem.views]
    return peer_study(views, problem.n_factors, likelihoods=likelihoods, mask=mask)


def run_peer(python, tool, study, *, cap=float("inf"), threads=None, seed=0, quick=False):
    with tempfile.TemporaryDirectory() as folder:
        source, target, started = (Path(folder, name) for name in ("in.npz", "out.npz", "started"))
        np.savez(source, **study)
        del study
        command = [python, Path(__file__).with_name("peers.py"), tool, source, target]
        command += ["--seed", seed, "--started", started, *(["--iterations", 20] if quick else [])]
        watched = watch(command, threads=threads, started=started, cap=cap)
        if watched.stopped:
            return PeerRun(watched.seconds, watched.peak_gib(), watched.stopped, {})
        with np.load(target) as saved:
            return PeerRun(float(saved["seconds"]), watched.peak_gib(), "", dict(saved))
