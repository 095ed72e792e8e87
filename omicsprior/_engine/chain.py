"""One Gibbs chain: its state, and the blocks that move it on."""

from typing import Any

import numpy as np

from omicsprior._engine.blocks import Block, derived_seed
from omicsprior._engine.kept import Kept
from omicsprior._engine.output import Arrays
from omicsprior._engine.schedule import Round
from omicsprior._engine.search.sparsity import placed_choices
from omicsprior._engine.stan_json import encode
from omicsprior._engine.target import Target
from omicsprior._engine.watching import watch_data
from omicsprior._engine.workers import Workers

_STATE = (
    "scores",
    "effects",
    "loadings",
    "noise",
    "scale",
    "df",
    "standout_odds",
    "active",
    "donor_share",
    "step_size",
)
_GLIMPSES = 12
_UNSETTLED = 20


def start_data(state: Arrays, has_donors: bool) -> dict[str, Any]:
    """The `start_` variables of stan/gibbs.stan."""
    return {
        "start_scores": state["scores"],
        "start_coefficients": np.hstack([state["effects"], state["loadings"]]),
        "start_noise": state["noise"],
        "start_tau": state["scale"].T,
        "start_df": state["df"].T,
        "start_standout_odds": state["standout_odds"].T,
        "start_active": state["active"].T.astype(np.int8),
        # Rounding must not put a share on 0 or 1, which it could never leave.
        "start_donor_share": state["donor_share"].clip(1e-5, 1 - 1e-5) * has_donors,
        "start_picked": state["picked"],
        "start_step_size": float(state["step_size"]),
    }


def last_state(block: Arrays) -> Arrays:
    """Copied, so that it does not keep the block's other draws in memory."""
    return {name: block[name][-1].copy() for name in _STATE} | {"picked": block["picked"]}


class Chain:
    def __init__(self, target: Target, workers: Workers, fit: tuple[Any, ...], number: int) -> None:
        self.target = target
        self._number = number
        self._identity = (*fit, number)
        self._rng = np.random.default_rng(derived_seed(*self._identity))
        self.state: Arrays = {}
        self.times_picked = np.zeros(len(target.prior.slot))
        self.draws_made = 0
        self._watched = watch_data(target.prior.inclusion[None])
        self._workers = workers
        self._blocks_run = 0
        self._sweeps = 0

    def run_block(
        self,
        n_warmup: int,
        n_draws: int,
        thin: int,
        n_unsettled: int = 0,
        *,
        all_scores: bool = True,
    ) -> Arrays:
        target = self.target
        lengths = {"n_warmup": n_warmup, "n_draws": n_draws, "thin": thin}
        lengths |= {"n_unsettled": n_unsettled, "all_scores": int(all_scores)}
        start = start_data(self.state, target.sizes.donors > 0)
        parts = (*target.parts, encode(start | self._watched | lengths))
        seed = derived_seed(*self._identity, self._blocks_run)
        block = self._workers.run(Block(parts, target.sizes, n_draws, seed, self._workers.tag))
        self._blocks_run += 1
        self.state = last_state(block)
        self._workers.advance(n_warmup + n_draws * thin)
        return block

    def warm_up(self, sweeps: int) -> Arrays:
        """Tune the chain. Its last few sweeps are returned, to show where it has settled."""
        n_glimpses = min(_GLIMPSES, sweeps // 4)
        tuning = sweeps - 2 * n_glimpses
        n_unsettled = min(_UNSETTLED, tuning // 3)
        if self.state["sparse_odds"].any():
            # A spike would hold the scattered start's rotation, so heavy tails turn it back first.
            start, dense = self.state, 2 * tuning // 3
            self.run_block(dense, 1, 1, n_unsettled)
            tuning, n_unsettled = tuning - dense - 1, 0
            odds, scale = placed_choices(start | self.state)
            self.state["scale"] = np.where(odds > 0, scale, self.state["scale"])
            self.state["standout_odds"] = odds
        while tuning > self.target.block_sweeps:
            self.run_block(self.target.block_sweeps - 1, 1, 1, n_unsettled)
            tuning, n_unsettled = tuning - self.target.block_sweeps, 0
        glimpses = self.run_block(tuning, n_glimpses, 2, n_unsettled)
        self._watched = watch_data(glimpses["log_odds"])
        return glimpses

    def extend(self, to: Round, kept: Kept) -> None:
        """Sample to the end of the round."""
        compressed = self.target.layout.sample_row is None
        while self._sweeps < to.end:
            offset = -self._sweeps % to.thin
            n_draws = min(to.end - self._sweeps, max(self.target.block_sweeps, to.thin)) // to.thin
            # After the thinning has doubled, one short step brings the chain back onto its grid.
            n_draws, thin = (1, offset) if offset else (n_draws, to.thin)
            block = self.run_block(0, n_draws, thin, all_scores=not compressed)
            self.times_picked += block["times_picked"]
            self.draws_made += n_draws
            self._sweeps += n_draws * thin
            kept.add(self._number, block, self._sweeps, self._rng)
        self._watched = watch_data(kept.arrays["unaligned_log_odds"][self._number])
