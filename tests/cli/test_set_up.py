"""`omicsprior doctor` and `omicsprior prepare`."""

import pytest

import omicsprior as op
from omicsprior._cli import main
from omicsprior._engine import cmdstan
from omicsprior.pathways import _bridge


@pytest.fixture
def no_r(monkeypatch):
    def unavailable(*_):
        raise op.pathways.BioconductorUnavailable("R was not found. Install R.")

    return lambda: monkeypatch.setattr(_bridge, "run_query", unavailable)


def doctor(capsys, *flags):
    code = main(["doctor", *flags])
    lines = (line.split(maxsplit=2) for line in capsys.readouterr().out.splitlines())
    return code, {name: f"{status} {text}" for status, name, text in lines}


def test_r_is_optional_unless_required(no_r, capsys):
    no_r()
    code, said = doctor(capsys)
    assert code == 0
    assert all(said[name].startswith("ok") for name in ("CmdStan", "Compiler", "Cache"))
    assert said["R"] == "optional R was not found. Install R."
    assert "BiocManager::install" in said["Bioconductor"]
    assert doctor(capsys, "--require-r")[0] == 3


@pytest.mark.parametrize(
    ("variable", "check", "cure"),
    [
        ("CMDSTAN", "CmdStan", "install_cmdstan"),
        ("CXX", "Compiler", "cxx-compiler"),
        ("MAKE", "Compiler", "cxx-compiler"),
        ("OMICSPRIOR_CACHE", "Cache", "Set OMICSPRIOR_CACHE"),
    ],
)
def test_each_fault_comes_with_its_cure(variable, check, cure, no_r, tmp_path, monkeypatch, capsys):
    no_r()
    (tmp_path / "file").touch()
    monkeypatch.setenv(variable, str(tmp_path / "file" / "absent"))
    code, said = doctor(capsys)
    assert code == 3
    assert said[check].startswith("FAILED")
    assert cure in said[check]


def test_prepare_builds_for_this_cpu_and_then_for_any(monkeypatch):
    built = []
    monkeypatch.setattr(
        cmdstan, "executable", lambda name, portable=False: built.append((name, portable))
    )
    assert main(["prepare"]) == 0
    assert built == [("gibbs", False), ("gibbs", True)]


def test_a_prepared_cache_can_be_moved_to_a_machine_without_r(no_r, tmp_path, monkeypatch):
    pytest.importorskip("rpy2")
    monkeypatch.setenv("OMICSPRIOR_CACHE", str(tmp_path / "login"))
    assert main(["prepare", "--no-compile", "--pathways", "kegg"]) == 0
    monkeypatch.setenv("OMICSPRIOR_CACHE", str((tmp_path / "login").rename(tmp_path / "node")))
    no_r()
    assert "TP53" in set(op.pathways.kegg()["feature"])
    assert "ENSG00000141510" in set(op.pathways.gene_ids()["id"])


def test_prepare_refuses_a_source_it_does_not_know(capsys):
    assert main(["prepare", "--pathways", "sets.gmt"]) == 2
    assert "needs no preparing" in capsys.readouterr().err
