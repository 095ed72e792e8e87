"""Single cells in scanpy, from data to claims: `python examples/scanpy_workflow.py FOLDER`.

The data are the 700 blood cells of 10x Genomics (Zheng et al. 2017) that scanpy ships. The gene
sets are model-labelled lists of well-known markers, so that the example needs no R.
"""

import math
import sys
from pathlib import Path

import scanpy as sc

import omicsprior as op

MARKERS = {
    "Myeloid": "LYZ CST3 AIF1 LST1 FCER1G TYROBP FCN1 CFD S100A8 S100A9 SPI1 CD68 CTSS",
    "Cytotoxic": "NKG7 GNLY GZMA GZMB GZMH GZMK PRF1 CST7 CTSW CCL5 FGFBP2 HOPX",
    "B cell": "CD79A CD79B MS4A1 IGLL5 MZB1 FCRLA BLK BANK1 SPIB POU2AF1 TNFRSF17",
    "T cell": "CD3D CD3E CD3G CD2 CD7 CD27 LCK IL32 IL7R LAT CD247",
    "MHC class II": "HLA-DRA HLA-DRB1 HLA-DRB5 HLA-DPA1 HLA-DPB1 HLA-DQA1 HLA-DQB1 HLA-DMA CD74",
}


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    adata = sc.datasets.pbmc68k_reduced().raw.to_adata()  # log-normalised
    pathways = {name: genes.split() for name, genes in MARKERS.items()}

    # Two priors of our own keep this short. Without `priors`, the default grid is run.
    priors = {"normal tails": op.Prior(df=math.inf), "lower enrichment": op.Prior(enrichment=2)}
    op.tl.sensitivity(adata, pathways, n_factors=3, max_features=200, min_size=5, priors=priors)

    claims = op.get.claims(adata)
    print(claims.query("kind in ('factor', 'pathway')")[["statement", "verdict"]].to_string())
    op.pl.pathways(adata, save=folder / "pathways.png")
    op.pl.scores(adata, 1, by="bulk_labels", save=folder / "scores.png")
    op.report(adata, folder / "report.html", by="bulk_labels", title="Blood cells")

    # The scores stand in for principal components.
    sc.pp.neighbors(adata, use="obsm.X_omicsprior")
    sc.tl.umap(adata)
    adata.obs = adata.obs.join(op.get.scores(adata))
    figure = sc.pl.umap(adata, color=["Factor1", "bulk_labels"], return_fig=True)
    figure.savefig(folder / "umap.png", bbox_inches="tight")
    adata.write(folder / "cells.h5ad")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "scanpy-output"))
