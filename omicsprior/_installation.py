"""Whether CmdStan, the compiler, the cache and R work, and the cure if not."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from omicsprior._cache import cache_folder
from omicsprior.pathways import BioconductorUnavailable, _bridge

_R_PACKAGES = {"AnnotationDbi": "all look-ups", "org.Hs.eg.db": "human genes", "GO.db": "GO"}
_GET_COMPILER = (
    "With conda: `conda install -c conda-forge cxx-compiler make`. Otherwise: "
    + {
        "darwin": "`xcode-select --install`.",
        "win32": "`python -m cmdstanpy.install_cxx_toolchain`.",
    }.get(sys.platform, "install g++ and make, or load a compiler module.")
    + " A cache filled by `omicsprior prepare` needs no compiler."
)


class NotInstalledError(RuntimeError):
    """A program that is needed is missing or does not work."""


def show_checks(*, require_r: bool) -> bool:
    """Print a line for each check, and tell whether all that is needed works."""
    passed = [
        _show("CmdStan", require_stanc, needed=True),
        _show("Compiler", require_compiler, needed=True),
        _show("Cache", require_cache, needed=True),
        _show("R", _bridge.r_version, needed=require_r),
        _show("Bioconductor", require_bioconductor, needed=require_r),
    ]
    return all(passed)


def _show(name: str, check: Callable[[], str], *, needed: bool) -> bool:
    try:
        status, text = "ok", check()
    except (NotInstalledError, BioconductorUnavailable) as error:
        status, text = "FAILED" if needed else "optional", str(error)
    sys.stdout.write(f"{status:<9}{name:<14}{text}\n")
    return status != "FAILED"


def require_cmdstan() -> Path:
    from omicsprior._engine.cmdstan import SamplingError, cmdstan_folder

    try:
        return cmdstan_folder()
    except SamplingError as error:
        raise NotInstalledError(str(error)) from error


def require_stanc() -> str:
    folder = require_cmdstan()
    cure = "Install it again with `python -m cmdstanpy.install_cmdstan`, or correct CMDSTAN."
    return f"{_output([str(folder / 'bin' / 'stanc'), '--version'], cure).strip()} in {folder}"


def require_compiler() -> str:
    """Build a tiny program with the compiler that CmdStan's makefile names."""
    try:
        folder = require_cmdstan()
    except NotInstalledError as error:
        raise NotInstalledError("It cannot be checked until CmdStan is found.") from error
    make = [os.environ.get("MAKE", "make"), "-s", "-C", str(folder), "print-CXX"]
    compiler = _output(make, _GET_COMPILER).rpartition("CXX = ")[2].split()
    with tempfile.TemporaryDirectory() as scratch:
        source, built = Path(scratch, "check.cpp"), Path(scratch, "check.exe")
        source.write_text("#include <optional>\nint main() { return *std::optional<int>(0); }\n")
        _output([*compiler, "-std=c++17", str(source), "-o", str(built)], _GET_COMPILER)
    return _output([*compiler, "--version"], _GET_COMPILER).partition("\n")[0]


def _output(command: list[str], cure: str) -> str:
    """What a program prints when it is run as it would be during compiling."""
    from omicsprior._engine.cmdstan import toolchain_path

    path = toolchain_path()
    program = shutil.which(command[0], path=path)
    if program is None:
        raise NotInstalledError(f"{command[0]} was not found. {cure}")
    done = subprocess.run(
        [program, *command[1:]],
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise NotInstalledError(f"{program} failed: {done.stderr.strip()[-500:]} {cure}")
    return done.stdout


def require_cache() -> str:
    folder = cache_folder("")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise NotInstalledError(
            f"{folder} cannot be written to ({error.strerror}). Set OMICSPRIOR_CACHE to a folder "
            "that can."
        ) from error
    return str(folder)


def require_bioconductor() -> str:
    found, missing = [], []
    for package, purpose in _R_PACKAGES.items():
        try:
            version = _bridge.run_query("versions", package)["packages"]["version"].iloc[0]
            found.append(f"{package} {version}")
        except BioconductorUnavailable:
            missing.append((package, purpose))
    if missing:
        lacking = ", ".join(f"{package} (for {purpose})" for package, purpose in missing)
        names = ", ".join(f'"{package}"' for package, _ in missing)
        raise NotInstalledError(
            f"Not found: {lacking}. In R: `BiocManager::install(c({names}))`. Pathway files work "
            "without them."
        )
    return ", ".join(found)
