"""Two real studies from Bioconductor, from data to claims: `python examples/demo.py FOLDER`.

HSMMSingleCell holds the myoblast time course of Trapnell et al. (2014). miniACC, in
MultiAssayExperiment, is a reduced copy of TCGA's adrenocortical carcinoma study.
"""

import logging
import sys
import textwrap
import warnings
from pathlib import Path

import anndata
import mudata
import numpy as np
import pandas as pd
from rpy2 import robjects
from rpy2.robjects import pandas2ri

import omicsprior as op

N_GENES = 1000
N_SHOWN = 6


def from_r(code: str) -> pd.DataFrame:
    with (robjects.default_converter + pandas2ri.converter).context():
        return robjects.r(f"as.data.frame({code})")


def myoblasts() -> anndata.AnnData:
    """The most variable genes, as log FPKM."""
    robjects.r("""data(HSMM_expr_matrix, HSMM_gene_annotation, HSMM_sample_sheet,
                       package = "HSMMSingleCell")""")
    symbols = from_r("HSMM_gene_annotation")["gene_short_name"].astype(str)
    logged = np.log1p(from_r("HSMM_expr_matrix").groupby(symbols).sum().T)
    genes = logged.var().nlargest(N_GENES).index
    return anndata.AnnData(logged[genes], obs=from_r("HSMM_sample_sheet"))


def adrenal_tumours() -> mudata.MuData:
    """Three assays on overlapping sets of patients."""
    robjects.r("""
        suppressWarnings(suppressPackageStartupMessages(library(MultiAssayExperiment)))
        data(miniACC)
    """)
    patient = from_r("sampleMap(miniACC)").set_index("colname")["primary"].to_dict()

    def assay(name: str) -> pd.DataFrame:
        return from_r(f'assay(miniACC[["{name}"]])').T.rename(index=patient).astype(float)

    reads = assay("miRNASeqGene")
    views = {
        "rna": np.log1p(assay("RNASeq2GeneNorm")),
        "protein": assay("RPPAArray"),
        "mirna": np.log1p(1e6 * reads.div(reads.sum(axis=1), axis=0)),
    }
    return mudata.MuData({name: anndata.AnnData(values) for name, values in views.items()})


def say(text: str, indent: str = "") -> None:
    print(textwrap.fill(text, 100, initial_indent=indent, subsequent_indent=" " * len(indent)))


def print_claims(data: anndata.AnnData | mudata.MuData) -> None:
    claims = op.get.claims(data)
    for factor, own in claims.groupby("factor", observed=True):
        print(f"\n{factor}")
        stories = own[own["kind"].isin(["factor", "pathway", "pathway_group"])]
        for claim in stories.head(N_SHOWN).itertuples():
            reason = "" if claim.verdict == "robust" and not claim.technical else claim.reason
            say(f"{claim.verdict.upper()}: {claim.statement} {reason}", "  - ")
        for verdict, features in own[own["kind"] == "feature"].groupby("verdict", observed=True):
            names = ", ".join(features["subject"].unique()[:N_SHOWN])
            say(f"{verdict.upper()}: Among its top features: {names}.", "  - ")
    print("\nAll claims, by kind and verdict:")
    print(pd.crosstab(claims["kind"], claims["verdict"]).to_string())
    say("'robust' means robust to the priors tried. It does not mean true.")


def analyse(data: anndata.AnnData | mudata.MuData, path: Path, **options: object) -> None:
    op.tl.sensitivity(data, op.pathways.go("BP"), **options)
    print_claims(data)
    data.write(path)
    op.report(data, path.with_suffix(".html"))
    print(f"\nSaved {path} and {path.with_suffix('.html')}")


def main(folder: Path) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("omicsprior").setLevel(logging.INFO)
    # A gene measured as RNA and as protein has one name in two views, which is as it should be.
    warnings.filterwarnings("ignore", "var_names are not unique")
    folder.mkdir(parents=True, exist_ok=True)

    print("\n== Human myoblasts differentiating over 72 hours, with GO biological processes ==\n")
    analyse(myoblasts(), folder / "myoblasts.h5ad", n_factors=4, min_size=20)

    print("\n== Adrenocortical tumours: RNA, protein and miRNA, with GO biological processes ==\n")
    say(
        "This panel has only 198 genes, all chosen for their role in cancer. Few members of any "
        "pathway are measured, so few pathways can be confident, and perhaps none."
    )
    analyse(adrenal_tumours(), folder / "miniacc.h5mu", n_factors=4)


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "demo-output"))
