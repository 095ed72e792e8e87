"""Where chains start: each at a point of its own, scattered about a mode that the search found."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import expm
from threadpoolctl import threadpool_limits

from omicsprior._arrays import Floats
from omicsprior._engine.blocks import derived_seed
from omicsprior._engine.options import Sampling
from omicsprior._engine.output import Arrays
from omicsprior._engine.schedule import search_tries
from omicsprior._engine.search.landscape import Landscape, survey
from omicsprior._engine.search.lanes import Lane, best_modes
from omicsprior._engine.search.point import Point
from omicsprior._engine.search.sparsity import sparse_choices
from omicsprior._engine.target import Target
from omicsprior._engine.workers import Workers, abandoned
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.tails import coded_df
from omicsprior._threads import cores

_TURN = 0.3  # radians by which each factor is turned towards the others
_SECOND_SCATTER = 0.2
_STRETCH = 0.15  # of each factor's loadings against its scores
_TAU_SCATTER = 0.3


@dataclass(frozen=True)
class Search:
    """The task that finds one fit's starts and sparse factors. Its arrays have the chain first."""

    land: Landscape
    prior: PriorArrays
    has_donors: bool
    chains: int
    tries: int
    seed: int
    """Of the search. It is the same for all settings, so that luck does not set them apart."""
    threads: int
    parts: tuple[bytes, ...]
    hints: tuple[Floats, ...] = ()
    """Scores at which earlier chains settled. They are weighed with the modes that the search
    finds.
    """
    scatter: float = 1.0
    setting: str = ""
    explored: list[Lane] | None = None
    tag: str = ""

    def run(self) -> Arrays:
        cores.set(self.threads)
        # Zeros forced on the loadings would leave the search nowhere to go.
        soft = replace(self.prior, base=np.ones_like(self.prior.base))
        rng = np.random.default_rng(derived_seed(self.seed, self.setting))
        with threadpool_limits(1):
            modes, confirmed = best_modes(
                self.land,
                soft,
                self.seed,
                self.tries,
                self.hints,
                lambda: self.tag not in abandoned,
                self.explored,
            )
            states = [self._scattered(modes[c % len(modes)], rng) for c in range(self.chains)]
            sparsity = self._sparsity(modes[0])
        states = [state | sparsity for state in states]
        arrays = {name: np.array([state[name] for state in states]) for name in states[0]}
        return arrays | {"confirmed": np.full(self.chains, confirmed)}

    def identity(self) -> tuple[bytes, ...]:
        own = (
            f"search {self.seed} {self.chains} {self.tries} {self.scatter} {self.setting}".encode()
        )
        return (own, *self.parts, *(hint.tobytes() for hint in self.hints))

    def _sparsity(self, mode: Point) -> Arrays:
        odds, scale = sparse_choices(self.land, self.prior, mode)
        loadings = np.hstack([fit.loadings for fit in mode.views]).T
        return {"sparse_odds": odds, "sparse_scale": scale, "mode_loadings": loadings}

    def _scattered(self, mode: Point, rng: np.random.Generator) -> Arrays:
        """Wider than the posterior: factors turned and stretched, tau jittered, pathways redrawn.

        The fitted values stay as they are. Noise on each loading would drown the weak factors.
        """
        prior, n_factors = self.prior, mode.scores.shape[1]
        coefficients, noise, scale = [], [], []
        for fit, slab in zip(mode.views, self.land.slabs, strict=True):
            unit = np.sqrt(fit.noise) if slab.binary else np.float32(1)
            coefficients.append((fit.coefficients / unit).T)
            noise.append(fit.noise / unit**2)
            scale.append(
                fit.tau * np.exp(prior.learn_scale * _TAU_SCATTER * rng.standard_normal(n_factors))
            )
        angles = (
            np.triu(rng.standard_normal((n_factors, n_factors)), 1)
            * _TURN
            * self.scatter
            / np.sqrt(n_factors)
        )
        # Each factor takes in the others in proportion to its size, so a dead one stays small.
        size = np.sqrt(sum(fit.second_moments.sum(axis=1) for fit in mode.views))
        # Nor may its scores take in much of a live one's.
        angles *= np.minimum(1, 3 * np.minimum.outer(size, size) / np.maximum.outer(size, size))
        stretch = np.exp(_STRETCH * self.scatter * rng.standard_normal(n_factors))
        turn = expm(angles - angles.T) * stretch * size / size[:, None]
        state = {
            "scores": mode.scores @ np.linalg.inv(turn).T,
            "effects": np.vstack(coefficients)[:, :-n_factors],
            "loadings": np.vstack(coefficients)[:, -n_factors:] @ turn,
            "noise": np.concatenate(noise),
            "donor_share": rng.uniform(0.1, 0.9, n_factors) * self.has_donors,
            "standout_odds": np.zeros((len(mode.views), n_factors)),
            "step_size": 0.4,
        }
        return {name: np.asarray(values, np.float32) for name, values in state.items()} | {
            "scale": np.array(scale) * stretch**prior.learn_scale,
            "df": np.where(prior.learn_df, [fit.df for fit in mode.views], coded_df(prior.df)),
            "active": rng.random(prior.inclusion.shape) < prior.inclusion,
            "picked": prior.first_entry + 1,
        }


def starting_states(
    target: Target, name: str, sampling: Sampling, workers: Workers, hints: tuple[Floats, ...] = ()
) -> list[Arrays]:
    search = Search(
        land=survey(target.problem, target.layout),
        prior=target.prior,
        has_donors=target.sizes.donors > 0,
        chains=sampling.chains,
        tries=search_tries(sampling.max_sweeps),
        seed=derived_seed(sampling.seed, "search", len(hints)),
        threads=1 if sampling.executor else cores.get(),
        parts=target.parts,
        hints=hints,
        tag=workers.tag,
        scatter=_SECOND_SCATTER if hints else 1.0,
        setting=name,
        explored=None if hints else target.explored,
    )
    states = workers.run(search)
    return [{name: values[c] for name, values in states.items()} for c in range(sampling.chains)]
