"""Checks of the sensitivity analysis.

    python benchmarks/verdicts.py DATA_FOLDER [CHECK ...]

The folder holds cll.h5mu, kang_ifnb.h5ad and hallmark.gmt. The simulated checks (short, tipping,
usefulness, usefulness_normal) do not read it.
"""

import argparse
import logging
import time
from pathlib import Path

import numpy as np
import pandas as pd
from real_studies import cll3000, kang
from wrong_annotations import N_FACTORS, simulate

import omicsprior as op

HEADLINES = ["factor", "pathway", "pathway_group"]


def analysed(load, args, **options):
    data, own = load(args.folder)
    op.tl.sensitivity(data, **own, **args.options, **options)
    return data


def grid_cll(args):
    """What the default grid finds on the 3,000 most variable genes of CLL."""
    describe_grid(analysed(cll3000, args))


def grid_kang(args):
    """No setting should make the interferon pathway of the stimulation factor sensitive."""
    data = analysed(kang, args)
    describe_grid(data)
    stimulated = pd.Series(pd.factorize(data.obs["group_id"])[0], data.obs_names)
    print("follows stimulation:", op.get.scores(data).corrwith(stimulated).abs().idxmax())


def describe_grid(data):
    claims, evidence = op.get.claims(data), op.get.claim_evidence(data)
    pathways = evidence[evidence["kind"] == "pathway"]
    print(pd.crosstab(claims["kind"], claims["verdict"]))
    print(op.get.factor_sensitivity(data).pivot(index="setting", columns="factor", values="fate"))
    print(op.get.diagnostics(data).pivot(index="setting", columns="factor", values="converged"))
    print(pd.crosstab(pathways["setting"], pathways["outcome"]))
    print(claims.loc[claims["kind"].isin(HEADLINES), ["factor", "subject", "verdict", "reason"]])


def replicates_cll(args):
    """The reference under five other names: nothing sensitive, 80% of the headlines robust."""
    describe_replicates(analysed(cll3000, args, priors=replicates()))


def replicates_kang(args):
    """The same on Kang."""
    describe_replicates(analysed(kang, args, priors=replicates()))


def replicates():
    return {f"replicate {number}": op.Prior() for number in range(1, 6)}


def describe_replicates(data):
    claims = op.get.claims(data)
    headlines = claims[claims["kind"].isin(["factor", "pathway"])]
    robust = headlines["verdict"] == "robust"
    print(f"sensitive: {(claims['verdict'] == 'sensitive').sum()} of {len(claims)} claims")
    print(f"robust: {robust.mean():.0%} of {len(headlines)} factor and pathway claims")
    print(headlines.loc[~robust, ["factor", "subject", "verdict", "reason"]])


def simulated(seed, args, **options):
    data, pathways, scores, drivers = simulate(seed)
    op.tl.sensitivity(data, pathways, n_factors=N_FACTORS, seed=seed, **args.options, **options)
    return data, scores, drivers


def short(args):
    """With 40 sweeps, every claim should be unresolved."""
    runs = [op.get.claims(simulated(seed, args, max_sweeps=40)[0]) for seed in range(args.runs)]
    print(pd.concat(runs)["verdict"].value_counts().to_string())


def tipping(args):
    """Reweighted points of the tipping curves against real refits: within 0.1."""
    runs = []
    for seed in range(args.runs):
        data = simulated(seed, args, priors={"replicate": op.Prior()})[0]
        quick, refitted = (
            op.get.tipping(op.tl.tipping(data, reweight=reweight, copy=True, **args.options))
            for reweight in (True, False)
        )
        runs.append(quick.assign(refit=refitted["probability"], usable=refitted["converged"]))
    curves = pd.concat(runs)
    points = curves[(curves["method"] == "reweighted") & curves["usable"]]
    error = (points["probability"] - points["refit"]).abs()
    print(pd.crosstab([curves["parameter"], curves["value"]], curves["method"]))
    print(f"{len(points)} reweighted points, {(points['refit'] < 0.9).sum()} of them below 0.9")
    print(f"error: mean {error.mean():.3f}, largest {error.max():.3f}")


def usefulness(args, prior=None):
    """How often pathway claims of each verdict are true, under wrong annotations."""
    runs = []
    for seed in range(args.runs):
        data, scores, drivers = simulated(seed, args, prior=prior)
        fitted = op.get.scores(data).loc[data.obs_names]
        likeness = abs(np.corrcoef(fitted.T, scores.T)[:N_FACTORS, N_FACTORS:])
        truth = {name: drivers[k] for name, k in zip(fitted, likeness.argmax(1), strict=True)}
        claims = op.get.claims(data).query("kind == 'pathway'")
        true = [row.subject in truth[row.factor] for row in claims.itertuples()]
        runs.append(claims.assign(true=np.array(true, bool)))
    claims = pd.concat(runs).astype({"verdict": str})
    print(claims.groupby("verdict")["true"].agg(claims="size", true="sum", share="mean").round(2))
    print(
        claims[claims["verdict"] != "robust"]
        .groupby(["verdict", "setting"])["true"]
        .agg(["size", "sum"])
    )


def usefulness_normal(args):
    """The same when the reference has normal tails, which the simulated loadings do not."""
    usefulness(args, op.Prior(df=np.inf))


REAL = (grid_cll, grid_kang, replicates_cll, replicates_kang)
CHECKS = {check.__name__: check for check in (short, tipping, usefulness, usefulness_normal, *REAL)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("checks", nargs="*", choices=CHECKS, help="by default, all")
    parser.add_argument("--runs", type=int, default=10, help="of each simulation")
    parser.add_argument("--n-jobs", type=int)
    args = parser.parse_args()
    args.options = {"n_jobs": args.n_jobs, "progress": False}
    logging.getLogger("omicsprior").setLevel(logging.ERROR)
    pd.set_option("display.width", 250, "display.max_colwidth", 130)
    pd.set_option("display.max_columns", None, "display.max_rows", None)
    for name in args.checks or CHECKS:
        print(f"\n{name}: {CHECKS[name].__doc__}", flush=True)
        start = time.perf_counter()
        CHECKS[name](args)
        print(f"{time.perf_counter() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()
