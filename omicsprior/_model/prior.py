"""A prior setting, as users state it."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, Self, get_args

from omicsprior._model import fields as check

Membership = Literal["graded", "mixture", "hard", "none"]
type ByName = float | Mapping[str, float]
type Inclusion = float | Sequence[float] | Mapping[str, float | Sequence[float]]

WEIGHT_SUM_LIMIT = 1 + 1e-9
LEAST_DF = 0.25


@dataclass(frozen=True, kw_only=True, repr=False)
class Prior:
    """An immutable, validated prior setting.

    The loading of feature i on factor k is Student-t, with squared scale

        tau^2 * level_i * (1 + (enrichment - 1) * sum_g weight_g * confidence_ig * A_gk)

    where A_gk is 1 when pathway g is active on factor k, with prior probability `inclusion`.

    Parameters
    ----------
    enrichment
        How many times larger a member's prior variance is when its pathway is active. A number, or
        a mapping from view to number.
    inclusion
        The probability pi: a number, a sequence with one number for each factor, a mapping from
        pathway to either, or a DataFrame of pathways by factors. By default, and for pathways not
        named, 1.5 / (G + 3) with G pathways: one or two active pathways a factor.
    inclusion_multiplier
        Multiplies the odds of every inclusion probability.
    scale
        tau itself or, with `learn_scale`, the scale of its half-normal hyperprior. A number, or a
        mapping from view to number.
    learn_scale
        Learn tau for each view and factor.
    df
        Degrees of freedom of the loadings. `math.inf` gives normal tails.
    learn_df
        Let each Gaussian view and factor have heavier tails than `df`, or be sparse, if its
        loadings ask for that. Normal tails, a fixed scale and the hard constraint allow neither.
    weights
        A multiplier on each pathway's effect: a number, or a mapping from pathway to number.
        Pathways not named get 1.
    share_weights
        The weights may sum to at most 1, and pathways not named share what is left equally.
    expression_level
        Let the scale follow a feature's mean expression, by empirical Bayes, so that a set of
        well-measured genes does not pass for a pathway.
    membership
        `"graded"`: confidence scales the variance. `"mixture"`: confidence is the probability of
        full membership. `"hard"`: in annotated views, features outside the active pathways have
        loadings of exactly zero. `"none"`: unstructured shrinkage, which ignores the pathways.
    min_confidence
        Members below this confidence are dropped.
    confidence_power
        Confidences are raised to this power: 0 flattens them to 1, and 2 sharpens them.
    confidence_jitter
        Each confidence is multiplied by exp(N(0, confidence_jitter^2)) and capped at 1.
    jitter_seed
        Seed of that perturbation.
    leave_out
        Pathways that lose their members. The other pathways keep their inclusion and weights.

    Examples
    --------
    >>> Prior(df=math.inf).replace(enrichment=15)
    Prior(enrichment=15.0, df=inf)
    """

    enrichment: ByName = 5.0
    inclusion: Inclusion | None = None
    inclusion_multiplier: float = 1.0
    scale: ByName = 0.5
    learn_scale: bool = True
    df: float = 4.0
    learn_df: bool = True
    weights: ByName | None = None
    share_weights: bool = False
    expression_level: bool = True
    membership: Membership = "graded"
    min_confidence: float = 0.0
    confidence_power: float = 1.0
    confidence_jitter: float = 0.0
    jitter_seed: int = 0
    leave_out: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name, clean in _CLEANERS.items():
            value = getattr(self, name)
            if value is not None or name not in ("inclusion", "weights"):
                object.__setattr__(self, name, clean(name, value))
        if self.membership not in get_args(Membership):
            raise ValueError(
                f"`membership` must be one of {get_args(Membership)}, not {self.membership!r}."
            )
        if self.share_weights and self.weights is not None:
            given = self.weights.values() if isinstance(self.weights, Mapping) else [self.weights]
            if sum(given) > WEIGHT_SUM_LIMIT:
                raise ValueError(f"The pathway weights sum to {sum(given):g}; the limit is 1.")

    @classmethod
    def literal(
        cls,
        *,
        tau_in: ByName,
        tau_out: ByName,
        w: ByName | None = None,
        pi: Inclusion | None = None,
    ) -> Self:
        """The variance-interpolation prior: normal tails, fixed scales, no expression level.

        The variance of a loading is tau_out^2 + (tau_in^2 - tau_out^2) * sum_g w_g q_ig A_gk.

        Parameters
        ----------
        tau_in, tau_out
            Numbers, or mappings from view to number, with tau_in >= tau_out.
        w
            Pathway weights that sum to at most 1; by default 1 / G each.
        pi
            As `inclusion`.
        """
        inside = check.POSITIVE.by_name("tau_in", tau_in)
        outside = check.POSITIVE.by_name("tau_out", tau_out)
        return cls(
            enrichment=_variance_ratio(inside, outside),
            scale=outside,
            inclusion=pi,
            weights=w,
            share_weights=True,
            learn_scale=False,
            df=math.inf,
            expression_level=False,
        )

    @property
    def tails_are_learned(self) -> bool:
        """Heavier tails would undo a fixed scale, so they are learned only along with it."""
        free = self.learn_scale and self.membership != "hard"
        return self.learn_df and free and LEAST_DF < self.df < math.inf

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return replace(self, **changes)

    def to_json(self) -> str:
        """Every field, as strict JSON: normal tails are written as `"df": "inf"`."""
        values = {part.name: getattr(self, part.name) for part in fields(self)}
        return json.dumps(values | {"df": "inf" if math.isinf(self.df) else self.df}, default=dict)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """The inverse of `to_json`. Fields that are absent take their defaults."""
        values = json.loads(text)
        return cls(**values | ({"df": math.inf} if values.get("df") == "inf" else {}))

    def __repr__(self) -> str:
        changed = (part.name for part in fields(self) if getattr(self, part.name) != part.default)
        return f"Prior({', '.join(f'{name}={getattr(self, name)!r}' for name in changed)})"


_CLEANERS = {
    "enrichment": check.AT_LEAST_ONE.by_name,
    "inclusion": check.PROBABILITY.by_name_and_factor,
    "inclusion_multiplier": check.POSITIVE.number,
    "scale": check.POSITIVE.by_name,
    "learn_scale": check.flag,
    "df": check.DEGREES.number,
    "learn_df": check.flag,
    "weights": check.NOT_NEGATIVE.by_name,
    "share_weights": check.flag,
    "expression_level": check.flag,
    "min_confidence": check.PROBABILITY.number,
    "confidence_power": check.NOT_NEGATIVE.number,
    "confidence_jitter": check.NOT_NEGATIVE.number,
    "jitter_seed": lambda name, value: int(check.WHOLE.number(name, value)),
    "leave_out": check.names,
}


def _variance_ratio(inside: ByName, outside: ByName) -> ByName:
    if isinstance(inside, Mapping):
        by_view = outside if isinstance(outside, Mapping) else dict.fromkeys(inside, outside)
        if set(by_view) != set(inside):
            raise ValueError("`tau_in` and `tau_out` must name the same views.")
        return {view: _squared_ratio(inside[view], by_view[view]) for view in inside}
    if isinstance(outside, Mapping):
        return {view: _squared_ratio(inside, outside[view]) for view in outside}
    return _squared_ratio(inside, outside)


def _squared_ratio(tau_in: float, tau_out: float) -> float:
    if tau_in < tau_out:
        raise ValueError(f"`tau_in` ({tau_in:g}) must be at least `tau_out` ({tau_out:g}).")
    return (tau_in / tau_out) ** 2
