"""The options that say what is fitted, and how one of them is spread over the views."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from difflib import get_close_matches
from numbers import Real
from typing import Any, get_args

import numpy as np

from omicsprior._annotation import AnnotationOptions
from omicsprior._inputs.transforms import TRANSFORMS
from omicsprior._messages import a_few
from omicsprior._model.problem import Likelihood

type ByView[T] = T | Mapping[str, T]

DEFAULT_MAX_FEATURES = 5_000


class InputOptions(AnnotationOptions, total=False):
    """Keywords that `fit` and `sensitivity` share. `None` always means the default."""

    n_factors: int | float | None
    views: str | Sequence[str] | None
    layer: ByView[str | None]
    likelihood: ByView[Likelihood | None]
    transform: ByView[str | None]
    features: ByView[str | Collection[str] | Collection[bool] | None]
    max_features: ByView[int | float | None]
    standardize: ByView[bool | None]
    size_factors: ByView[str | None]
    covariates: str | Sequence[str] | None
    donor: str | None
    group: str | None


@dataclass(frozen=True)
class ViewOptions:
    """The options of one view."""

    layer: str | None = None
    likelihood: Likelihood | None = None
    transform: str | None = None
    features: str | Collection[str] | Collection[bool] | None = None
    max_features: int = DEFAULT_MAX_FEATURES
    standardize: bool = True
    size_factors: str = "total"


def check_keywords(options: Mapping[str, Any]) -> None:
    known = sorted(InputOptions.__optional_keys__)
    for name in options:
        if name not in known:
            close = get_close_matches(name, known, n=1)
            hint = f" Did you mean {close[0]!r}?" if close else ""
            raise TypeError(f"Unexpected keyword argument {name!r}.{hint}")


def options_of_view(options: Mapping[str, Any], view: str, known: Collection[str]) -> ViewOptions:
    """Pick one view's values, and check them."""
    values = {
        part.name: for_view(part.name, options.get(part.name), view, known)
        for part in fields(ViewOptions)
    }
    given = {name: value for name, value in values.items() if value is not None}
    for name, allowed in (
        ("likelihood", get_args(Likelihood.__value__)),
        ("transform", tuple(TRANSFORMS)),
    ):
        if name in given and given[name] not in allowed:
            raise ValueError(
                f"View {view!r}: `{name}` must be one of {a_few(allowed, 9)}, not {given[name]!r}."
            )
    for name, kind, wording in (
        ("layer", str, "the name of a layer"),
        ("features", Collection, "a column of `var`, 'all', a list of names or a mask"),
        ("standardize", bool | np.bool_, "True or False"),
        ("size_factors", str, "'total', 'none' or a column of `obs`"),
    ):
        if name in given and not isinstance(given[name], kind):
            raise TypeError(f"View {view!r}: `{name}` must be {wording}.")
    if "max_features" in given:
        given["max_features"] = positive_whole_number("max_features", given["max_features"])
    return ViewOptions(**given)


def for_view(option: str, value: Any, view: str, known: Collection[str]) -> Any:
    """`value` itself, or the view's entry if it is a mapping from view to value."""
    if not isinstance(value, Mapping):
        return value
    if unknown := [name for name in value if name not in known]:
        raise ValueError(
            f"`{option}` names the view {a_few(unknown)}, but the views are {a_few(known, 20)}."
        )
    return value.get(view)


def positive_whole_number(option: str, value: Any) -> int:
    """Accepts 10.0, which is how R writes 10."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"`{option}` must be a whole number, not {value!r}.")
    if not float(value).is_integer() or value < 1:
        raise ValueError(f"`{option}` must be a whole number of at least 1, not {value!r}.")
    return int(float(value))


def probability(option: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < 1:
        raise ValueError(f"`{option}` must be a number between 0 and 1, not {value!r}.")
    return float(value)


def as_names(option: str, value: str | Collection[str] | None) -> list[str]:
    """One name or several, as a list. R cannot tell a name from a list of one."""
    names = [] if value is None else [value] if isinstance(value, str) else list(value)
    if len(set(names)) < len(names):
        raise ValueError(f"`{option}` repeats a name: {a_few(names, 20)}.")
    return names
