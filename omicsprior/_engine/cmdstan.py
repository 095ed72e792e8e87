"""The one module that knows cmdstanpy: compiling into the cache, and running a program."""

import hashlib
import logging
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

import cmdstanpy
import joblib
import numpy as np
import psutil
from filelock import FileLock

from omicsprior._cache import cache_folder
from omicsprior._files import whole_file
from omicsprior._resources import source_folder

logger = logging.getLogger("omicsprior")

# The best first, each with the CPU features that it needs. Eigen allocates differently under them
# than in CmdStan's prebuilt object file, so it is renamed to keep the linker from mixing the two.
# NUTS passes Eigen vectors between them, so it is always portable.
_LEVELS = {
    "avx512": ({"AVX512_SKX"}, "-mavx512f -mavx512dq -mavx512vl -mfma -DEigen=EigenAvx"),
    "avx2": ({"AVX2", "FMA3"}, "-mavx2 -mfma -DEigen=EigenAvx"),
}
# They come last, so they overrule the -O2 that an activated conda environment sets.
_FLAGS = "-O3 -fno-math-errno -fno-trapping-math -DEIGEN_NO_DEBUG"
# Make expands this. Stan's own CXX_TYPE goes by the name, and does not know conda's `c++` for GCC.
_IS_LINUX_GCC = "$(and $(filter Linux,$(OS)),$(findstring Free Software,$(shell $(CXX) --version)))"
_ONE_ITERATION = (
    *("method=sample", "algorithm=fixed_param", "num_samples=1", "num_warmup=0"),
    *("adapt", "engaged=0"),
)
_BUFFER = 1 << 20
_SOURCES = source_folder("stan")


class SamplingError(RuntimeError):
    """Stan could not be compiled or did not finish."""


def cmdstan_folder() -> Path:
    """The CmdStan in use: `$CMDSTAN`, else this Python's conda environment's, else cmdstanpy's."""
    for inside in ("bin/cmdstan", "Library/bin/cmdstan"):
        if not os.environ.get("CMDSTAN") and Path(sys.prefix, inside).is_dir():
            cmdstanpy.set_cmdstan_path(str(Path(sys.prefix, inside)))
    try:
        return Path(cmdstanpy.cmdstan_path())
    except ValueError as error:
        raise SamplingError(
            "CmdStan was not found. Install it with `conda install -c conda-forge cmdstan "
            "cxx-compiler make` or `python -m cmdstanpy.install_cmdstan`, or point the CMDSTAN "
            "environment variable at it."
        ) from error


def version() -> str:
    cmdstan_folder()
    return ".".join(map(str, cmdstanpy.cmdstan_version() or ()))


def toolchain_path() -> str:
    """The PATH to compile with. Conda's CmdStan links only with its own environment's compiler."""
    beside = cmdstan_folder().parent
    own = [str(beside)] if shutil.which("make", path=beside) else []
    return os.pathsep.join([*own, os.environ.get("PATH", "")])


def cpu_features() -> set[str]:
    features = np._core._multiarray_umath.__cpu_features__  # type: ignore[attr-defined]
    return {name for name, present in features.items() if present}


def _source_files(sources: Path, pattern: str = "*.stan") -> list[Path]:
    """Relative paths, without the hidden copies that Jupyter and macOS leave behind."""
    found = sorted(path.relative_to(sources) for path in sources.rglob(pattern))
    return [path for path in found if not any(part.startswith(".") for part in path.parts)]


@cache
def source_digest(sources: Path = _SOURCES, pattern: str = "*.stan") -> str:
    # As text, so that the line endings of a Windows checkout make no difference.
    texts = ((sources / path).read_text("utf-8") for path in _source_files(sources, pattern))
    return hashlib.sha256("".join(texts).encode()).hexdigest()


def executable(name: str, *, portable: bool = False, sources: Path = _SOURCES) -> Path:
    """The compiled program, built on first use.

    A CPU takes the best build in the cache that it can run, and else compiles the best for itself,
    or the `portable` one. So nodes with different CPUs can share a cache.
    """
    flags = [_FLAGS, *(own for _, own in _LEVELS.values())]
    built_by = f"{cmdstan_folder()} {version()} {flags} {source_digest(sources)}"
    folder = cache_folder("stan") / hashlib.sha256(built_by.encode()).hexdigest()[:16]
    usable = set() if portable or name == "nuts" else cpu_features()
    levels = {level: own for level, (needed, own) in _LEVELS.items() if needed <= usable}
    levels["portable"] = ""
    suffix = cmdstanpy.utils.EXTENSION
    builds = {
        folder / f"{name}_{sys.platform}_{platform.machine()}_{level}{suffix}": own
        for level, own in levels.items()
    }
    target = next((path for path in builds if path.exists()), next(iter(builds)))
    if not target.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f"{name}.lock"):
            if not target.exists():
                _compile(sources, name, f"{_FLAGS} {builds[target]}", target)
    return target


