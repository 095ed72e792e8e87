"""The verdict on a claim that the user states."""

from collections.abc import Sequence
from difflib import get_close_matches
from numbers import Real
from typing import Literal

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData

from omicsprior._arrays import Names
from omicsprior._model import fields as check
from omicsprior._store import DEFAULT_KEY
from omicsprior._summaries import DIRECTIONS
from omicsprior._verdicts.case import Case
from omicsprior._verdicts.claims import Claim, Wording
from omicsprior.tl._reopen import read_analysis, read_case


def check_claim(
    data: AnnData | MuData,
    *,
    factor: str | int,
    feature: str | None = None,
    view: str | None = None,
    pathway: str | Sequence[str] | None = None,
    delta: float | None = None,
    direction: Literal["up", "down"] | None = None,
    key: str = DEFAULT_KEY,
) -> pd.DataFrame:
    """Judge a claim of your own from the stored fits. Nothing is fitted or written.

    Parameters
    ----------
    data
        Holds a result of `sensitivity`.
    factor
        A name such as `"Factor2"`, or its number, counted from 1.
    feature
        The claim is that this feature's loading is beyond `delta` or, with `direction`, that it
        has that sign.
    view
        The feature's view, where several views have a feature of that name.
    pathway
        The claim is that this pathway, or at least one of several, is active on the factor or,
        with `direction`, that its members move that way.
    delta
        By default, that of the analysis. At that value and at 0.01, 0.05, 0.1, 0.2, 0.3 and 0.5 the
        probability is counted from the draws; between them it is a normal approximation.
    direction
        Up or down along the factor.
    key
        The `key_added` of the analysis.

    Returns
    -------
    One row, with the columns of `op.get.claims`. The verdict is `unsupported` when the reference
    fit does not make the claim in the first place.
    """
    if (feature is None) == (pathway is None):
        raise ValueError("Name either a `feature` or a `pathway`.")
    if direction not in (None, "up", "down"):
        raise ValueError(f"`direction` must be 'up' or 'down', not {direction!r}.")
    if delta is not None and (feature is None or direction is not None):
        raise ValueError("`delta` is for a claim about a `feature`, without `direction`.")
    if view is not None and feature is None:
        raise ValueError("`view` says where a `feature` is. Pathways are shared by all views.")
    stored = read_analysis(data, key)
    case = read_case(stored, {name: stored.summary(name) for name in stored.settings})
    k = _factor(factor, case.wording)
    if feature is None:
        merged = dict(stored.table("pathway_aliases")[["alias", "pathway"]].to_numpy().tolist())
        names = sorted({merged.get(name, name) for name in check.names("pathway", pathway)})
        claim = _about_pathways(case, k, names, direction)
    elif direction is None:
        beyond = check.POSITIVE.number("delta", stored.info["delta"] if delta is None else delta)
        claim = case.wording.feature(k, _feature(feature, view, case.wording), beyond)
    else:
        sign = 1 if direction == "up" else -1
        claim = case.wording.sign(k, _feature(feature, view, case.wording), sign)
    return case.stated(claim)


def _about_pathways(case: Case, k: int, names: Sequence[str], direction: str | None) -> Claim:
    found, wording = case.reference.pathways, case.wording
    if not names or (direction is not None and len(names) > 1):
        raise ValueError("Name at least one `pathway`, and exactly one with `direction`.")
    members = [_position("pathway", name, wording.pathways) for name in names]
    members.sort(key=lambda g: -found.probability[g, k])
    if direction is not None:
        return wording.direction(
            k, members[0], found.view[members[0], k], DIRECTIONS.index(direction)
        )
    return wording.group(k, tuple(members)) if members[1:] else wording.pathway(k, members[0])


def _factor(factor: str | int, wording: Wording) -> int:
    name = f"Factor{float(factor):g}" if isinstance(factor, Real) else str(factor)
    return _position("factor", name, wording.factors)


def _feature(name: str, view: str | None, wording: Wording) -> int:
    rows = np.arange(len(wording.features))
    if view is not None:
        rows = rows[wording.feature_view == _position("view", view, wording.views)]
    first = rows[_position("feature", name, wording.features[rows])]
    views = wording.views[wording.feature_view[rows[wording.features[rows] == name]]]
    if len(views) > 1:
        raise ValueError(f"{name!r} is in the views {views.tolist()}. Name one with `view=`.")
    return int(first)


def _position(what: str, name: str, names: Names) -> int:
    if not (found := np.flatnonzero(names == name)).size:
        like = get_close_matches(str(name), names.tolist()) or names[:3].tolist()
        raise ValueError(f"No {what} {name!r} was fitted. There are, for example, {like}.")
    return int(found[0])
