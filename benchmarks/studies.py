"""Checks on real and simulated studies.

    python benchmarks/studies.py DATA_FOLDER [CHECK ...] [--mofapy2 PYTHON]

The folder holds cll.h5mu, breast_tcga.h5mu, miniacc.h5mu, kang_ifnb.h5ad and hallmark.gmt.
"""

import argparse
import logging
import time
from pathlib import Path

import mudata
import numpy as np
import pandas as pd
import real_studies
from peer_runs import peer_study, run_peer
from simulated_studies import batch_r2, donor_findings, pathway_calls
from sklearn.linear_model import LogisticRegression

import omicsprior as op


def cll(args):
    """All four views, with Mutations as binary."""
    data = mudata.read_h5mu(args.folder / "cll.h5mu")
    op.tl.fit(data, args.folder / "hallmark.gmt", **args.options)
    describe(data, ["IGHV", "trisomy12"])


def kang(args):
    """Raw counts as counts."""
    data = real_studies.kang(args.folder)[0]
    op.tl.fit(data, args.folder / "hallmark.gmt", n_factors=8, **args.options)
    factor = describe(data, ["group_id"])["factor"].iloc[0]
    pathways = op.get.pathways(data)
    print(pathways[pathways["factor"] == factor].nlargest(3, "probability").iloc[:, :3])


def miniacc(args):
    """All five views."""
    data = mudata.read_h5mu(args.folder / "miniacc.h5mu")
    op.tl.fit(data, transform={"RNASeq2GeneNorm": "log1p"}, **args.options)
    describe(data, ["C1A.C1B"])


def describe(data, columns):
    print(op.get.table(data, "input_views")[["view", "likelihood"]].to_string(index=False))
    print(op.get.diagnostics(data)[["factor", "rhat", "ess", "converged"]].to_string(index=False))
    op.tl.associate(data, columns)
    best = (
        op.get.associations(data).sort_values("r2_of_means").drop_duplicates("column", keep="last")
    )
    print(best[["column", "factor", "r2_of_means", "q_value"]].to_string(index=False))
    return best


def projection(args):
    """Fit the breast training samples, and classify the projected test samples."""
    data = real_studies.breast(args.folder)[0]
    train, test = (data[data.obs["split"] == split].copy() for split in ("train", "test"))
    op.tl.fit(train, **args.options)
    op.tl.project(test, train)
    classifier = LogisticRegression().fit(train.obsm["X_omicsprior"], train.obs["subtype"])
    right = classifier.score(test.obsm["X_omicsprior"], test.obs["subtype"])
    print(f"subtypes right: {right:.1%} of {test.n_obs}")


def impute_breast(args):
    """Hide 10% of the cells."""
    imputation(real_studies.breast(args.folder)[0], args)


def impute_cll(args):
    """Hide 10% of the cells of the three continuous views."""
    imputation(real_studies.cll_views(args.folder)[0], args)


def imputation(data, args, n_factors=10):
    """Root mean squared error in the data's unit, and in each feature's standard deviations."""
    rng, truth, left = np.random.default_rng(0), {}, {}
    for name, view in data.mod.items():
        hide = rng.random(view.shape) < 0.1
        truth[name] = view.to_df().where(hide).reindex(data.obs_names).to_numpy()
        view.X = np.where(hide, np.nan, view.X)
        left[name] = view.to_df().reindex(data.obs_names).to_numpy()
    op.tl.fit(data, n_factors=n_factors, **args.options)
    imputed, rows = op.tl.impute(data), {}
    peer = mofapy2(left, n_factors, args.mofapy2) if args.mofapy2 else {}
    for name, values in truth.items():
        own, sd = imputed[name], np.nanstd(left[name], axis=0)
        inside = (own.layers["lower"] <= values) & (values <= own.layers["upper"])
        rows[name] = {"coverage": inside[~np.isnan(values)].mean()}
        for tool, predicted in {"omicsprior": own.X, "mofapy2": peer.get(name)}.items():
            if predicted is not None:
                rows[name][tool] = np.sqrt(np.nanmean((predicted - values) ** 2))
                rows[name][f"{tool} / sd"] = np.sqrt(np.nanmean(((predicted - values) / sd) ** 2))
    print(pd.DataFrame(rows).T.round(4).to_string())


def mofapy2(views, n_factors, python):
    """mofapy2's prediction of every cell."""
    values = list(views.values())
    result = run_peer(python, "mofapy2", peer_study(values, n_factors)).result
    predicted = result["scores"] @ result["loadings"].T + np.nanmean(np.hstack(values), axis=0)
    ends = np.cumsum([view.shape[1] for view in values])
    return dict(zip(views, np.split(predicted, ends[:-1], axis=1), strict=True))


def batch(args):
    """A strong batch, declared as a covariate or not."""
    for declared in (False, True):
        r2 = [batch_r2(seed, declared=declared, **args.options) for seed in range(args.runs)]
        print(f"declared={declared}: the best factor's r^2 is {min(r2):.3f} to {max(r2):.3f}")


def donors(args):
    """Random and planted labels of donors."""
    for declared in (False, True):
        runs = [donor_findings(s, declared=declared, **args.options) for s in range(args.runs)]
        false_rate, power = np.mean(runs, axis=0)
        print(f"declared={declared}: random {false_rate:.1%}, planted {power:.0%}")


def many_features(args):
    """Pathway calls with one or ten features a gene, under true and shuffled names."""
    for shuffled in (False, True):
        for per_gene in (1, 10):
            calls = sum(
                pathway_calls(seed, per_gene=per_gene, shuffled=shuffled, **args.options)
                for seed in range(args.runs)
            )
            print(f"shuffled={shuffled}, {per_gene} a gene: {calls} calls in {args.runs} runs")


REAL = (cll, kang, miniacc, projection, impute_breast, impute_cll)
CHECKS = {check.__name__: check for check in (*REAL, batch, donors, many_features)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("checks", nargs="*", choices=CHECKS, help="by default, all")
    parser.add_argument("--mofapy2", metavar="PYTHON", help="an interpreter that has mofapy2")
    parser.add_argument("--runs", type=int, default=20, help="of each simulation")
    parser.add_argument("--n-jobs", type=int)
    args = parser.parse_args()
    args.options = {"n_jobs": args.n_jobs, "progress": False}
    logging.getLogger("omicsprior").setLevel(logging.ERROR)
    for name in args.checks or CHECKS:
        print(f"\n{name}: {CHECKS[name].__doc__}", flush=True)
        start = time.perf_counter()
        CHECKS[name](args)
        print(f"{time.perf_counter() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()
