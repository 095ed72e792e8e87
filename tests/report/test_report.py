"""What the report says, and when it refuses."""

import html
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import omicsprior as op
from omicsprior._report import sections
from omicsprior._report.figures import Picture
from tests.conftest import QUICK
from tests.inputs.studies import counts, view
from tests.messy import RESPONSE
from tests.pl.awkward import with_column

ACTIVE = f"{RESPONSE} is active"


@pytest.fixture
def read(tmp_path, monkeypatch):
    """The text of a report, whole and by half of its summary. Figures are left out, for speed."""
    monkeypatch.setattr(sections, "picture", lambda caption, *_, **__: Picture("", caption))

    def parts(study):
        page = op.report(study, tmp_path / "report.html").read_text(encoding="utf-8")
        can, cannot = re.search(
            'id="can">(.*)<div id="cannot">(.*?)</section>', page, re.S
        ).groups()
        return [
            " ".join(html.unescape(re.sub("<[^>]*>", "", part)).split())
            for part in (page, can, cannot)
        ]

    return parts


@pytest.mark.parametrize("verdict", ["robust", "sensitive", "unresolved"])
def test_a_claim_stands_on_the_side_of_its_verdict(verdict, analysed, read):
    _, can, cannot = read(with_column(analysed, "claims", verdict=verdict, reason="It is so."))
    assert (ACTIVE in can) == ("go up" in can) == (verdict == "robust")
    assert (ACTIVE in cannot) == ("It is so." in cannot) == (verdict != "robust")


def test_a_gene_is_named_only_if_its_relevance_and_its_sign_are_robust(analysed, read):
    kinds = op.get.claims(analysed)["kind"]
    _, can, cannot = read(
        with_column(analysed, "claims", verdict=np.where(kinds == "sign", "sensitive", "robust"))
    )
    assert "GENE" not in can
    assert "The sign of" in cannot


@pytest.mark.parametrize("kind", ["fitted", "analysed"])
def test_nothing_is_claimed_of_factors_that_have_not_converged(kind, request, read):
    page, can, cannot = read(
        with_column(request.getfixturevalue(kind), "diagnostics", converged=False)
    )
    assert can.endswith("Nothing.")
    assert "The chains do not agree" in cannot
    assert "Factor1, Factor2 and Factor3 did not converge" in page


def test_a_single_fit_suggests_and_does_not_claim(fitted, read):
    page, can, _ = read(fitted)
    assert can.startswith("What this fit suggests")
    assert ACTIVE in can
    assert "What can be claimed" not in page
    assert "Sensitivity to the prior was not assessed." in page


def test_a_technical_factor_is_marked_beside_its_claims(analysed, read):
    assert "May be technical" in read(with_column(analysed, "technical", flagged=True))[1]


def test_every_finding_comes_with_its_advice(fitted, read):
    page, findings = read(fitted)[0], op.get.findings(fitted)
    assert len(findings)
    for finding in findings.itertuples():
        assert finding.message in page
        assert finding.advice.replace("`", "") in page


@pytest.mark.filterwarnings("ignore")
def test_a_subset_says_which_samples_the_results_are_about(fitted, read):
    page = read(fitted[fitted.obs_names[:25]].copy())[0]
    assert "about the 60 samples that were fitted. The object now holds 25" in page


def test_no_path_of_this_machine_is_shown(analysed, read):
    assert "draws.h5" in op.get.run(analysed)["draws_file"]
    assert "draws.h5" not in read(analysed)[0]


def test_the_methods_paragraph_has_the_facts_of_the_run(fitted, analysed):
    single, whole = op.methods(fitted), op.methods(analysed)
    for fact in (
        "3 factors to 60 samples",
        "protein (15 features in 48 samples",
        "probit",
        "adjusted for batch",
        "5 pathways",
        "4 chains",
    ):
        assert fact in single
    robust = (op.get.claims(analysed)["verdict"] == "robust").sum()
    for fact in (
        "3 other priors",
        "no enrichment (enrichment 1.05)",
        "(membership = mixture)",
        f"found {robust} robust",
    ):
        assert fact in whole
    assert "adjusted" not in whole


def test_the_methods_paragraph_says_how_features_were_chosen_and_chains_started():
    data = view(counts())
    options = QUICK | {"n_factors": 1, "max_sweeps": 30}
    op.tl.fit(data, transform="lognorm", max_features=8, **options)
    text = op.methods(data)
    assert (
        "8 features, the most variable of 12, adjusted for depth by each sample's total, "
        "log1p-transformed, standardised"
    ) in text
    assert "scattered about a mode found by a variational search" in text


def test_a_table_of_gene_identifiers_is_not_named_as_the_source_of_the_pathways(fitted):
    study = fitted.copy()
    origins = pd.DataFrame({"origin": ["Gene identifiers of 2022 (org.Hs.eg.db 3.16.0)"]})
    study.uns["omicsprior"]["annotation_sources"] = origins
    assert "pathways from [name the source" in op.methods(study)
    assert "matched through gene identifiers of 2022" in op.methods(study)


def test_one_view_with_no_pathways_and_a_prior_of_its_own(messy, tmp_path):
    rna, prior = messy["rna"].copy(), op.Prior(df=7, scale=0.3, learn_scale=False)
    options = QUICK | {"n_factors": 1, "max_sweeps": 300, "seed": 12}
    op.tl.sensitivity(rna, prior=prior, priors={"other": op.Prior()}, key_added="own", **options)
    page = op.report(rna, tmp_path / "report.html", key="own").read_text(encoding="utf-8")
    for fact in ("No pathways were used", "7 degrees of freedom", "fixed scale of 0.3", "seed 12"):
        assert fact in page
    assert (
        op.pl.pathways(rna, key="own", save=tmp_path / "map.png").texts[0].get_text()
        == "The fit has no pathways."
    )


def test_a_failure_leaves_the_old_file_as_it_was(fitted, tmp_path, monkeypatch):
    old, data = tmp_path / "report.html", tmp_path / "study.h5mu"
    for path in (old, data):
        path.write_text("old")
    with pytest.raises(ValueError, match=r"must end in \.html"):
        op.report(fitted, data)
    with pytest.raises(ValueError, match="no column 'absent'"):
        op.report(fitted, old, by="absent")
    monkeypatch.setattr(sections, "picture", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        op.report(fitted, old)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old", "old"]


def test_it_needs_only_the_file_and_neither_stan_nor_r(complete, tmp_path):
    complete.write(tmp_path / "study.h5mu")
    script = (
        "import sys; sys.modules.update(cmdstanpy=None, rpy2=None)\n"
        "import mudata, omicsprior as op\n"
        "from omicsprior._cli import main\n"
        "op.pl.alignment(mudata.read_h5mu('study.h5mu'), 'normal tails', save='alignment.pdf')\n"
        "sys.exit(main(['report', 'study.h5mu', '-o', 'report.html', '--by', 'treated']))"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert html.escape(op.methods(complete)[:300]) in (tmp_path / "report.html").read_text("utf-8")
    assert (tmp_path / "alignment.pdf").exists()
