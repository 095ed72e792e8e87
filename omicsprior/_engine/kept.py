"""The draws that a fit keeps. They set its peak memory, so all chains write into one copy."""

from dataclasses import fields

import numpy as np

from omicsprior._engine.output import Arrays
from omicsprior._engine.schedule import Round
from omicsprior._engine.scores import draw_scores
from omicsprior._engine.target import Target
from omicsprior._posterior.alignment import standardise
from omicsprior._posterior.draws import Draws, batches, indexed
from omicsprior._posterior.variance import score_rows

_AS_SAMPLED = (
    "loadings",
    "effects",
    "noise",
    "scale",
    "df",
    "standout_odds",
    "active",
    "log_odds",
    "donor_share",
    "donor_effects",
)


class Kept:
    """Arrays whose first two axes are (chain, draw): those of `Draws`, and two more.

    Each draw is standardised as it arrives, and may be relabelled any number of times. Unless the
    samples were compressed, `scores` has every one of them. `donor_effects` stay on the
    sampler's scale, and `unaligned_log_odds` in its order.
    """

    def __init__(self, target: Target, n_chains: int) -> None:
        self.target = target
        self._sweeps = np.zeros(0, int)
        problem, sizes = target.problem, target.sizes
        compressed = target.layout.sample_row is None
        n_scores = len(score_rows(problem.n_samples)) if compressed else problem.n_samples
        self.has_every_score = n_scores == problem.n_samples
        by_factor = {
            "scores": n_scores,
            "loadings": sizes.features,
            "donor_effects": sizes.donors,
            **dict.fromkeys(("scale", "df", "standout_odds"), sizes.views),
            **dict.fromkeys(("active", "log_odds", "unaligned_log_odds"), sizes.pathways),
        }
        shapes = {
            **{name: (sizes.factors, length) for name, length in by_factor.items()},
            **dict.fromkeys(("raw_score_mean", "raw_score_sd", "donor_share"), (sizes.factors,)),
            "effects": (sizes.effects, sizes.features),
            "noise": (sizes.features,),
            "log_density": (),
        }
        self.arrays: Arrays = {
            name: _turned(np.empty((n_chains, 0, *shape), bool if name == "active" else np.float32))
            for name, shape in shapes.items()
        }

    def make_room(self, step: Round) -> None:
        """Drop the draws that the round does not keep, and leave places for its new ones."""
        sweeps = np.arange(step.first_kept, step.end + 1, step.thin)
        staying = np.flatnonzero(np.isin(self._sweeps, sweeps))
        for name, values in self.arrays.items():
            old = _turned(values)
            new = np.empty((len(old), len(sweeps), *old.shape[2:]), old.dtype)
            for place, draw in enumerate(staying):
                new[:, place] = old[:, draw]
            self.arrays[name] = _turned(new)
        self._sweeps = sweeps

    def add(self, chain: int, block: Arrays, last_sweep: int, rng: np.random.Generator) -> None:
        n_draws = len(block["noise"])
        end = int(np.searchsorted(self._sweeps, last_sweep)) + 1
        places = indexed(indexed(self.arrays, chain), slice(end - n_draws, end))
        for some in batches(n_draws):
            states = {name: block[name][some] for name in (*_AS_SAMPLED, "scores", "moments")}
            self._write(states, indexed(places, some), rng)

    def draws(self) -> Draws:
        """Nothing is copied, except a large study's subset of the scores."""
        arrays = {part.name: self.arrays[part.name] for part in fields(Draws)}
        rows = score_rows(self.target.problem.n_samples)
        if arrays["scores"].shape[2] > len(rows):
            arrays["scores"] = arrays["scores"].mT.take(rows, axis=3).mT
        return Draws(**arrays)

    def _write(self, states: Arrays, places: Arrays, rng: np.random.Generator) -> None:
        problem, layout = self.target.problem, self.target.layout
        for name in _AS_SAMPLED:
            places[name][:] = states[name]
        places["unaligned_log_odds"][:] = states["log_odds"]
        samples = np.array([len(view.rows) for view in problem.views], np.float32)
        places["log_density"][:] = -0.5 * np.log(states["noise"]) @ samples[problem.feature_view]

        if layout.sample_row is None:
            # Not yet standardised.
            places["raw_score_mean"][:], places["raw_score_sd"][:] = 0, 1
            draw_scores(problem, layout, places, rng)
        else:
            places["scores"][:] = states["scores"][:, layout.sample_row]
        mean, sd = states["moments"].swapaxes(0, 1)
        if self.has_every_score:
            # Scores that were drawn anew have moments of their own.
            mean, sd = places["scores"].mean(axis=1), places["scores"].std(axis=1)
        places["raw_score_mean"][:], places["raw_score_sd"][:] = mean, sd
        standardise(places)


def _turned(values: np.ndarray) -> np.ndarray:
    """A factor's values lie together in memory, as Stan prints them, but its axis comes last."""
    return values.mT if values.ndim == 4 else values
