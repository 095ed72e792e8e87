"""One NUTS fit of the declarative model: the Gibbs sampler's oracle, for small problems."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from omicsprior._engine import cmdstan
from omicsprior._engine.blocks import derived_seed
from omicsprior._engine.finish import finished_fit
from omicsprior._engine.options import Sampling
from omicsprior._engine.output import Arrays
from omicsprior._engine.search.sparsity import placed_choices
from omicsprior._engine.stan_json import document, encode
from omicsprior._engine.start import starting_states
from omicsprior._engine.target import Target
from omicsprior._engine.workers import Workers
from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Problem
from omicsprior._posterior.alignment import align, standardise
from omicsprior._posterior.draws import Draws
from omicsprior._posterior.fit import Fit
from omicsprior._posterior.judgement import judge
from omicsprior._posterior.modes import score_moments
from omicsprior._posterior.variance import MAX_SCORE_ROWS

MAX_PATHWAYS = 10
_MAX_TERMS = 2_000_000
_MAX_CELLS = 1_000_000
_ITERATIONS = 2_000
_KEPT = 250
_MAX_DIVERGENT = 0.01


def refuse_unsuitable(problem: Problem, name: str, prior: PriorArrays) -> None:
    n_pathways = len(prior.inclusion)
    terms = 2 ** min(n_pathways, 60) * len(np.unique(prior.feature)) * problem.n_factors
    if n_pathways > MAX_PATHWAYS or terms > _MAX_TERMS:
        reason = (
            f"it sums over every combination of pathways, and takes at most {MAX_PATHWAYS} "
            f"(fewer if they are large); there are {n_pathways}"
        )
    elif problem.n_samples > MAX_SCORE_ROWS or problem.n_samples * problem.n_features > _MAX_CELLS:
        reason = f"it takes at most {MAX_SCORE_ROWS:,} samples and {_MAX_CELLS:,} cells"
    elif (prior.base == 0).any() or (prior.chance < 1).any():
        reason = f"{name!r} has a hard constraint, uncertain membership or several features a gene"
    else:
        return
    raise ValueError(f"method='nuts' cannot fit this problem: {reason}. Use method='gibbs'.")


@dataclass(frozen=True)
class NutsChain:
    parts: tuple[bytes, ...]
    inits: dict[str, Any]
    iterations: int
    seed: int
    tag: str

    def run(self) -> Arrays:
        warmup = self.iterations // 2
        return cmdstan.nuts_draws(
            cmdstan.executable("nuts"),
            document(*self.parts),
            self.seed,
            self.tag,
            inits=self.inits,
            iter_warmup=warmup,
            iter_sampling=self.iterations - warmup,
            thin=max(1, warmup // _KEPT),
            adapt_delta=0.9,
        )

    def identity(self) -> tuple[bytes, ...]:
        return (f"nuts {self.seed} {self.iterations}".encode(), encode(self.inits), *self.parts)


def fit_by_nuts(target: Target, name: str, sampling: Sampling, workers: Workers) -> Fit:
    problem, prior = target.problem, target.prior
    iterations = min(_ITERATIONS, sampling.max_sweeps)
    workers.expect(iterations * sampling.chains)
    starts = starting_states(target, name, sampling, workers)

    def run(c: int) -> Arrays:
        inits = {key: starts[c][key] for key in ("scores", "loadings", "effects")}
        inits["free_noise"] = starts[c]["noise"]
        odds, scale = placed_choices(starts[c])
        sparse = odds > 0
        if prior.learn_scale:
            inits["learned_tau"] = np.where(sparse, scale, starts[c]["scale"])
        if prior.learn_df:
            inits["learned_df"] = 0.9 * starts[c]["df"] + 0.05 * (prior.least_df.min() + prior.df)
        seed = derived_seed(sampling.seed, name, c)
        parts = (*target.parts, encode({"sparse": sparse.astype(int)}))
        variables = workers.run(NutsChain(parts, inits, iterations, seed, workers.tag))
        workers.advance(iterations)
        return variables

    runs = workers.side_by_side(run, range(sampling.chains))
    arrays = _stacked([_standardised(target, variables) for variables in runs])
    align(arrays, prior.factor_class)
    draws = Draws(**arrays)
    convergence = judge(draws, problem.view_slices)
    divergent = np.mean([variables["divergent__"].mean() for variables in runs])
    moments = score_moments(draws.scores, convergence.mode)
    fit = finished_fit(
        problem,
        prior,
        draws,
        convergence,
        moments,
        prior.chance,
        iterations,
        bool(starts[0]["confirmed"]),
    )
    return fit.as_diverged() if divergent > _MAX_DIVERGENT else fit


def _stacked(chains: list[Arrays]) -> Arrays:
    return {name: np.array([chain[name] for chain in chains]) for name in chains[0]}


def _standardised(target: Target, variables: Arrays) -> Arrays:
    problem, scores = target.problem, variables["scores"][:, target.layout.sample_row]
    binary = np.array([view.likelihood == "binary" for view in problem.views])[problem.feature_view]
    by_pathway = (len(scores), *target.prior.inclusion.shape)
    arrays = {
        "scores": scores,
        "loadings": variables["loadings"],
        "effects": variables["effects"],
        "noise": np.where(binary, 1, variables["free_noise"]),
        "scale": variables["tau"],
        "df": variables["df"],
        "standout_odds": variables["standout_odds"],
        "log_odds": variables.get("log_odds", np.zeros(by_pathway)),
        "raw_score_mean": scores.mean(axis=1),
        "raw_score_sd": scores.std(axis=1),
        "donor_share": variables.get("donor_share", np.zeros_like(scores[:, 0])),
        "log_density": variables["lp__"].ravel(),
    }
    chain = {name: values.astype(np.float32) for name, values in arrays.items()}
    standardise(chain)
    return chain | {"active": variables.get("active", np.zeros(by_pathway)) > 0.5}
