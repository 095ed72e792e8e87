"""One Gibbs chain: its state, and the draws that it has kept."""

from typing import Any

import numpy as np

from omicsprior._engine.blocks import Block, derived_seed
from omicsprior._engine.output import Arrays
from omicsprior._engine.schedule import Round
from omicsprior._engine.scores import sample_scores
from omicsprior._engine.search.sparsity import placed_choices
from omicsprior._engine.stan_json import encode
from omicsprior._engine.target import Target
from omicsprior._engine.watching import watch_data
from omicsprior._engine.workers import Workers
from omicsprior._posterior.variance import score_rows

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
_WHOLE_BLOCK = ("picked", "times_picked")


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
    return {name: block[name][-1] for name in _STATE} | {"picked": block["picked"]}


class Chain:
    def __init__(self, target: Target, workers: Workers, identity: tuple[Any, ...]) -> None:
        self.target = target
        self._rng = np.random.default_rng(derived_seed(*identity))
        self.state: Arrays = {}
        self.kept: Arrays = {}
        """Arrays with the draw first."""
        self.times_picked = np.zeros(len(target.prior.slot))
        self.draws_made = 0
        self._watched = watch_data(target.prior.inclusion[None])
        self._workers = workers
        self._identity = identity
        self._blocks_run = 0
        self._sweeps = 0

    @property
    def draws_every_score(self) -> bool:
        n_samples = self.target.problem.n_samples
        return len(score_rows(n_samples)) == n_samples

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

    def extend(self, to: Round) -> None:
        """Sample to the end of the round, and keep only the round's draws."""
        pieces = [self.kept] if self.kept else []
        # Compressed rows are of no use once every sample gets a draw of its own.
        needs_rows = self.target.layout.sample_row is not None or not self.draws_every_score
        while self._sweeps < to.end:
            offset = -self._sweeps % to.thin
            n_draws = min(to.end - self._sweeps, max(self.target.block_sweeps, to.thin)) // to.thin
            # After the thinning has doubled, one short step brings the chain back onto its grid.
            n_draws, thin = (1, offset) if offset else (n_draws, to.thin)
            block = self.run_block(0, n_draws, thin, all_scores=needs_rows)
            pieces.append(self._draws_of(block, thin))
        wanted = [(p["sweep"] >= to.first_kept) & (p["sweep"] % to.thin == 0) for p in pieces]
        self.kept = {name: _join([piece[name] for piece in pieces], wanted) for name in pieces[0]}
        self._watched = watch_data(self.kept["log_odds"])

    def _draws_of(self, block: Arrays, thin: int) -> Arrays:
        problem, layout = self.target.problem, self.target.layout
        draws = {name: values for name, values in block.items() if name not in _WHOLE_BLOCK}
        n_draws = len(draws["scores"])
        self.times_picked += block["times_picked"]
        self.draws_made += n_draws
        draws["sweep"] = self._sweeps + thin * np.arange(1, n_draws + 1)
        self._sweeps += thin * n_draws

        draws["sample_scores"] = sample_scores(problem, layout, draws, self._rng)
        whole = self.draws_every_score
        rows = draws["sample_scores" if whole else "scores"].astype(np.float64)
        mean = (rows.sum(axis=1) if whole else layout.center @ rows) / problem.n_samples
        variance = np.vecdot(rows.mT, rows.mT) / problem.n_samples - mean**2
        draws["raw_score_mean"] = mean.astype(np.float32)
        draws["raw_score_sd"] = np.sqrt(variance).astype(np.float32)
        return draws


def _join(pieces: list[np.ndarray], wanted: list[np.ndarray]) -> np.ndarray:
    if len(pieces) == 1 and wanted[0].all():
        return pieces[0]
    return np.concatenate([piece[keep] for piece, keep in zip(pieces, wanted, strict=True)])
