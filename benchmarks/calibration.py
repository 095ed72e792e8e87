"""Coverage of intervals and calibration of pathway probabilities, against simulated truth."""

import numpy as np
import pandas as pd
from scipy.special import expit

from omicsprior import Prior
from omicsprior._model.resolve import resolve
from omicsprior._posterior.matching import best_match
from tests.exactness.calibration import fit
from tests.simulate import blank_problem, draw_truth, with_data

SAMPLES, WIDTHS, FACTORS, PATHWAYS = 80, (90, 30), 5, 14
KINDS = ("default model", "sparse loadings", "half the members swapped", "correlated residuals")


def one_run(kind, seed):
    """For each true factor: its loadings' coverage, and its pathways' probabilities and truth."""
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    sets = [np.sort(rng.choice(WIDTHS[0], rng.integers(5, 20), False)) for _ in range(PATHWAYS)]
    true_problem = blank_problem(SAMPLES, WIDTHS, FACTORS, sets=sets)
    default = Prior(expression_level=False)
    truth = draw_truth(true_problem, resolve(default, with_noise(true_problem, rng)), rng)
    residuals = None
    if kind == "sparse loadings":
        truth.loadings *= rng.random(truth.loadings.shape) < 0.3
    if kind == "half the members swapped":
        sets = [half_swapped(members, rng) for members in sets]
    if kind == "correlated residuals":
        shared = np.repeat(rng.normal(size=(SAMPLES, sum(WIDTHS) // 4)), 4, axis=1)
        residuals = np.sqrt(0.5) * (shared + rng.normal(size=shared.shape))
    problem = with_data(blank_problem(SAMPLES, WIDTHS, FACTORS, sets=sets), truth, rng, residuals)
    found = fit(problem, resolve(default, problem), seed=seed, max_sweeps=1500)

    loadings = truth.loadings * truth.scores.std(axis=0)
    mean = found.draws.loadings.mean(axis=(0, 1))
    order, signs = best_match(mean.T @ loadings, np.zeros(FACTORS, int))
    lower, upper = np.quantile(found.draws.loadings, [0.025, 0.975], axis=(0, 1))
    loadings = loadings[:, order] * signs
    by_factor = {
        "coverage": ((lower <= loadings) & (loadings <= upper)).mean(axis=0),
        "converged": found.convergence.converged,
    }
    return pd.DataFrame(
        {name: np.tile(values, PATHWAYS) for name, values in by_factor.items()}
        | {
            "probability": expit(found.draws.log_odds).mean(axis=(0, 1)).ravel(),
            "true": truth.active[:, order].ravel(),
        }
    )


def with_noise(problem, rng):
    """Resolving a prior looks at the data, so they must not be constant."""
    for view in problem.views:
        view.values[:] = rng.normal(size=view.values.shape)
    return problem


def half_swapped(members, rng):
    outsiders = np.setdiff1d(np.arange(WIDTHS[0]), members)
    kept = rng.choice(members, len(members) // 2, False)
    return np.sort([*kept, *rng.choice(outsiders, len(members) - len(kept), False)])


def describe(kind, runs):
    cases = pd.concat(runs)
    converged = cases[cases["converged"]]
    print(
        f"{kind}, {len(runs)} fits: coverage {cases['coverage'].mean():.1%}; "
        f"{converged['coverage'].mean():.1%} in the {cases['converged'].mean():.0%} that converged"
    )
    bins = pd.cut(cases["probability"], [0, 0.05, 0.15, 0.3, 0.6, 0.9, 1], include_lowest=True)
    table = cases.groupby(bins, observed=True).agg(
        cases=("true", "size"), stated=("probability", "mean"), true=("true", "mean")
    )
    print(table.round(3).to_string(), flush=True)
