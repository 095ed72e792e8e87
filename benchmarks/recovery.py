"""Recovery of simulated truth beside the peers, on the design of MuVI's paper.

    python benchmarks/recovery.py [--peers PYTHON] [--seeds 0 1 2] [--tools ...] [--threads 1]

200 samples, 4 views of 400 features, and 15 factors, each active in a different subset of views.
There, 5-15% of its loadings are not zero. Each factor's set has half its members swapped, and 20%
of the cells are missing. Every tool is given the true rank.

Errors are root mean squares in the data's unit. The signal is compared without its column means.
Factors are matched by their scores, and loadings are scaled to scores of standard deviation 1.
Intervals are 95%: our quantiles, and the mean +- 1.96 standard deviations of a peer.
"""

import argparse
import itertools
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import joblib
import numpy as np
import pandas as pd
from mudata import MuData
from peer_runs import PEERS, peer_study, run_peer
from scipy.optimize import linear_sum_assignment
from shapes import annotated

import omicsprior as op

TOOLS = ("omicsprior", *PEERS)


@dataclass
class Truth:
    views: list[np.ndarray]
    mask: np.ndarray
    scores: np.ndarray
    loadings: np.ndarray


@dataclass
class Estimate:
    signal: np.ndarray
    scores: np.ndarray
    loadings: np.ndarray
    """(3, features, factors): the lower end, the mean and the upper end, for scores of sd 1."""
    seconds: float
    note: str


def simulate(seed, n_samples=200, n_views=4, n_features=400):
    rng = np.random.default_rng(seed)
    in_view = np.array(list(itertools.product([1, 0], repeat=n_views))[:-1]).T
    density = np.repeat(in_view * rng.uniform(0.05, 0.15, in_view.shape), n_features, axis=0)
    loadings = rng.normal(size=density.shape)
    loadings *= (rng.random(density.shape) < density) & (abs(loadings) > 0.1)
    scores = rng.normal(size=(n_samples, in_view.shape[1]))
    values = rng.normal(scores @ loadings.T, rng.gamma(10, 1, len(loadings)) ** -0.5)
    values[rng.random(values.shape) < 0.2] = np.nan
    mask = np.array([half_swapped(rng, members) for members in loadings.T != 0])
    return Truth(np.split(values, n_views, axis=1), mask, scores, loadings)


def half_swapped(rng, members):
    swapped = members.copy()
    for side in (members, ~members):
        swapped[rng.choice(np.flatnonzero(side), members.sum() // 2, replace=False)] ^= True
    return swapped


def own_estimate(truth, seed, args):
    data = MuData({f"view{m}": annotated(x, f"V{m}F") for m, x in enumerate(truth.views)})
    names = data.var_names
    sets = {f"set{k}": list(names[members]) for k, members in enumerate(truth.mask)}
    options = {"n_jobs": args.threads, "progress": False, "max_draws_mb": 256}
    options |= {"max_sweeps": 60} if args.quick else {}
    start = time.perf_counter()
    op.tl.fit(data, sets, n_factors=len(sets), seed=seed, **options)
    seconds = time.perf_counter() - start
    spread = op.get.features(data).set_index("feature")["spread"].loc[names].to_numpy()
    scores, table = op.get.scores(data).loc[data.obs_names], op.get.loadings(data)
    loadings = [
        table.pivot(index="feature", columns="factor", values=column).loc[names, scores.columns]
        for column in ("lower", "mean", "upper")
    ]
    converged = op.get.diagnostics(data)["converged"]
    note = f"{converged.sum()}/{len(converged)} converged"
    loadings = np.array(loadings) * spread[:, None]
    return Estimate(mean_signal(data) * spread, scores.to_numpy(), loadings, seconds, note)


def mean_signal(data):
    """The posterior mean of the product. For the mean-field peers, it is the product of means."""
    draws = op.get.posterior(data)["posterior"]
    scores = draws["scores"].sel(sample_name=list(data.obs_names)).to_numpy()
    loadings = draws["loadings"].sel(feature=list(data.var_names)).to_numpy()
    return np.einsum("cdnk,cdfk->nf", scores, loadings, optimize=True) / np.prod(scores.shape[:2])


def peer_estimate(tool, truth, seed, args):
    study = peer_study(truth.views, len(truth.mask), mask=truth.mask)
    limits = {"cap": args.cap, "threads": args.threads, "quick": args.quick}
    run = run_peer(args.peers, tool, study, seed=seed, **limits)
    if run.stopped:
        print(f"seed {seed}, {tool}: {run.stopped}, so it has no result", flush=True)
        return None
    scores, mean, sd = (run.result[name] for name in ("scores", "loadings", "loading_sd"))
    loadings = np.array([mean - 1.96 * sd, mean, mean + 1.96 * sd]) * scores.std(axis=0)
    note = f"{run.result['iterations']} iterations"
    return Estimate(scores @ mean.T, scores, loadings, run.seconds, note)


def errors(truth, estimate):
    rank = truth.scores.shape[1]
    with np.errstate(invalid="ignore"):  # a dead factor's scores can be constant
        likeness = np.nan_to_num(np.corrcoef(truth.scores.T, estimate.scores.T)[:rank, rank:])
    rows, match = linear_sum_assignment(abs(likeness), maximize=True)
    matched = estimate.loadings[:, :, match] * np.where(likeness[rows, match] < 0, -1, 1)
    true = truth.loadings * truth.scores.std(axis=0)
    covered = (matched.min(axis=0) <= true) & (true <= matched.max(axis=0))
    residual = estimate.signal - truth.scores @ truth.loadings.T
    return {
        "signal error": np.sqrt(residual.var(axis=0).mean()),
        "loading error": np.sqrt(np.mean((matched[1] - true) ** 2)),
        "coverage": covered.mean(),
        "coverage of nonzero": covered[true != 0].mean(),
        "factors found": (abs(likeness[rows, match]) > 0.9).sum(),
        "seconds": estimate.seconds,
    }


def evaluate(seed, tool, args):
    truth = simulate(seed, 40, 2, 100) if args.quick else simulate(seed)
    if tool == "omicsprior":
        estimate = own_estimate(truth, seed, args)
    elif (estimate := peer_estimate(tool, truth, seed, args)) is None:
        return None
    found = errors(truth, estimate)
    listed = ", ".join(f"{name} {value:.4g}" for name, value in found.items())
    print(f"seed {seed}, {tool}: {listed}, {estimate.note}", flush=True)
    return {"tool": tool} | found


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add, cores = parser.add_argument, joblib.cpu_count()
    add("--peers", metavar="PYTHON", help="the peers' interpreter; without it, only we run")
    add("--seeds", nargs="+", type=int, default=[0, 1, 2])
    add("--tools", nargs="+", choices=TOOLS, default=TOOLS)
    add("--cap", type=float, default=900, metavar="SECONDS", help="when to stop a peer")
    add("--threads", type=int, default=cores, help="of each fit; fits share the cores")
    add("--quick", action="store_true", help="toy sizes and budgets, to try the script")
    args = parser.parse_args()
    logging.getLogger("omicsprior").setLevel(logging.ERROR)
    tools = [tool for tool in args.tools if args.peers or tool not in PEERS]
    with ThreadPoolExecutor(max(1, cores // args.threads)) as pool:
        runs = pool.map(lambda job: evaluate(*job, args), itertools.product(args.seeds, tools))
        finished = [run for run in runs if run]
    if finished:
        by_tool = pd.DataFrame(finished).groupby("tool", sort=False)
        print(by_tool.mean().assign(seeds=by_tool.size()).round(4).to_string())


if __name__ == "__main__":
    main()
