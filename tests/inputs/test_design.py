"""Covariates, donors and groups."""

import numpy as np
import pandas as pd
import pytest

from omicsprior._inputs import read_study
from tests.inputs.studies import normal, study, view


@pytest.fixture
def data():
    data = view(normal())
    data.obs["age"] = np.arange(30) ** 2
    data.obs["batch"] = pd.Categorical(list("bac") * 10, categories=list("abcz"))
    data.obs["plate"] = list("uvwxyz") * 5
    data.obs["gappy"] = [np.nan, *range(29)]
    data.obs["same"] = "x"
    data.obs["id"] = data.obs_names
    return data


def test_design_is_centred_and_follows_names(data):
    problem = read_study(data[::-1], covariates=["age", "batch"]).problem
    age, batch = data.obs["age"].to_numpy(), data.obs["batch"]
    expected = [np.ones(30), (age - age.mean()) / age.std(), *((batch == b) - 1 / 3 for b in "bc")]
    assert problem.effect_names.tolist() == ["intercept", "age", "batch=b", "batch=c"]
    np.testing.assert_allclose(problem.design, np.column_stack(expected))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"covariates": "absent"}, "no column 'absent'"),
        ({"covariates": "gappy"}, "missing for 1 samples.*s000"),
        ({"covariates": "same"}, "same in every sample"),
        ({"covariates": ["batch", "plate"]}, "cannot be told apart"),
        ({"covariates": "id"}, "belongs in `donor`"),
        ({"donor": "gappy"}, "missing for 1 samples"),
        ({"donor": "same"}, "same `donor`"),
    ],
)
def test_unusable_columns_are_refused(data, options, message):
    with pytest.raises(ValueError, match=message):
        read_study(data, **options)


def test_donors_and_groups(data):
    read = read_study(data[::-1], donor="batch", group="gappy")
    assert read.problem.donor.tolist() == [0, 1, 2] * 10
    assert read.group[0] == "(missing)"
    assert read_study(data, donor="id").problem.donor is None


def test_columns_are_gathered_from_the_modalities_and_must_agree():
    first, second = view(normal(20)), view(normal(20), samples=range(10, 30), prefix="h")
    first.obs["site"], second.obs["site"] = list("ab") * 10, list("ab") * 10
    data = study(a=first, b=second)
    assert read_study(data, donor="site").problem.donor.tolist() == [0, 1] * 15
    data["b"].obs["site"] = list("ba") * 10
    with pytest.raises(ValueError, match="disagree"):
        read_study(data, donor="site")
