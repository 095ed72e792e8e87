from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from omicsprior._engine.layout import lay_out
from omicsprior._engine.observations import observations
from tests.simulate import blank_problem


@settings(max_examples=30)
@given(st.integers(2, 7), st.integers(1, 4), st.floats(-6, 6), st.integers(0, 99))
def test_the_short_form_holds_every_cell(n_samples, width, log_size, seed):
    rng = np.random.default_rng(seed)
    problem = blank_problem(n_samples, (width, 2), 1, likelihoods=("gaussian", "counts"))
    values = [
        rng.normal(size=(n_samples, width)) * 10**log_size,
        rng.choice([0, 0, 3, np.nan], (n_samples, 2)),
    ]
    views = tuple(
        replace(view, values=own) for view, own in zip(problem.views, values, strict=True)
    )
    found = observations(lay_out(replace(problem, views=views)))

    digits = np.column_stack(np.divmod(found["direct_pairs"].astype(float), 2**26)).ravel() - 2**25
    direct = digits[: values[0].size].reshape(width, -1).T * found["direct_step"]
    assert (abs(direct - values[0]) <= 1e-7 * abs(values[0]).max(axis=0)).all()
    outcome = np.zeros(values[1].size)
    gaps = found["outcome_gap"] if found["n_gaps"] else np.ones(found["n_outcomes"])
    outcome[gaps.cumsum().astype(int) - 1] = found["outcome_value"]
    np.testing.assert_array_equal(outcome.reshape(2, -1).T, values[1])
