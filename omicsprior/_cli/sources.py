"""What `--pathways` can name."""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from omicsprior import pathways

SOURCES: dict[str, Callable[..., pd.DataFrame]] = {
    "go": partial(pathways.go, "BP"),
    "go:mf": partial(pathways.go, "MF"),
    "go:cc": partial(pathways.go, "CC"),
    "kegg": pathways.kegg,
    "progeny": pathways.progeny,
    "reactome": pathways.reactome,
    "regulons": pathways.regulons,
}


def add_arguments(parser: argparse._ActionsContainer, purpose: str) -> None:
    parser.add_argument(
        "--pathways",
        action="append",
        default=[],
        metavar="SOURCE",
        help=f"{', '.join(SOURCES)}{purpose}",
    )
    parser.add_argument("--organism", help="a common or Latin name, or an OrgDb (default: human)")


def source_name(source: str) -> str | None:
    name = source.lower().removesuffix(":bp")
    return name if name in SOURCES else None


def load(sources: Sequence[str], organism: str | None) -> pd.DataFrame | None:
    tables = [_load_one(source, organism or "human") for source in sources]
    return pathways.merge(*tables) if len(tables) > 1 else next(iter(tables), None)


def _load_one(source: str, organism: str) -> pd.DataFrame:
    if name := source_name(source):
        return SOURCES[name](organism=organism)
    if not Path(source).is_file():
        raise ValueError(
            f"--pathways {source}: neither a file nor one of {', '.join(SOURCES)}. "
            "If it is a file, check that you may enter its folder."
        )
    return pathways.read(source)
