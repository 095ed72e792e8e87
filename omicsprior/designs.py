"""Sets of named priors, for `priors=` of `tl.sensitivity` and `tl.add_settings`.

Each function returns a dict from name to `Prior`. Join several with `|`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from itertools import product
from math import prod
from typing import Any

import numpy as np

from omicsprior._model import fields as check
from omicsprior._model.prior import Prior
from omicsprior._verdicts.settings import MAX_SETTINGS, short

__all__ = ["alternatives", "annotation", "factorial", "leave_out", "one_at_a_time"]


def one_at_a_time(prior: Prior | None = None, **levels: Any) -> dict[str, Prior]:
    """Change one field of `prior` at a time.

    Parameters
    ----------
    prior
        The reference; by default `Prior()`.
    **levels
        For each field of `Prior`, a list of values, as in `enrichment=[2, 15], df=[math.inf]`.
    """
    changes = [{name: value} for name, values in _listed(levels).items() for value in values]
    return _named(prior or Prior(), changes)


def factorial(prior: Prior | None = None, **levels: Any) -> dict[str, Prior]:
    """Every combination of the levels, apart from the reference itself.

    Parameters
    ----------
    prior
        The reference; by default `Prior()`.
    **levels
        For each field of `Prior`, a list of values.
    """
    listed = _listed(levels)
    if (count := prod(map(len, listed.values()))) > MAX_SETTINGS:
        raise ValueError(f"The grid has {count:,} settings; the limit is {MAX_SETTINGS}.")
    changes = [dict(zip(listed, values, strict=True)) for values in product(*listed.values())]
    return _named(prior or Prior(), changes)


def annotation(
    prior: Prior | None = None, *, min_confidence: float = 0.5, jitter: float = 0.2
) -> dict[str, Prior]:
    """Confidences flattened, sharpened and slightly perturbed, and doubtful members dropped.

    Parameters
    ----------
    prior
        The reference; by default `Prior()`.
    min_confidence
        Members below this confidence are the doubtful ones.
    jitter
        Standard deviation of the perturbation of log confidence.
    """
    prior = prior or Prior()
    settings = {
        "flat confidences": prior.replace(confidence_power=0, confidence_jitter=0),
        "sharp confidences": prior.replace(confidence_power=2 * prior.confidence_power),
        "perturbed confidences": prior.replace(confidence_jitter=jitter),
        "confident members only": prior.replace(min_confidence=min_confidence),
    }
    return _without(prior, settings)


def alternatives(prior: Prior | None = None) -> dict[str, Prior]:
    """Unstructured shrinkage, the hard constraint, and membership as a mixture.

    The unstructured fit also gives post-hoc enrichment, in `get.enrichment`.

    Parameters
    ----------
    prior
        The reference; by default `Prior()`.
    """
    prior = prior or Prior()
    kinds = {"unstructured": "none", "hard constraint": "hard", "mixture membership": "mixture"}
    return _without(prior, {name: prior.replace(membership=kind) for name, kind in kinds.items()})


def leave_out(prior: Prior | None = None, *, pathways: str | Sequence[str]) -> dict[str, Prior]:
    """Leave out each of some pathways in turn, such as those that lead the reference fit.

    Parameters
    ----------
    prior
        The reference; by default `Prior()`.
    pathways
        Their names.
    """
    prior = prior or Prior()
    return {
        f"without {name}": prior.replace(leave_out=(*prior.leave_out, name))
        for name in check.names("pathways", pathways)
    }


def _listed(levels: Mapping[str, Any]) -> dict[str, list[Any]]:
    known = [part.name for part in fields(Prior)]
    if not levels or not set(levels) <= set(known):
        raise TypeError(f"Give levels for some of {known}, not for {list(levels)}.")
    several = list | tuple | range | np.ndarray
    return {name: list(v) if isinstance(v, several) else [v] for name, v in levels.items()}


def _named(prior: Prior, changes: Sequence[Mapping[str, Any]]) -> dict[str, Prior]:
    settings: dict[str, Prior] = {}
    for change in changes:
        setting = prior.replace(**change)
        name = ", ".join(f"{field} = {short(getattr(setting, field))}" for field in change)
        if setting not in settings.values():
            # Levels can differ in more digits than a name shows.
            settings[f"{name} ({len(settings) + 1})" if name in settings else name] = setting
    return _without(prior, settings)


def _without(prior: Prior, settings: Mapping[str, Prior]) -> dict[str, Prior]:
    return {name: setting for name, setting in settings.items() if setting != prior}
