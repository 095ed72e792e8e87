"""`omicsprior run`: its flags, its exit codes, and files that are whole or absent."""

import errno
import json
import math
import pkgutil
import shlex
import signal
import tomllib
from pathlib import Path

import anndata
import mudata
import pandas as pd
import pytest

import omicsprior as op
from omicsprior._cli import main
from omicsprior._engine import cmdstan
from omicsprior._engine.cmdstan import SamplingError
from omicsprior.pathways import _bridge
from tests.messy import RESPONSE

pytestmark = pytest.mark.filterwarnings("ignore:.*var_names")
INPUTS = {"study.h5mu", "my sets.csv"}


@pytest.fixture(autouse=True)
def _inputs(tmp_path, monkeypatch, messy, messy_pathways):
    monkeypatch.chdir(tmp_path)
    messy.write("study.h5mu")
    messy_pathways.to_csv("my sets.csv", index=False)


def run(flags="", files="study.h5mu -o out.h5mu"):
    return main(["run", *shlex.split(files), *shlex.split(flags)])


def files():
    return {path.name for path in Path().iterdir()}


@pytest.fixture
def calls(monkeypatch):
    """The keywords of each analysis, which is not run."""
    made = []
    monkeypatch.setattr(op.tl, "sensitivity", lambda data, sets, **given: made.append(given))
    return made


def test_the_package_installs_the_command():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert pkgutil.resolve_name(project["scripts"]["omicsprior"]) is main


def test_it_gives_what_the_library_gives(messy, messy_pathways, capsys):
    Path("priors.json").write_text(json.dumps({"normal": {"df": "inf"}}))
    flags = "--pathways 'my sets.csv' --priors priors.json --n-factors 2 --max-sweeps 600 --seed 3"
    assert run(f"{flags} --n-jobs 1 --report out.html") == 0
    assert capsys.readouterr().out == ""
    assert files() == INPUTS | {"priors.json", "out.h5mu", "out.html"}
    options = {"n_factors": 2, "max_sweeps": 600, "seed": 3, "n_jobs": 1, "progress": False}
    op.tl.sensitivity(messy, messy_pathways, priors={"normal": op.Prior(df=math.inf)}, **options)
    claims = op.get.claims(mudata.read_h5mu("out.h5mu"))
    pd.testing.assert_frame_equal(claims, op.get.claims(messy))
    assert RESPONSE in set(claims["subject"])


def test_tipping_curves_reach_the_file_and_the_report(messy):
    messy["rna"].write("rna.h5ad")
    Path("priors.json").write_text(json.dumps({"normal": {"df": "inf"}}))
    flags = "--pathways 'my sets.csv' --priors priors.json --n-factors 2 --max-sweeps 600"
    flags += " --chains 2 --n-jobs 1 --key own --tipping --report out.html"
    assert run(flags, "rna.h5ad -o out.h5ad") == 0
    curves = op.get.tipping(anndata.read_h5ad("out.h5ad"), key="own")
    assert set(curves.query("subject == @RESPONSE")["parameter"]) == {"enrichment", "inclusion"}
    assert "Where the pathway claims tip" in Path("out.html").read_text("utf-8")


def test_too_short_a_run_fails_only_when_convergence_is_required(messy, capsys):
    messy["rna"].write("rna.h5ad")
    flags = "--fit-only --n-factors 2 --max-sweeps 30 --n-jobs 1"
    assert run(flags, "rna.h5ad -o first.h5ad") == 0
    assert run(f"{flags} --require-convergence", "rna.h5ad -o second.h5ad") == 4
    assert "Not converged: Factor1" in capsys.readouterr().err
    assert "second.h5ad" in files()


def test_only_the_flags_given_become_keywords(calls):
    run("--layer rna=log --max-features 50 --max-features protein=5 --covariates batch growth")
    assert calls == [
        {
            "layer": {"rna": "log"},
            "max_features": {"rna": 50, "protein": 5, "mutations": 50},
            "covariates": ["batch", "growth"],
            "key_added": "omicsprior",
            "overwrite": False,
            "progress": False,
        }
    ]


