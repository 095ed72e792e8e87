"""The figures of docs/evidence.md.

    python benchmarks/evidence.py DATA_FOLDER [CHECK ...]

The folder holds cll.h5mu, breast_tcga.h5mu, kang_ifnb.h5ad, hallmark.gmt and reactome.gmt.
"""

import argparse
import logging
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import real_studies
from joblib import Parallel, delayed

import omicsprior as op

sys.path.append(str(Path(__file__).parents[1]))  # the simulations are the tests' own

import calibration as simulation

from tests.exactness import calibration as sbc
from tests.exactness.geweke import z_scores
from tests.exactness.scenarios import DISTINCT_MODELS, SCENARIOS

SHUFFLED = {"cll3000": "TNFA_SIGNALING", "kang": "INTERFERON"}


def in_parallel(function, arguments):
    return Parallel(-1)(delayed(function)(*each) for each in arguments)


def geweke(args):
    found = in_parallel(lambda name: z_scores(name, replicates=20_000, seed=2), zip(SCENARIOS))
    z = np.array([value for scores in found for value in scores.values()])
    print(f"{len(z)} statistics: sd of z {z.std():.2f}, largest |z| {abs(z).max():.1f}")


def ranks(args):
    runs = [(name, 1000 + seed) for seed, name in enumerate(DISTINCT_MODELS * 32)]
    print(len(runs), "fits; p-values", sbc.uniformity(in_parallel(sbc.ranks, runs)))


def calibration(args):
    for kind in simulation.KINDS:
        count = args.runs if kind == simulation.KINDS[0] else args.runs // 8
        simulation.describe(
            kind, in_parallel(simulation.one_run, [(kind, s) for s in range(count)])
        )


def calls(folder, study, collection, shuffle, seed):
    """The pathways and the credible sets above 0.9, with gene names real or shuffled."""
    logging.getLogger("omicsprior").setLevel(logging.ERROR)
    data, options = getattr(real_studies, study)(folder)
    genes = np.array(
        data.var[options["gene_column"]] if "gene_column" in options else data.var_names, object
    )
    rng = np.random.default_rng(seed)
    by_mean = np.argsort(np.asarray(data.layers[options.get("layer")].mean(axis=0)).ravel())
    strata = {"real": [], "plain": [by_mean], "similar": np.array_split(by_mean, 20)}[shuffle]
    for stratum in strata:
        genes[stratum] = rng.permutation(genes[stratum])
    data.var["gene"] = genes
    options |= {"pathways": folder / f"{collection}.gmt", "gene_column": "gene", "seed": seed}
    op.tl.fit(data, **options, n_jobs=1, progress=False)
    pathways, groups = (
        table(data).query("probability > 0.9") for table in (op.get.pathways, op.get.pathway_groups)
    )
    return {
        "pathways": len(pathways),
        "credible sets": len(groups.drop_duplicates(["factor", "group"])),
        "expected": int(pathways["pathway"].str.contains(SHUFFLED[study]).sum()),
        "unconverged": int((~op.get.diagnostics(data)["converged"]).sum()),
    }


def shuffles(args):
    for study in SHUFFLED:
        for collection in ("hallmark", "reactome"):
            plan = [("real", 0)] + [(kind, s) for kind in ("plain", "similar") for s in range(10)]
            found = in_parallel(calls, [(args.folder, study, collection, *each) for each in plan])
            totals = pd.DataFrame(found).groupby(np.array([kind for kind, _ in plan])).sum()
            print(study, collection, totals.to_string(), sep="\n", flush=True)


def converge(data, options, label, **changes):
    op.tl.fit(data, **options | changes, progress=False)
    table = op.get.diagnostics(data).set_index("factor")
    table["share"] = op.get.variance_explained(data).groupby("factor", observed=True)["mean"].max()
    strong = table[table["share"] > 0.02]
    print(
        f"{label}: {table['converged'].sum()} of {len(table)} converged "
        f"({strong['converged'].sum()} of {len(strong)} over 2% of a view), "
        f"R-hat {table['rhat'].max():.3f}, ESS {table['ess'].min():.0f}, "
        f"{table['sweeps'].max()} sweeps",
        flush=True,
    )


def convergence(args):
    for study, collection in (
        ("cll3000", "hallmark"),
        ("cll3000", "reactome"),
        ("kang", "hallmark"),
        ("breast", "hallmark"),
    ):
        loaded = getattr(real_studies, study)(args.folder)
        converge(*loaded, f"{study}, {collection}", pathways=args.folder / f"{collection}.gmt")


def convergence_views(args):
    for rank in (10, 15):
        converge(*real_studies.cll_views(args.folder), f"three CLL views, {rank}", n_factors=rank)


CHECKS = {
    check.__name__: check
    for check in (geweke, ranks, calibration, shuffles, convergence, convergence_views)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("checks", nargs="*", choices=CHECKS, help="by default, all")
    parser.add_argument("--runs", type=int, default=400, help="simulations from the default model")
    arguments = parser.parse_args()
    logging.getLogger("omicsprior").setLevel(logging.ERROR)
    for name in arguments.checks or CHECKS:
        CHECKS[name](arguments)
