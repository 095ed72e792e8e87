"""Our time beside another's: the peers, NUTS, and a smaller collection of pathways."""

import numpy as np
import shapes

import omicsprior as op
from omicsprior._inputs import read_study

INFORMED = ("muvi", "mofaflex")
N_GO_TERMS = 3_000
N_NUTS_PATHWAYS = 4


def fit(bench):
    """One fit. Needed: 10x the speed of MuVI and MOFA-FLEX, and 1x that of mofapy2."""
    for name in bench.args.studies:
        own = bench.own("fit", name)
        print_ratio(own, bench.peers(["mofapy2"], name))
        print_ratio(own, informed_peers(bench, name))


def sensitivity(bench):
    """The default sensitivity analysis. Needed: the speed of one fit by MuVI or MOFA-FLEX."""
    for name in bench.args.studies:
        print_ratio(bench.own("sensitivity", name), informed_peers(bench, name))


def informed_peers(bench, name):
    cap = bench.args.cap
    if bench.args.until_met:
        cap = max(10 * bench.own("fit", name).seconds, bench.own("sensitivity", name).seconds)
    return bench.peers(INFORMED, name, cap=cap)


def cells(bench):
    """100,000 cells x 2,000 genes, sparse, 15 factors. Needed: 2x mofapy2's speed, under 4 GiB."""
    size = (300, 60, 2) if bench.quick else (round(100_000 * bench.args.scale), 2_000, 15)
    beside_mofapy2(bench, "{:,} cells x {:,} genes".format(*size), shapes.sparse_cells(*size))


def multiome(bench):
    """10,000 cells, 2,000 genes as counts and 10,000 binary peaks, 10 factors, beside mofapy2."""
    full = [round(count * bench.args.scale) for count in (10_000, 2_000, 10_000)]
    size = (150, 60, 60, 2) if bench.quick else (*full, 10)
    beside_mofapy2(
        bench, "{:,} cells, {:,} genes, {:,} peaks".format(*size), shapes.multiome(*size)
    )


def beside_mofapy2(bench, name, study):
    print_ratio(bench.own("fit", name, study), bench.peers(["mofapy2"], name, study))


def print_ratio(own, peers):
    """Against the fastest of the peers."""
    if not peers:
        return
    tool = min(peers, key=lambda name: peers[name].seconds)
    bound = "at least " if peers[tool].stopped else ""
    caveat = "" if own.diagnostics["converged"].all() else " (NOT CONVERGED)"
    print(f"  => {bound}{peers[tool].seconds / own.seconds:.2f}x the speed of {tool}{caveat}")


def nuts(bench):
    """Effective draws a second on CLL-3000 with 4 pathways. Needed: 100x those of NUTS."""
    data, options = bench.study("cll3000")
    options = with_some_pathways(data, options, N_NUTS_PATHWAYS)
    limited = options | {"method": "nuts", "max_sweeps": bench.args.nuts_sweeps}
    rates = []
    for name, chosen in {"Gibbs": options, "NUTS": limited}.items():
        run = bench.own("fit", name, (data, chosen))
        rates.append(np.array([run.diagnostics["ess"].min(), run.median_ess]) / run.seconds)
        print("  a second: {:.3g} for the worst factor, {:.3g} for the median".format(*rates[-1]))
    worst, median = rates[0] / rates[1]
    caveat = "" if run.diagnostics["converged"].all() else " (rough: NUTS has not converged)"
    print(f"  => {worst:.1f}x for the worst factor, {median:.1f}x for the median loading{caveat}")


def go(bench):
    """3,000 GO terms, counted after filtering. Needed: at most 3x the time with Hallmark."""
    data, options = bench.study("cll3000")
    if bench.quick:
        terms = shapes.gaussian(40, 60, 2, 30)[1]["pathways"]
    else:
        terms = op.pathways.merge(*map(op.pathways.go, ("BP", "MF", "CC")))
    options = with_some_pathways(data, options | {"pathways": terms}, N_GO_TERMS)
    count = read_study(data, **options).problem.n_pathways
    few, many = bench.own("fit", "cll3000"), bench.own("fit", f"{count:,} terms", (data, options))
    print(f"  => {many.seconds / few.seconds:.2f}x the time with Hallmark")


def with_some_pathways(data, options, count):
    """The options with a random choice among the pathways that pass the filters."""
    source = options["pathways"]
    table = op.pathways.table(source) if hasattr(source, "columns") else op.pathways.read(source)
    kept = read_study(data, **options).problem.annotation
    chosen = np.random.default_rng(0).permutation(kept.names)[:count]
    names = [original for name in chosen for original in kept.merged.get(name, [name])]
    return options | {"pathways": table[table["pathway"].isin(names)]}
