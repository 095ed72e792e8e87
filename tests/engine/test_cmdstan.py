"""The cache of compiled programs, with a stand-in for the compiler."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from omicsprior._engine import cmdstan


@pytest.fixture
def compiled(tmp_path, monkeypatch):
    """The flags of each build."""
    builds = []

    def compile_slowly(sources, name, flags, target):
        builds.append(flags)
        time.sleep(0.05)
        target.write_text(flags)

    monkeypatch.setenv("OMICSPRIOR_CACHE", str(tmp_path / "a cache"))
    monkeypatch.setattr(cmdstan, "_compile", compile_slowly)
    monkeypatch.setattr(cmdstan, "cpu_features", lambda: {"AVX2", "FMA3", "AVX512_SKX"})
    return builds


def test_callers_at_once_share_one_build(compiled):
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(cmdstan.executable, ["gibbs"] * 3))) == 1
    assert len(compiled) == 1


def test_an_older_cpu_never_gets_a_newer_ones_build(compiled, monkeypatch):
    assert "avx512" in cmdstan.executable("gibbs").read_text()
    monkeypatch.setattr(cmdstan, "cpu_features", lambda: {"AVX2", "FMA3"})
    assert "-mavx2" in cmdstan.executable("gibbs").read_text()
    monkeypatch.setattr(cmdstan, "cpu_features", lambda: {"AVX2"})
    assert "avx" not in cmdstan.executable("gibbs").read_text()


def test_a_cache_prepared_on_an_older_cpu_serves_a_newer_one_after_a_move(
    compiled, tmp_path, monkeypatch
):
    cmdstan.executable("gibbs", portable=True)
    monkeypatch.setenv("OMICSPRIOR_CACHE", str((tmp_path / "a cache").rename(tmp_path / "moved")))
    assert cmdstan.executable("gibbs").is_relative_to(tmp_path / "moved")
    assert len(compiled) == 1


def test_changed_sources_get_a_build_of_their_own(compiled, tmp_path):
    for text in ("one", "two"):
        (tmp_path / text).mkdir()
        (tmp_path / text / "gibbs.stan").write_text(text)
        cmdstan.executable("gibbs", sources=tmp_path / text)
    assert len(compiled) == 2


def compile_command(tmp_path, monkeypatch):
    """The words of the command with which make would compile the sampler."""

    def dry_run(source, cpp_options):
        options = [f"{name}={value}" for name, value in cpp_options.items()]
        command = ["make", "-n", *options, source.with_suffix("")]
        source.write_bytes(subprocess.check_output(command, cwd=cmdstan.cmdstan_folder()))
        return source

    monkeypatch.setenv("OMICSPRIOR_CACHE", str(tmp_path))
    monkeypatch.setattr(cmdstan.cmdstanpy, "compile_stan_file", dry_run)
    lines = cmdstan.executable("gibbs").read_text().splitlines()
    return next(line for line in lines if "-DSTAN_NO_RANGE_CHECKS" in line).split()


def test_variables_in_the_users_shell_do_not_set_the_optimisation(tmp_path, monkeypatch):
    monkeypatch.setenv("O", "results")
    monkeypatch.setenv("CPPFLAGS", "-O2")
    levels = [word for word in compile_command(tmp_path, monkeypatch) if word.startswith("-O")]
    assert levels[-1] == "-O3" and "-Oresults" not in levels


@pytest.mark.parametrize("maker", ["Free Software Foundation", "LLVM"])
def test_the_gnu_compiler_builds_on_every_core_whatever_its_name(maker, tmp_path, monkeypatch):
    compiler = tmp_path / "c++"
    compiler.write_text(f"#!/bin/sh\necho 14.4.0 {maker}\n")
    compiler.chmod(0o755)
    monkeypatch.setenv("CXX", str(compiler))
    in_parallel = any(word.startswith("-flto=") for word in compile_command(tmp_path, monkeypatch))
    assert in_parallel == (maker != "LLVM" and sys.platform == "linux")


def test_hidden_copies_and_line_endings_leave_the_digest_alone(tmp_path):
    clean, messy = tmp_path / "clean", tmp_path / ".messy"
    (messy / ".ipynb_checkpoints").mkdir(parents=True)
    clean.mkdir()
    (clean / "gibbs.stan").write_bytes(b"data {}\n")
    (messy / "gibbs.stan").write_bytes(b"data {}\r\n")
    (messy / "._gibbs.stan").write_bytes(b"\x00\x05\x16\x07\xb0")
    (messy / ".ipynb_checkpoints" / "gibbs-checkpoint.stan").write_text("older")
    assert cmdstan.source_digest(messy) == cmdstan.source_digest(clean)
