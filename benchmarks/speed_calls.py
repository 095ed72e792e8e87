"""Time every public function. Each size has one fresh process, which is this file.

The calls build on each other's results, so the first that needs a library also pays for its import.
"""

import gzip
import inspect
import json
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import shapes
from watching import watch

import omicsprior as op
from omicsprior._engine import cmdstan

# A fixed budget, so that the sizes differ in nothing else.
SWEEPS = 600
FACTOR = "Factor1"
MODULES = ("tl", "get", "pl", "export", "pathways", "designs")
SOURCES = ("go", "kegg", "reactome", "progeny", "regulons", "gene_ids")


def functions(bench):
    """Every public function, at the usual size and at ten times the samples or the features."""
    cmdstan.executable("gibbs")
    usual = {"n_samples": 150, "n_features": 2_000, "n_sets": 50, "sweeps": SWEEPS}
    sizes = {
        "usual": usual | {"sources": True},
        "10x samples": usual | {"n_samples": 1_500},
        "10x features": usual | {"n_features": 20_000, "n_sets": 500},
    }
    if bench.quick:
        sizes = {"toy": {"n_samples": 40, "n_features": 60, "n_sets": 6, "sweeps": 30}}
    runs = {label: run_calls(size) for label, size in sizes.items()}
    table = pd.concat({label: run[["seconds", "GiB"]] for label, run in runs.items()}, axis=1)
    print(table.round(3).to_string(na_rep="-"))
    for label, run in runs.items():
        for name, error in run["error"].dropna().items():
            print(f"FAILED, {label}: {name}: {error}")
    timed = {name.split()[0] for name in table.index}
    public = [f"{module}.{name}" for module in MODULES for name in public_functions(module)]
    print("not timed:", ", ".join(sorted(set(public) - timed)) or "none")
    if any(run["error"].notna().any() for run in runs.values()):
        raise subprocess.SubprocessError("Some calls failed.")


def run_calls(size):
    with tempfile.TemporaryDirectory() as folder:
        watched = watch([sys.executable, __file__, folder, json.dumps(size)])
        if watched.stopped:
            raise MemoryError(watched.stopped)
        calls = pd.DataFrame(json.loads(Path(folder, "times.json").read_text())).set_index("name")
    calls["GiB"] = list(map(watched.peak_gib, calls["start"], calls["end"], strict=True))
    return calls.assign(seconds=(calls["end"] - calls["start"]).where(calls["error"].isna()))


def public_functions(module):
    namespace = getattr(op, module)
    members = {name: getattr(namespace, name) for name in namespace.__all__}
    return {name: member for name, member in members.items() if inspect.isfunction(member)}


def analysing(data, options, sweeps):
    budget, new = {"max_sweeps": sweeps, "progress": False}, data.copy()
    new.X[::10, ::10] = np.nan
    options = options | budget | {"group": "arm"}
    unstructured = {"no pathways": op.Prior(membership="none")}
    yield "tl.fit", partial(op.tl.fit, data, **options)
    yield "tl.sensitivity", partial(op.tl.sensitivity, data, **options)
    yield "tl.add_settings", partial(op.tl.add_settings, data, unstructured, **budget)
    yield "tl.tipping", partial(op.tl.tipping, data, **budget)
    yield "tl.compare_ranks", partial(op.tl.compare_ranks, data, **budget)
    yield "tl.check_claim", partial(op.tl.check_claim, data, factor=FACTOR, feature="G0")
    yield "tl.associate", partial(op.tl.associate, data, ["arm"])
    yield "tl.project", partial(op.tl.project, new, data)
    yield "tl.impute", partial(op.tl.impute, new, data)


