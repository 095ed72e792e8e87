"""Write the HTML report of a study that has been analysed."""

import argparse
import logging
from pathlib import Path

from omicsprior import _study_files
from omicsprior._cli.exits import Exit
from omicsprior._report import HTML_SUFFIXES, report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("study", type=Path, help="an .h5mu or .h5ad file that holds results")
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="the HTML file to write")
    add("--by", nargs="+", metavar="COLUMN", help="columns of obs to plot the scores by")
    add("--title", help="the heading (default: the study's file name)")
    add("--key", default="omicsprior", help="the name of the results in the object")
    add("--overwrite", action="store_true", help="replace the output file")


def execute(args: argparse.Namespace) -> Exit:
    _study_files.check_output(args.output, HTML_SUFFIXES, overwrite=args.overwrite)
    data, title = _study_files.read(args.study), args.title or args.study.stem
    written = report(data, args.output, key=args.key, title=title, by=args.by)
    logging.getLogger("omicsprior").info("Wrote %s", written)
    return Exit.OK
