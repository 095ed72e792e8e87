import dataclasses
import json
import math
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from omicsprior import Prior

names = st.text(min_size=1, max_size=5)
positive = st.floats(1e-3, 1e3)
chance = st.floats(0, 1)
priors = st.builds(
    Prior,
    enrichment=st.floats(1, 100),
    inclusion=st.none() | chance | st.dictionaries(names, chance | st.lists(chance), min_size=1),
    scale=positive | st.dictionaries(names, positive, min_size=1),
    df=positive | st.just(math.inf),
    leave_out=st.lists(names),
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(priors)
def test_a_prior_survives_json_and_pickle(prior):
    json.loads(prior.to_json(), parse_constant=pytest.fail)
    for copy in (Prior.from_json(prior.to_json()), pickle.loads(pickle.dumps(prior))):
        assert copy == prior
        assert hash(copy) == hash(prior)


def test_a_prior_cannot_be_changed_even_through_what_it_was_given():
    scales = {"rna": 0.3}
    prior = Prior(scale=scales)
    scales["rna"] = -1
    assert prior.scale == {"rna": 0.3}
    with pytest.raises(TypeError):
        prior.scale["rna"] = -1
    with pytest.raises(dataclasses.FrozenInstanceError):
        prior.df = 3


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("enrichment", 0.5),
        ("enrichment", math.inf),
        ("enrichment", "5"),
        ("inclusion", 1.5),
        ("inclusion", {"A": [0.1, -0.1]}),
        ("inclusion", pd.Series([0.1, 0.2], ["A", "A"])),
        ("inclusion_multiplier", 0),
        ("scale", 0),
        ("scale", None),
        ("scale", {}),
        ("scale", {"rna": math.nan}),
        ("scale", {0: 1}),
        ("learn_scale", "no"),
        ("df", 0),
        ("df", True),
        ("weights", -1),
        ("membership", "soft"),
        ("jitter_seed", 0.5),
        ("leave_out", [1]),
    ],
)
def test_a_bad_value_is_refused_by_name(field, value):
    with pytest.raises((ValueError, TypeError), match=field):
        Prior(**{field: value})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"tau_in": 0.1, "tau_out": 0.2}, "at least `tau_out`"),
        ({"tau_in": {"a": 1}, "tau_out": {"b": 0.2}}, "same views"),
        ({"tau_in": 1, "tau_out": 0.2, "w": {"A": 0.7, "B": 0.7}}, "sum to 1.4"),
    ],
)
def test_a_bad_literal_prior_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        Prior.literal(**arguments)


def test_tables_and_numpy_values_mean_the_same_as_plain_ones():
    table = pd.DataFrame([[0.1, 0.2]], index=["A"])
    given = Prior(inclusion=table, df=np.int64(3), learn_scale=np.False_, leave_out="B")
    assert given == Prior(inclusion={"A": (0.1, 0.2)}, df=3.0, learn_scale=False, leave_out=["B"])