def showing(data, folder):
    """The tables and plots are found by their signatures, so that a new one is timed too."""
    known = {"data": data, "factor": FACTOR, "setting": "no pathways", "name": "loadings"}
    for module in ("get", "pl"):
        for name, function in public_functions(module).items():
            parameters = inspect.signature(function).parameters.values()
            needed = {p.name: known[p.name] for p in parameters if p.default is p.empty}
            drawn = {"show": False, "save": folder / f"{name}.png"} if module == "pl" else {}
            yield f"{module}.{name}", partial(function, **needed, **drawn)
    yield "report", partial(op.report, data, folder / "report.html")
    yield "methods", partial(op.methods, data)
    yield "export.csv", partial(op.export.csv, data, folder / "tables")
    yield "export.mofa_hdf5", partial(op.export.mofa_hdf5, data, folder / "mofa.hdf5")
    yield "export.mofa_slots", partial(op.export.mofa_slots, data)


def reading(folder, n_features, n_sets):
    """Collections on disk are larger than what a fit keeps: here, 20 times."""
    sets = shapes.random_sets(np.random.default_rng(0), n_features, 20 * n_sets)
    table = shapes.as_table(sets, n_features)
    members = table.groupby("pathway")["feature"].agg(list).to_dict()
    gmt = "".join("\t".join([name, "", *genes]) + "\n" for name, genes in members.items())
    (folder / "sets.gmt").write_text(gmt)
    (folder / "sets.gmt.gz").write_bytes(gzip.compress(gmt.encode()))
    table.to_csv(folder / "sets.csv", index=False)
    table.to_csv(folder / "sets.tsv", index=False, sep="\t")
    table.to_excel(folder / "sets.xlsx", index=False)
    for suffix in ("gmt", "gmt.gz", "csv", "tsv", "xlsx"):
        yield f"pathways.read {suffix}", partial(op.pathways.read, folder / f"sets.{suffix}")
    yield "pathways.table DataFrame", partial(op.pathways.table, table)
    yield "pathways.table dict", partial(op.pathways.table, members)
    yield "pathways.merge", partial(op.pathways.merge, table, table[::2])


def designing():
    levels = {"enrichment": [2, 10], "df": [3, 8]}
    yield "designs.one_at_a_time", partial(op.designs.one_at_a_time, **levels)
    yield "designs.factorial", partial(op.designs.factorial, **levels)
    yield "designs.annotation", op.designs.annotation
    yield "designs.alternatives", op.designs.alternatives
    yield "designs.leave_out", partial(op.designs.leave_out, pathways=["set0", "set1"])


def reading_collection(folder):
    """The same sets as a GSEABase collection."""
    paths = folder / "sets.gmt", folder / "sets.rds"
    save = "paths <- commandArgs(TRUE); saveRDS(GSEABase::getGmt(paths[1]), paths[2])"
    if shutil.which("Rscript") and not subprocess.run(["Rscript", "-e", save, *paths]).returncode:
        yield "pathways.gene_sets", partial(op.pathways.gene_sets, paths[1])


def looking_up():
    """Bioconductor's sources have one size."""
    for name in SOURCES:
        yield f"pathways.{name} from R", partial(getattr(op.pathways, name), refresh=True)
        yield f"pathways.{name} cached", getattr(op.pathways, name)


def all_calls(folder, n_samples, n_features, n_sets, sweeps, sources=False):
    data, options = shapes.gaussian(n_samples, n_features, min(8, n_sets // 3), n_sets)
    data.obs["arm"] = pd.Categorical(np.where(np.arange(n_samples) % 2, "treated", "control"))
    yield from analysing(data, options, sweeps)
    yield from showing(data, folder)
    yield from reading(folder, n_features, n_sets)
    yield from reading_collection(folder)
    yield from designing()
    if sources:
        yield from looking_up()


def timed(name, call):
    start, error = time.time(), None
    try:
        call()
    except op.pathways.BioconductorUnavailable:
        return None  # an optional package, so the call is listed as not timed
    except Exception as failure:  # reported with the times, so that it does not cost the others
        error = repr(failure)
    return {"name": name, "start": start, "end": time.time(), "error": error}


if __name__ == "__main__":
    scratch = Path(sys.argv[1])
    times = [timed(*call) for call in all_calls(scratch, **json.loads(sys.argv[2]))]
    (scratch / "times.json").write_text(json.dumps(list(filter(None, times))))
