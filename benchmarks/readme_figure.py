"""The README's figure: `python benchmarks/readme_figure.py kang.h5ad docs/figures/kang.png`.

The file is the study of Kang et al. (2018, Nat Biotechnol), blood cells with and without interferon
beta, after `op.tl.sensitivity` with MSigDB's Hallmark sets (Liberzon et al. 2015).
"""

import argparse
import io
from pathlib import Path

import anndata
from matplotlib.figure import Figure
from PIL import Image

import omicsprior as op

CREDIT = "Data: Kang et al. 2018. Gene sets: MSigDB Hallmark, Liberzon et al. 2015 (CC BY 4.0)."


def stimulation_factor(cells: anndata.AnnData) -> str:
    stimulated = (cells.obs["group_id"] == "stim").astype(float)
    return op.get.scores(cells).corrwith(stimulated).abs().idxmax()


def draw(cells: anndata.AnnData) -> Figure:
    factor = stimulation_factor(cells)
    figure = Figure(figsize=(9.5, 5.6), layout="constrained")
    top, bottom = figure.subfigures(2, 1)
    scores, pathways = top.subplots(1, 2, width_ratios=(1, 1))
    loadings, fates = bottom.subplots(1, 2, width_ratios=(1, 1.1))
    op.pl.scores(cells, factor, by="group_id", ax=scores)
    op.pl.pathways(cells, n_top=2, min_probability=0.9, ax=pathways)
    op.pl.loadings_across_settings(cells, factor, n_top=7, ax=loadings)
    op.pl.fates(cells, ax=fates)
    titles = {
        scores: f"{factor} follows the stimulation",
        pathways: "The pathways behind each factor",
        loadings: f"{factor} under each prior",
        fates: "Every factor under each prior",
    }
    for ax, title in titles.items():
        ax.set_title(title, size=9, weight="bold")
    figure.supxlabel(CREDIT, size=7, color="grey")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("analysed", type=Path)
    parser.add_argument("figure", type=Path)
    args = parser.parse_args()
    image = io.BytesIO()
    draw(anndata.read_h5ad(args.analysed)).savefig(image, dpi=150)
    # A palette makes the file a third of the size.
    small = Image.open(image).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
    small.save(args.figure, optimize=True)


if __name__ == "__main__":
    main()
