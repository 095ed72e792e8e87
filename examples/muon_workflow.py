"""A two-view study in muon, from data to claims: `python examples/muon_workflow.py FOLDER`.

The study is simulated, so the answer is known. Treatment raises the members of "Inflammation" in
RNA and protein, and a second process, which no column of `obs` records, moves "Cell cycle".
"""

import sys
from pathlib import Path

import muon as mu
import numpy as np
import pandas as pd

import omicsprior as op

GENES = [f"gene{i}" for i in range(90)]
NAMES = ["Inflammation", "Cell cycle", "Hypoxia", "Apoptosis", "Glycolysis", "DNA repair"]
PATHWAYS = {name: GENES[15 * i : 15 * (i + 1)] for i, name in enumerate(NAMES)}


def simulated_study(n_patients: int = 80) -> mu.MuData:
    """A quarter of the patients have no protein measurements."""
    rng = np.random.default_rng(0)
    patients = [f"patient{i}" for i in range(n_patients)]
    treated = rng.random(n_patients) < 0.5
    scores = rng.normal(size=(n_patients, 2)) * [0.5, 1] + np.outer(treated, [1.8, 0])
    loadings = rng.normal(0, 0.1, (len(GENES), 2))
    loadings[:15, 0], loadings[15:30, 1] = rng.uniform(0.7, 1.3, 15), rng.uniform(0.6, 1, 15)

    def measured() -> pd.DataFrame:
        noise = rng.normal(0, 0.8, (n_patients, len(GENES)))
        return pd.DataFrame(scores @ loadings.T + noise, patients, GENES)

    protein = mu.AnnData(measured().iloc[n_patients // 4 :, ::3])
    protein.var["gene"] = protein.var_names
    protein.var_names = "anti-" + protein.var_names
    study = mu.MuData({"rna": mu.AnnData(measured()), "protein": protein})
    study.obs["treatment"] = pd.Series(np.where(treated, "drug", "placebo"), patients)
    return study


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    mdata = simulated_study()

    # The proteins are named after antibodies, so a column of `var` says which gene each is.
    op.tl.sensitivity(mdata, PATHWAYS, n_factors=2, gene_column={"protein": "gene"})
    op.tl.associate(mdata, "treatment")

    claims = op.get.claims(mdata)
    print(claims.query("kind in ('factor', 'pathway')")[["statement", "verdict"]].to_string())
    print(op.get.associations(mdata)[["factor", "level", "effect", "verdict"]].to_string())

    op.pl.overview(mdata, save=folder / "overview.png")
    op.pl.scores(mdata, 1, by="treatment", save=folder / "scores.png")
    op.pl.loadings(mdata, 1, view=["rna", "protein"], save=folder / "loadings.pdf")
    op.report(mdata, folder / "report.html", by="treatment", title="A simulated trial")

    # muon's own plots read the scores, and the results travel with the data.
    figure = mu.pl.embedding(mdata, "X_omicsprior", color="treatment", return_fig=True)
    figure.savefig(folder / "embedding.png", bbox_inches="tight")
    mdata.write(folder / "study.h5mu")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "muon-output"))