@pytest.mark.parametrize(
    ("flags", "names", "message"),
    [
        ("", "absent.h5mu -o out.h5mu", "does not exist"),
        ("", "'my sets.csv' -o out.h5mu", "must be an .h5mu or .h5ad"),
        ("", "study.h5mu -o out.h5ad", "must end in .h5mu"),
        ("", "study.h5mu -o absent/out.h5mu", "not a folder that can be written"),
        ("", "study.h5mu -o study.h5mu", "--overwrite"),
        ("--report study.h5mu --overwrite", None, "must end in .html"),
        ("--report out.html --by absent", None, "no column 'absent'"),
        ("--pathways hallmark", None, "neither a file nor one of go"),
        ("--priors 'my sets.csv'", None, "not valid JSON"),
        ("--max-features many", None, "whole number"),
        ("--layer a --layer b", None, "given twice"),
        ("--tipping", None, "needs --pathways"),
    ],
)
def test_bad_arguments_exit_with_2_before_the_analysis(flags, names, message, calls, capsys):
    assert run(flags, names or "study.h5mu -o out.h5mu") == 2
    assert message in capsys.readouterr().err
    assert (calls, files()) == ([], INPUTS)


def test_bad_data_exit_with_2(capsys):
    Path("cut.h5mu").write_bytes(Path("study.h5mu").read_bytes()[:2000])
    Path("prior.json").write_text('{"enrichment": 0.5}')
    assert [run("", "cut.h5mu -o out.h5mu"), run("--views atac"), run("--prior prior.json")] == [
        2
    ] * 3
    errors = capsys.readouterr().err
    assert all(text in errors for text in ("cannot be read", "no view 'atac'", "prior.json: "))
    assert "Traceback" not in errors


def failing(error):
    def fail(*_, **__):
        raise error

    return fail


def test_missing_programs_exit_with_3(monkeypatch, tmp_path):
    monkeypatch.setenv("OMICSPRIOR_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr(_bridge, "run_query", failing(op.pathways.BioconductorUnavailable("no R")))
    assert run("--pathways go") == 3
    monkeypatch.setattr(cmdstan, "cmdstan_folder", failing(SamplingError("no CmdStan")))
    assert run() == 3


def test_a_failed_chain_exits_with_1(monkeypatch):
    monkeypatch.setattr(op.tl, "sensitivity", failing(SamplingError("killed")))
    assert (run(), files()) == (1, INPUTS)


@pytest.mark.parametrize(("error", "code"), [(SamplingError("x"), 1), (KeyboardInterrupt(), 130)])
def test_failed_tipping_keeps_the_finished_analysis(error, code, monkeypatch, capsys):
    monkeypatch.setattr(op.tl, "sensitivity", lambda data, *_, **__: data.uns.update(done="yes"))
    monkeypatch.setattr(op.tl, "tipping", failing(error))
    flags = "--pathways 'my sets.csv' --tipping --quiet"
    # An output file would stop the same command from resuming.
    assert (run(f"{flags} --checkpoint work"), files()) == (code, INPUTS)
    assert run(flags) == code
    assert mudata.read_h5mu("out.h5mu").uns["done"] == "yes"
    assert "out.h5mu holds the analysis, without tipping points" in capsys.readouterr().err


def test_a_result_in_a_modality_needs_overwrite(messy, calls, capsys):
    messy["rna"].uns["omicsprior"] = {"format_version": 1, "kind": "fit"}
    messy.write("study.h5mu")
    assert (run(), calls) == (2, [])
    assert "--overwrite" in capsys.readouterr().err
    assert run("--overwrite") == 0 and calls[0]["overwrite"]


@pytest.mark.parametrize(
    ("mishap", "code"),
    [
        (failing(OSError(errno.ENOSPC, "full")), 1),
        (lambda: signal.raise_signal(signal.SIGTERM), 130),
    ],
)
def test_a_write_that_is_cut_short_leaves_the_old_file(mishap, code, calls, monkeypatch):
    def write_half(self, path):
        Path(path).write_text("half")
        mishap()

    Path("out.h5mu").write_text("old")
    monkeypatch.setattr(mudata.MuData, "write", write_half)
    assert run("--overwrite") == code
    assert Path("out.h5mu").read_text() == "old"
    assert files() == INPUTS | {"out.h5mu"}
