"""Geweke's test passes for the sampler, and fails for a wrong variant of each of its updates."""

from pathlib import Path

import pytest

from omicsprior._resources import source_folder
from tests.exactness.geweke import z_scores
from tests.exactness.mutants import MUTANTS
from tests.exactness.scenarios import SCENARIOS

# On one worker, so that the other does not wait while the test program compiles.
pytestmark = pytest.mark.xdist_group("joint")

# About 1,300 statistics are looked at; by chance, one would pass this limit in 100 runs.
LIMIT = 4.5
# These errors are too subtle to show reliably in fewer replicates, so their scenarios get more too.
SUBTLE = {name: MUTANTS[name][-1] for name in ("mixing anchor", "idle tails, tau")}


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_sweep_keeps_the_joint_distribution(scenario):
    scores = z_scores(scenario, replicates=6000 if scenario in SUBTLE.values() else 2000)
    assert len(scores) > 15
    assert {name: z for name, z in scores.items() if not abs(z) < LIMIT} == {}


@pytest.mark.parametrize("mutant", MUTANTS)
def test_a_wrong_update_is_caught(mutant):
    replicates = 6000 if mutant in SUBTLE else 2000
    scores = z_scores(MUTANTS[mutant][-1], replicates=replicates, mutant=mutant)
    assert max(map(abs, scores.values())) > LIMIT


def test_a_block_draws_the_standouts_that_it_is_not_handed():
    """Later sweeps would mend a wrong start, so there is only one."""
    scores = z_scores("sparse, clear loadings", replicates=2000, cycles=1)
    assert max(map(abs, scores.values())) < LIMIT


def test_every_update_has_a_wrong_variant():
    updates = {path.stem for path in (source_folder("stan") / "updates").iterdir()}
    assert updates <= {Path(file).name for file, *_ in MUTANTS.values()}
