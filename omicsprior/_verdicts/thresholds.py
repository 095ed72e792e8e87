"""The numbers that decide every fate and verdict. They are fixed before any fit."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from omicsprior._model import fields as check

_SHARE = check.Range("a number between 0 and 1", lambda x: 0 < x < 1)
_ABOVE_ONE = check.Range("a number above 1", lambda x: x > 1)
_RANGES = {
    "mc_errors": check.POSITIVE,
    "top_features": check.WHOLE,
    "score_scale_limit": _ABOVE_ONE,
    "prior_scale_limit": _ABOVE_ONE,
}


@dataclass(frozen=True, kw_only=True)
class Thresholds:
    """The rules of a sensitivity analysis, which are stored with its results.

    Parameters
    ----------
    claim
        A probability must pass this in the reference fit to make a claim.
    hold
        The claim holds in another fit while its probability stays above this.
    mc_errors
        A value within this many Monte Carlo errors of a threshold decides nothing.
    top_features
        Claims are made about at most this many features of each factor in each view.
    same_factor
        A factor is the same while its loading cosine and score correlation both reach this.
    related_factor
        Below this loading cosine, two factors are not a match at all.
    ambiguity
        A match is ambiguous when its angle is at least this share of the angle to the runner-up.
    size_change
        A size holds while its ratio to the reference lies between 1 - size_change and its inverse.
    vanished
        A factor has vanished below this share of its size, or below twice this share if it also has
        no clear loading left.
    score_scale_limit
        A setting is implausible if the scores' standard deviation, 1 under the prior, must grow or
        fall by more than this factor to fit the data.
    prior_scale_limit
        It is also implausible if its loadings are this many times smaller than the data's, or, with
        a fixed scale, larger.
    """

    claim: float = 0.9
    hold: float = 0.5
    mc_errors: float = 2.0
    top_features: int = 10
    same_factor: float = 0.9
    related_factor: float = 0.5
    ambiguity: float = 0.75
    size_change: float = 0.25
    vanished: float = 0.25
    score_scale_limit: float = 5.0
    prior_scale_limit: float = 30.0

    def __post_init__(self) -> None:
        for name in (part.name for part in fields(self)):
            value = _RANGES.get(name, _SHARE).number(name, getattr(self, name))
            object.__setattr__(self, name, int(value) if name == "top_features" else value)
        for low, high in (("hold", "claim"), ("related_factor", "same_factor")):
            if getattr(self, low) > getattr(self, high):
                raise ValueError(f"The threshold `{low}` cannot be above `{high}`.")

    @classmethod
    def of(cls, given: Self | Mapping[str, Any] | None) -> Self:
        """Accepts a mapping, which is how R and JSON give them."""
        if given is None or isinstance(given, Mapping):
            return cls(**(given or {}))
        if not isinstance(given, cls):
            raise TypeError("`thresholds` must be an `omicsprior.Thresholds` or a mapping.")
        return given

    def side(self, value: float, mcse: float, limit: float) -> int:
        """+1 clearly above the limit, -1 clearly below, 0 within Monte Carlo error of it."""
        margin = self.mc_errors * mcse
        return int(value > limit + margin) - int(value < limit - margin)