def _compile(sources: Path, name: str, flags: str, target: Path) -> None:
    logger.warning("Compiling the %s program into %s. This happens once.", name, target.parent)
    _silence_cmdstanpy()
    with tempfile.TemporaryDirectory() as scratch, _environment(PATH=toolchain_path()):
        for path in _source_files(sources):
            Path(scratch, path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(sources / path, Path(scratch, path))
        # Optimising at link time lets GCC use every core.
        in_parallel = f"$(if {_IS_LINUX_GCC},-flto={joblib.cpu_count()})"
        options = {
            "CXXFLAGS_PROGRAM": f"{flags} -DSTAN_NO_RANGE_CHECKS {in_parallel}",
            "LDFLAGS_FLTO": in_parallel,
            "PRECOMPILED_HEADERS": "false",
            "O": "3",  # or make would take any variable of that name from the user's shell
        }
        try:
            built = cmdstanpy.compile_stan_file(Path(scratch, f"{name}.stan"), cpp_options=options)
        except (ValueError, RuntimeError) as error:
            raise SamplingError(
                f"Compiling failed; try `omicsprior doctor`.\n{str(error)[-1500:]}"
            ) from error
        with whole_file(target) as partial:
            shutil.copy(built, partial)


@contextmanager
def _environment(**values: str) -> Iterator[None]:
    before = {name: os.environ.get(name, "") for name in values}
    os.environ.update(values)
    try:
        yield
    finally:
        os.environ.update(before)


def _silence_cmdstanpy() -> None:
    """It announces every run; its failures reach the user as exceptions."""
    cmdstanpy.utils.get_logger().setLevel(logging.CRITICAL)


@contextmanager
def _scratch(data: Sequence[bytes], tag: str) -> Iterator[Path]:
    """A folder that holds `data.json`."""
    _silence_cmdstanpy()
    with tempfile.TemporaryDirectory(prefix=tag) as folder:
        with _running(), Path(folder, "data.json").open("wb") as file:
            file.writelines(data)
        yield Path(folder)


@contextmanager
def _running() -> Iterator[None]:
    try:
        yield
    except (RuntimeError, ValueError, OSError) as error:
        raise SamplingError(
            "A chain stopped before it finished. It may have been killed, or have run out of "
            f"memory or of space in {tempfile.gettempdir()}.\n{str(error)[:600]}"
        ) from error


@cache
def _model(program: Path) -> cmdstanpy.CmdStanModel:
    """Making it checks the program, and on Windows puts its libraries on the PATH."""
    return cmdstanpy.CmdStanModel(exe_file=program)


@contextmanager
def printed(
    program: Path, data: Sequence[bytes], seed: int, tag: str = "omicsprior"
) -> Iterator[BinaryIO]:
    """The lines that one `fixed_param` iteration prints.

    `CmdStanModel.sample` would pass every line through Python and search it for errors, which
    costs a fifth as much as the sampling. So this run writes straight to a file.
    """
    with _scratch(data, tag) as folder, (folder / "printed").open("w+b", _BUFFER) as lines:
        with _running():
            _print_into(lines, program, folder, seed)
        lines.seek(0)
        yield lines


def _print_into(lines: BinaryIO, program: Path, folder: Path, seed: int) -> None:
    command = [str(_model(program).exe_file), *_ONE_ITERATION, "random", f"seed={seed}"]
    command += ["data", f"file={folder / 'data.json'}", "output", f"file={folder / 'out.csv'}"]
    ended = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=lines, stderr=lines)
    lines.seek(max(0, lines.seek(0, os.SEEK_END) - 600))
    last = lines.read()
    if ended.returncode or b"finished" not in last.splitlines():
        raise RuntimeError(f"Exit code {ended.returncode}. {last.decode(errors='replace')}")


def nuts_draws(
    program: Path, data: Sequence[bytes], seed: int, tag: str, **options: Any
) -> dict[str, Any]:
    """One chain of NUTS: every variable's draws, and the sampler's own."""
    with _scratch(data, tag) as folder, _running():
        options |= {"chains": 1, "seed": seed, "output_dir": folder, "show_progress": False}
        run = _model(program).sample(str(folder / "data.json"), **options)
        return run.stan_variables() | run.method_variables()


def kill_runs(tag: str) -> None:
    """End this process's Stan runs that were started with `tag`."""
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if any(tag in argument for argument in child.cmdline()):
                child.kill()
