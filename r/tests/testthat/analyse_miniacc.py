"""Analyse miniACC in Python alone, from the bare numbers that the test left in a folder."""

import sys
from pathlib import Path

import anndata
import mudata
import numpy as np

import omicsprior as op

folder = Path(sys.argv[1])
views = {}
for name in sys.argv[2:]:
    samples = (folder / f"{name}.samples").read_text().splitlines()
    view = anndata.AnnData(np.fromfile(folder / f"{name}.values").reshape(len(samples), -1))
    view.obs_names = samples
    view.var_names = (folder / f"{name}.features").read_text().splitlines()
    views[name] = view
study = mudata.MuData(views)
op.tl.sensitivity(
    study,
    op.pathways.read(folder / "sets.gmt"),
    n_factors=2,
    priors={"normal tails": op.Prior(df=np.inf)},
    transform={"RNASeq2GeneNorm": "log1p"},
    seed=7,
    chains=2,
    max_sweeps=100,
    progress=False,
)
for name in ("loadings", "factor_sensitivity"):
    getattr(op.get, name)(study).to_csv(folder / f"{name}.csv", index=False)
study.write(folder / "once.h5mu")
mudata.read_h5mu(folder / "once.h5mu").write(folder / "twice.h5mu")
