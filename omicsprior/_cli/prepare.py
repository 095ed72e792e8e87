"""Compile the sampler and cache annotations, for jobs with no compiler, R or network."""

import argparse
import logging

from omicsprior import pathways
from omicsprior._cache import cache_folder
from omicsprior._cli import sources
from omicsprior._cli.exits import Exit
from omicsprior._installation import NotInstalledError, require_cache

logger = logging.getLogger("omicsprior")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    sources.add_arguments(parser, "; repeat for several")
    add = parser.add_argument
    add("--gene-ids", action="store_true", help="cache gene identifiers, to match Ensembl ids")
    add("--nuts", action="store_true", help='also compile the program of method="nuts"')
    add("--no-compile", action="store_true", help="cache annotations only")


def execute(args: argparse.Namespace) -> Exit:
    if unknown := [name for name in args.pathways if not sources.source_name(name)]:
        raise ValueError(
            f"--pathways {unknown[0]}: choose from {', '.join(sources.SOURCES)}. A pathway file "
            "needs no preparing; pass --gene-ids if its gene names differ from the data's."
        )
    if args.nuts and args.no_compile:
        raise ValueError("--nuts cannot go with --no-compile.")
    require_cache()
    for name in args.pathways:
        sources.load([name], args.organism)
        logger.info("Cached %s", name)
    if args.pathways or args.gene_ids or args.organism:
        pathways.gene_ids(args.organism or "human")
        logger.info("Cached gene identifiers")
    if not args.no_compile:
        for program in ("gibbs", "nuts") if args.nuts else ("gibbs",):
            _compile(program)
    logger.info("Ready. Jobs find all this with OMICSPRIOR_CACHE=%s", cache_folder(""))
    return Exit.OK


def _compile(program: str) -> None:
    from omicsprior._engine.cmdstan import SamplingError, executable

    try:
        # This CPU's build comes first: once a portable one exists, it would be taken instead.
        for built in dict.fromkeys([executable(program), executable(program, portable=True)]):
            logger.info("Compiled %s", built)
    except SamplingError as error:
        raise NotInstalledError(str(error)) from error
