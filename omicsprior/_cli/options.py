"""The flags of `run` that become keywords of `op.tl.sensitivity`."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from omicsprior._model.prior import Prior

_BY_VIEW = {
    "layer": (str, "the layer to use in place of X"),
    "likelihood": (str, "gaussian, binary or counts (default: from the values)"),
    "transform": (str, "for example log1p"),
    "features": (str, "a true/false column of var, such as highly_variable"),
    "max_features": (int, "keep this many of the most variable features"),
    "size_factors": (str, "for counts: total, none or a column of obs"),
    "gene_column": (str, "the column of var that names each feature's gene"),
    "feature_map": (Path, "a table from features to genes"),
}
_DATA: dict[str, dict[str, Any]] = {
    "views": dict(nargs="+", metavar="VIEW", help="the modalities to fit (default: all)"),
    "covariates": dict(nargs="+", metavar="COLUMN", help="known effects, as columns of obs"),
    "donor": dict(metavar="COLUMN", help="the column of obs that groups dependent samples"),
    "group": dict(metavar="COLUMN", help="report variance explained by this column of obs"),
    "min_size": dict(type=int, metavar="N", help="fewest measured genes in a pathway"),
    "max_size": dict(type=int, metavar="N", help="most measured genes in a pathway"),
}
_SAMPLING: dict[str, dict[str, Any]] = {
    "n_factors": dict(type=int, metavar="N", help="the number of factors"),
    "delta": dict(type=float, help="the smallest loading that matters"),
    "seed": dict(type=int, metavar="N", help="the same seed gives the same answer"),
    "chains": dict(type=int, metavar="N", help="chains for each prior"),
    "max_sweeps": dict(type=int, metavar="N", help="the budget of each chain"),
    "n_jobs": dict(type=int, metavar="N", help="chains at once (default: the cores allowed)"),
    "checkpoint": dict(type=Path, metavar="FOLDER", help="keep finished work here, to resume"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    by_view = parser.add_argument_group("views", "Give VALUE, or repeat the flag with VIEW=VALUE.")
    for name, (_, text) in _BY_VIEW.items():
        by_view.add_argument(_flag(name), action="append", metavar="[VIEW=]VALUE", help=text)
    for title, flags in (("data", _DATA), ("model and sampling", _SAMPLING)):
        group = parser.add_argument_group(title)
        for name, settings in flags.items():
            group.add_argument(_flag(name), **settings)
    priors = parser.add_argument_group("priors", "JSON files with the fields of op.Prior.")
    priors.add_argument("--prior", type=Path, metavar="FILE", help="the reference prior")
    others = priors.add_mutually_exclusive_group()
    others.add_argument("--priors", type=Path, metavar="FILE", help="the other priors, by name")
    others.add_argument("--fit-only", action="store_true", help="one fit, and so no verdicts")


def keywords(args: argparse.Namespace, views: Sequence[str]) -> dict[str, Any]:
    """Only what was given, so that the defaults are the library's."""
    given = {name: getattr(args, name) for name in (*_DATA, *_SAMPLING, "organism")}
    for name in _BY_VIEW:
        given[name] = _by_view(name, getattr(args, name) or [], views)
    if args.prior:
        given["prior"] = _prior(_json_object(args.prior), str(args.prior))
    if args.priors:
        given["priors"] = {
            name: _prior(fields, f"{name!r} in {args.priors}")
            for name, fields in _json_object(args.priors).items()
        }
    return {name: value for name, value in given.items() if value is not None}


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _by_view(name: str, items: Sequence[str], views: Sequence[str]) -> Any:
    """One value, or a mapping from view to value in which a bare value serves the other views."""
    convert, _ = _BY_VIEW[name]
    values = {}
    for item in items:
        view, value = item.split("=", 1) if "=" in item else (None, item)
        if view in values:
            raise ValueError(f"{_flag(name)} is given twice for {view or 'all views'}.")
        try:
            values[view] = convert(value)
        except ValueError as error:
            raise ValueError(f"{_flag(name)} must be a whole number, not {value!r}.") from error
    shared = values.pop(None, None)
    if not values:
        return shared
    return values if shared is None else dict.fromkeys(views, shared) | values


def _json_object(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path} is not valid JSON: {error}") from error
    if not isinstance(content, dict):
        raise ValueError(f"{path} must hold one JSON object, in braces.")
    return content


def _prior(fields: Any, where: str) -> Prior:
    if not isinstance(fields, dict):
        raise ValueError(f'{where} must be an object such as {{"enrichment": 15}}.')
    try:
        return Prior.from_json(json.dumps(fields))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{where}: {error}") from error
