import numpy as np
import pytest

from omicsprior._posterior.judgement import likely_pathways_have_mixed


@pytest.mark.parametrize(
    ("share", "spell", "mixed"),
    [(0.8, 6, True), (0.8, 16, False), (0.95, 6, False), (0.95, 2, True), (0.3, 16, True)],
)
def test_an_indicator_that_only_just_makes_a_claim_needs_a_larger_ess(share, spell, mixed):
    """Each value lasts for a spell, so the ESS is about 960 over its length."""
    rng = np.random.default_rng(0)
    half = np.arange(120 // spell) < share * (120 // spell) - 0.5
    active = np.array([np.tile(rng.permutation(half), 2).repeat(spell) for _ in range(4)])
    assert likely_pathways_have_mixed(active[..., None, None]) == mixed
