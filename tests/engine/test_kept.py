from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from omicsprior._engine.chain import Chain
from omicsprior._engine.kept import Kept
from omicsprior._engine.layout import lay_out
from omicsprior._engine.schedule import rounds
from omicsprior._engine.target import make_target
from omicsprior._posterior.alignment import align
from tests.exactness.calibration import fit
from tests.simulate import blank_problem, draw_truth, plain_prior, with_data

PROBLEM = blank_problem(6, (8,), 2, sets=[[0, 1]])
TARGET = make_target(PROBLEM, lay_out(PROBLEM), b"", plain_prior(PROBLEM))
LOADINGS = np.repeat([[3.0, 0.0], [0.0, 1.0]], 4, axis=0)


class CountingChain(Chain):
    """Its noise counts its sweeps, and odd chains hold the same two factors the other way round."""

    def __init__(self, target, number):
        super().__init__(target, None, (), number)
        self.made, self.order = 0, [number % 2, 1 - number % 2]

    def run_block(self, n_warmup, n_draws, thin, **_):
        shapes = self.target.sizes.printed() | {
            "scale": (1, 2),
            "active": (1, 2),
            "effects": (8, 1),
        }
        block = {name: np.zeros((n_draws, *shape)) for name, shape in shapes.items()}
        sweeps = self.made + thin * np.arange(1, n_draws + 1)
        self.made = sweeps[-1]
        block["scores"] += np.resize([1, -1], 6)[:, None]
        block["log_odds"] += self.order
        return block | {
            "loadings": np.tile(LOADINGS[:, self.order], (n_draws, 1, 1)),
            "noise": np.repeat(sweeps[:, None], 8, axis=1),
            "donor_share": np.zeros((n_draws, 2)),
            "times_picked": 0,
        }


@settings(max_examples=8, derandomize=True, deadline=None)
@given(budget=st.integers(14, 4000), block_sweeps=st.integers(40, 900), costly=st.booleans())
def test_every_round_holds_the_draws_of_its_schedule_aligned(budget, block_sweeps, costly):
    target = replace(TARGET, block_sweeps=block_sweeps)
    kept, chains = Kept(target, 2), [CountingChain(target, c) for c in range(2)]
    for step in rounds(budget, costly=costly):
        kept.make_room(step)
        for chain in chains:
            chain.extend(step, kept)
        align(kept.arrays, np.zeros(2, int))
        draws = kept.draws()
        assert (draws.noise[..., 0] == range(step.first_kept, step.end + 1, step.thin)).all()
        assert (draws.loadings == draws.loadings[0, 0]).all()
        assert (draws.log_odds == draws.log_odds[0, 0]).all()
        # A chain goes on in its own order, and chooses from these which indicators to watch.
        assert (kept.arrays["unaligned_log_odds"][1] == [1, 0]).all()


def test_a_subset_of_compressed_scores_is_standardised_by_the_moments_of_all(monkeypatch):
    monkeypatch.setattr("omicsprior._posterior.variance.MAX_SCORE_ROWS", 100)
    problem, rng = blank_problem(200, (30,), 2), np.random.default_rng(0)
    prior = plain_prior(problem, scale=1.0)
    problem = with_data(problem, draw_truth(problem, prior, rng), rng)
    # Too wide a prior on the loadings, so that the raw scores are far from standard.
    found = fit(problem, plain_prior(problem, scale=20.0, learn_scale=False), max_sweeps=300)
    assert found.draws.raw_score_sd.mean() < 0.95
    assert found.score_mean.mean(axis=0) == pytest.approx(0, abs=0.01)
    square = (found.score_mean**2 + found.score_sd**2).mean(axis=0)
    assert square == pytest.approx(1, abs=0.02)
