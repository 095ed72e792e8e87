import math
from dataclasses import replace

import numpy as np
import pytest

from omicsprior import Prior, Thresholds, designs
from omicsprior._model.data_scales import data_scales
from omicsprior._model.problem import Annotation
from omicsprior._model.resolve import resolve
from omicsprior._summaries import summarise
from omicsprior._verdicts.align import align_fit
from omicsprior._verdicts.plausibility import implausibility
from omicsprior._verdicts.settings import default_grid, describe, same_prior
from tests.verdicts.made_fits import LOADINGS, PROBLEM, made_fit


def test_one_at_a_time_and_factorial_leave_the_reference_out():
    levels = {"enrichment": [2, 5], "df": [4, math.inf]}
    singles = {"enrichment = 2": Prior(enrichment=2), "df = inf": Prior(df=math.inf)}
    assert designs.one_at_a_time(**levels) == singles
    both = Prior(enrichment=2, df=math.inf)
    assert set(designs.factorial(**levels).values()) == {*singles.values(), both}


def test_levels_that_print_alike_are_all_kept():
    assert len(designs.one_at_a_time(scale=[0.10001, 0.10002])) == 2


def test_bad_designs_are_refused():
    with pytest.raises(TypeError, match="rho"):
        designs.factorial(rho=[2])
    with pytest.raises(ValueError, match="limit"):
        designs.factorial(enrichment=range(1, 1000), df=range(1, 1000))


def test_ready_made_designs_start_from_the_reference():
    prior = Prior(df=7)
    made = designs.annotation(prior) | designs.alternatives(prior)
    made |= designs.leave_out(prior, pathways=["A", "B"])
    assert len(set(made.values())) == 9
    assert {setting.df for setting in made.values()} == {7}


def test_the_default_grid_changes_one_thing_to_each_side():
    grid = default_grid(Prior(), PROBLEM)
    fixed = [grid.pop(f"{side} shrinkage") for side in ("strong", "weak")]
    assert [describe(prior, Prior()) for prior in grid.values()] == [
        "df = inf",
        "enrichment = 2",
        "enrichment = 15",
        "inclusion_multiplier = 0.2",
        "inclusion_multiplier = 5",
        "confidence_power = 0",
    ]
    # A t with 4 degrees of freedom has variance 2.
    ratios = [p.scale["rna"] * 2**0.5 / data_scales(PROBLEM).typical_loading[0] for p in fixed]
    assert ratios == pytest.approx([0.5, 1.5], rel=0.05)
    assert not any(prior.learn_scale for prior in fixed)


def test_the_default_grid_follows_the_reference_and_the_annotation():
    literal = default_grid(Prior.literal(tau_in=1, tau_out=0.3), PROBLEM)
    assert (literal["heavy tails"].df, literal["strong shrinkage"].scale) == (
        4,
        pytest.approx(0.15),
    )
    assert len(default_grid(Prior(), replace(PROBLEM, annotation=Annotation()))) == 3


def test_a_change_that_changes_nothing_is_recognised():
    def same(first, second):
        return same_prior(resolve(first, PROBLEM), resolve(second, PROBLEM))

    assert same(Prior(), Prior(confidence_power=0, membership="mixture"))
    assert same(Prior(membership="none"), Prior(membership="none", inclusion=0.9))
    assert not any(same(Prior(), p) for p in (Prior(inclusion=0.9), Prior(df=5), Prior(scale=1)))


@pytest.mark.parametrize(
    ("scale", "learn_scale", "score_sd", "words"),
    [
        (0.2, False, 3, ""),
        (0.2, False, 8, "deviation of 8"),
        (0.2, False, 0.1, "deviation of 0.1"),
        (1e-4, True, 1, "times smaller"),
        (100, False, 1, "times larger"),
        (100, True, 1, ""),
    ],
)
def test_implausible_scales(scale, learn_scale, score_sd, words):
    prior = resolve(Prior(scale=scale, learn_scale=learn_scale), PROBLEM)
    factors = summarise(PROBLEM, prior, made_fit(np.random.default_rng(0))).factors
    factors = replace(factors, raw_score_sd=np.full(2, score_sd))
    found = implausibility(PROBLEM, prior, factors, Thresholds())
    assert words in found if words else not found


def test_factors_with_priors_of_their_own_move_only_together_with_them():
    by_factor, plain = resolve(Prior(inclusion=[0.1, 0.2]), PROBLEM), resolve(Prior(), PROBLEM)
    for reference, expected in ((plain, [0.2, 0.1]), (by_factor, [0.1, 0.2])):
        swapped = made_fit(np.random.default_rng(0), loadings=LOADINGS[:, ::-1])
        assert align_fit(swapped, by_factor, LOADINGS, reference).inclusion[0].tolist() == expected


@pytest.mark.parametrize("bad", [{"claim": 1}, {"hold": 0.95}, {"top_features": 2.5}, {"nope": 1}])
def test_bad_thresholds_are_refused(bad):
    with pytest.raises((ValueError, TypeError), match=next(iter(bad))):
        Thresholds.of(bad)
