"""The workflows in examples/ run as they are written."""

import os
import subprocess
import sys
from pathlib import Path

import anndata
import mudata

import omicsprior as op

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(name, folder):
    command = [sys.executable, str(EXAMPLES / name), str(folder)]
    subprocess.run(command, check=True, env=os.environ | {"MPLBACKEND": "agg"})
    return {path.name for path in folder.iterdir()}


def active_pathways(data):
    return set(op.get.claims(data).query("kind == 'pathway'")["subject"])


def test_the_muon_workflow_finds_what_was_planted(tmp_path):
    assert run("muon_workflow.py", tmp_path) >= {"report.html", "loadings.pdf", "embedding.png"}
    study = mudata.read_h5mu(tmp_path / "study.h5mu")
    assert active_pathways(study) == {"Inflammation", "Cell cycle"}


def test_the_scanpy_workflow_finds_the_myeloid_cells(tmp_path):
    assert run("scanpy_workflow.py", tmp_path) >= {"report.html", "umap.png"}
    cells = anndata.read_h5ad(tmp_path / "cells.h5ad")
    assert "Myeloid" in active_pathways(cells)
    assert cells.obsm["X_umap"].shape == (700, 2)
