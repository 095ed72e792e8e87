"""Analyse a study, and write it with its results."""

import argparse
import logging
import sys
from pathlib import Path
from typing import Any

import omicsprior as op
from omicsprior import _study_files
from omicsprior._cli import options, sources
from omicsprior._cli.exits import Exit
from omicsprior._inputs import modalities
from omicsprior._installation import require_cmdstan
from omicsprior._report import HTML_SUFFIXES, report
from omicsprior._report.page import check_columns

logger = logging.getLogger("omicsprior")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("study", type=Path, help="an .h5mu or .h5ad file")
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="of the same type")
    add("--report", type=Path, metavar="FILE", help="also write an HTML report")
    add("--by", nargs="+", metavar="COLUMN", help="columns of obs to plot the report's scores by")
    add("--overwrite", action="store_true", help="replace output files and results in the study")
    add("--key", default="omicsprior", help="the name of the results in the object")
    add("--tipping", action="store_true", help="also find where each pathway claim tips")
    add(
        "--require-convergence",
        action="store_true",
        help="exit with 4, after writing, if a factor of the reference fit has not converged",
    )
    sources.add_arguments(parser, ", or a GMT, CSV, TSV or xlsx file; repeat to merge several")
    options.add_arguments(parser)


def execute(args: argparse.Namespace) -> Exit:
    if args.tipping and (args.fit_only or not args.pathways):
        raise ValueError("--tipping needs --pathways, and cannot go with --fit-only.")
    if args.by and not args.report:
        raise ValueError("--by needs --report.")
    data = _study_files.read(args.study)
    _study_files.check_output(args.output, [args.study.suffix.lower()], overwrite=args.overwrite)
    if args.report:
        _study_files.check_output(args.report, HTML_SUFFIXES, overwrite=args.overwrite)
        check_columns(data, args.by or [])
    if not args.overwrite and any(args.key in p.uns for p in (data, *modalities(data).values())):
        raise ValueError(f"{args.study} holds results already. Pass another --key, or --overwrite.")
    keywords = options.keywords(args, args.views or list(modalities(data)))
    require_cmdstan()
    pathways = sources.load(args.pathways, args.organism)

    progress = not args.quiet and sys.stderr.isatty()
    analyse = op.tl.fit if args.fit_only else op.tl.sensitivity
    analyse(
        data, pathways, key_added=args.key, progress=progress, overwrite=args.overwrite, **keywords
    )
    if args.tipping:
        _add_tipping(data, args, progress)

    _study_files.write(data, args.output)
    logger.info("Wrote %s", args.output)
    if args.report:
        logger.info(
            "Wrote %s", report(data, args.report, key=args.key, title=args.study.stem, by=args.by)
        )
    return (
        Exit.NOT_CONVERGED if args.require_convergence and _unconverged(data, args.key) else Exit.OK
    )


def _add_tipping(data: Any, args: argparse.Namespace, progress: bool) -> None:
    """The analysis is saved first, unless a checkpoint has it: a file would stop the rerun."""
    if not args.checkpoint:
        _study_files.write(data, args.output)
    try:
        op.tl.tipping(
            data, key=args.key, n_jobs=args.n_jobs, checkpoint=args.checkpoint, progress=progress
        )
    except BaseException:
        if not args.checkpoint:
            logger.warning("%s holds the analysis, without tipping points.", args.output)
        raise


def _unconverged(data: Any, key: str) -> list[str]:
    factors = op.get.diagnostics(data, key=key).query("setting == 'reference' and alive")
    names = list(factors["factor"][~factors["converged"]])
    if names:
        logger.error(
            "Not converged: %s. Raise --max-sweeps or fit fewer factors.", ", ".join(names)
        )
    return names
