"""The real studies. Each loader returns the data and the keywords of `op.tl.fit`.

The folder holds cll.h5mu (Dietrich et al. 2018), kang_ifnb.h5ad (Kang et al. 2018),
breast_tcga.h5mu (TCGA) and hallmark.gmt (MSigDB, Liberzon et al. 2015).

    data, options = kang(folder)
    op.tl.fit(data, **options)
"""

from pathlib import Path

import anndata
import mudata
import numpy as np


def hallmark(folder):
    return Path(folder, "hallmark.gmt")


def cll3000(folder):
    """The 3,000 most variable genes of CLL's mRNA view."""
    rna = mudata.read_h5mu(Path(folder, "cll.h5mu"))["mRNA"]
    data = rna[:, np.sort(np.argsort(-np.var(rna.X, axis=0))[:3000])].copy()
    return data, {"pathways": hallmark(folder), "n_factors": 8, "gene_column": "symbol"}


def kang(folder):
    """Blood cells with and without interferon beta, as logged counts."""
    data = anndata.read_h5ad(Path(folder, "kang_ifnb.h5ad"))
    return data, {"pathways": hallmark(folder), "n_factors": 8, "layer": "logcounts"}


def cll_views(folder):
    """CLL's three continuous views."""
    whole = mudata.read_h5mu(Path(folder, "cll.h5mu"))
    data = mudata.MuData({name: whole[name] for name in ("mRNA", "Methylation", "Drugs")})
    data.obs = whole.obs.loc[data.obs_names]
    return data, {"pathways": hallmark(folder), "n_factors": 10, "gene_column": {"mRNA": "symbol"}}


def breast(folder):
    """Breast tumours: mRNA, miRNA and protein."""
    data = mudata.read_h5mu(Path(folder, "breast_tcga.h5mu"))
    return data, {"pathways": hallmark(folder), "n_factors": 10}
