import numpy as np
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays
from hypothesis.strategies import floats

from omicsprior._engine.watching import watch_data


def test_only_an_indicator_that_is_pinned_and_in_doubt_is_sticky():
    # Pinned on, pinned off, certainly on, certainly off, and in doubt but free to move.
    means, sds = [12, -12, 80, -40, 0], [5, 5, 5, 5, 1]
    log_odds = np.random.default_rng(0).normal(means, sds, (200, 5))[..., None]
    assert set(watch_data(log_odds)["sticky"][0]) == {0, 1, 2}


@given(arrays(float, array_shapes(min_dims=3, max_dims=3, max_side=7), elements=floats(-700, 700)))
def test_the_lists_name_each_pathway_at_most_once_and_fit_stans_sizes(log_odds):
    _, n_pathways, n_factors = log_odds.shape
    found = watch_data(log_odds)
    for name in ("watched", "sticky"):
        assert found[name].shape == (n_factors, found[f"n_{name}"])
        for row in found[name]:
            named = row[row != 0].tolist()
            assert len(set(named)) == len(named)
            assert set(named) <= set(range(1, n_pathways + 1))
