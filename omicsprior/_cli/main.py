"""Parsing the command line, and turning errors into messages and exit codes."""

import argparse
import logging
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version

from omicsprior._cli import doctor, prepare, report, run
from omicsprior._cli.exits import Exit
from omicsprior._installation import NotInstalledError
from omicsprior.pathways import BioconductorUnavailable

_COMMANDS = {"run": run, "report": report, "prepare": prepare, "doctor": doctor}
_EXITS: tuple[tuple[tuple[type[Exception], ...], Exit], ...] = (
    ((NotInstalledError, BioconductorUnavailable), Exit.NOT_INSTALLED),
    ((ValueError, TypeError, KeyError, FileNotFoundError, IsADirectoryError), Exit.BAD_INPUT),
    ((RuntimeError, OSError, MemoryError), Exit.FAILED),
)
_EPILOG = (
    "Exit codes: 0 done; 1 failed while running; 2 bad arguments or data; 3 CmdStan, the compiler "
    "or R is missing; 4 not converged (with --require-convergence); 130 interrupted."
)

logger = logging.getLogger("omicsprior")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    args = parser().parse_args(arguments)
    with _messages_to_stderr(args.quiet), _terminate_as_interrupt():
        try:
            return int(_COMMANDS[args.command].execute(args))
        except KeyboardInterrupt:
            logger.error("Interrupted.")
            return int(Exit.INTERRUPTED)
        except Exception as error:
            code = next((code for kinds, code in _EXITS if isinstance(error, kinds)), None)
            if code is None:
                raise
            message = error.args[0] if isinstance(error, KeyError) else error
            logger.error("Error: %s", message, exc_info=args.traceback)
            return int(code)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="omicsprior",
        description="Find factors and their pathways, and tell which survive a change of prior.",
        epilog=_EPILOG,
    )
    top.add_argument("--version", action="version", version=f"omicsprior {version('omicsprior')}")
    commands = top.add_subparsers(dest="command", required=True)
    for name, module in _COMMANDS.items():
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(command)
        command.add_argument("-q", "--quiet", action="store_true", help="show only warnings")
        command.add_argument("--traceback", action="store_true", help="show where an error arose")
    return top


@contextmanager
def _messages_to_stderr(quiet: bool) -> Iterator[None]:
    handler, level = logging.StreamHandler(sys.stderr), logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.WARNING if quiet else logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


@contextmanager
def _terminate_as_interrupt() -> Iterator[None]:
    """Schedulers end a job with SIGTERM; chains and partial files must go with it."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
