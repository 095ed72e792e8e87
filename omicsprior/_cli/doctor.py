"""Check CmdStan, the compiler, the cache and R, and say how to mend each."""

import argparse

from omicsprior._cli.exits import Exit
from omicsprior._installation import show_checks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--require-r", action="store_true", help="fail if R is missing, too")


def execute(args: argparse.Namespace) -> Exit:
    return Exit.OK if show_checks(require_r=args.require_r) else Exit.NOT_INSTALLED
