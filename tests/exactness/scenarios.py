"""Small problems that between them use every move, prior option and pattern of missing data."""

import math

import numpy as np

from tests.simulate import blank_problem, plain_prior

# Overlapping, with unequal numbers of neighbours; the last spans both views.
SETS = ([0, 1, 2], [0, 1, 2, 3], [0, 1], [3, 4], [4, 5, 6, 7])


def scenario(name, n_samples=6):
    structure, prior = SCENARIOS[name]
    structure = {"n_samples": n_samples, "widths": (5, 3), "n_factors": 2, "sets": SETS} | structure
    problem = blank_problem(**structure)
    return problem, plain_prior(
        problem, **{"level": np.linspace(0.6, 1.5, problem.n_features)} | prior
    )


_ENTRIES = sum(map(len, SETS))
_MEMBERS_ONLY = np.array([0.0] * 5 + [1.0] * 3)
_BINARY = {"likelihoods": ("binary", "gaussian"), "holes": 0.05}
_SPARSE = {"spike_variance": 0.04, "standout_odds": (0.03, 2.0), "scale": 1.0}
_GAPS = {"holes": 0.05, "absent": {0: [0]}}
SCENARIOS = {
    "default": ({"n_factors": 3}, {}),
    "normal tails": ({}, {"df": math.inf}),
    "fixed tails": ({}, {"df": 2.5, "least_df": math.inf, "scale": 0.3}),
    "very heavy tails": ({"widths": (9, 3)}, {"df": 1.5, "least_df": 0.7, "scale": 0.1}),
    "absent factors": ({}, {"df": 3.0, "least_df": 0.5, "scale": 0.05}),
    "sparse": ({"widths": (9, 3), "sets": SETS[::2]}, _SPARSE),
    "sparse, clear loadings": ({"n_samples": 10}, _SPARSE | {"noise_rate": 0.1}),
    "sparse, mixture, missing views": (
        {"absent": {0: [0, 1]}},
        _SPARSE | {"chance": np.linspace(0.2, 1, _ENTRIES), "gain": 8.0, "inclusion": 0.5},
    ),
    # Loadings that follow the scores only in part, and differently in the two views.
    "mixing alone": (
        {"n_samples": 8, "widths": (12, 8), "n_factors": 4},
        {"learn_scale": False, "scale": [0.1, 0.2]},
    ),
    "mixing with tau": ({"n_factors": 3}, {"scale": 0.3}),
    "fixed scale": ({"n_factors": 3}, {"learn_scale": False, "scale": [0.3, 0.6]}),
    "literal": (
        {},
        {
            "df": math.inf,
            "learn_scale": False,
            "gain": np.linspace(-0.3, 6, _ENTRIES),
            "inclusion": [[0.1, 0.7], [0.6, 0.1], [0.3, 0.3], [1.0, 0.0], [0.2, 0.5]],
        },
    ),
    "rare scans": ({}, {}),
    "swaps alone": ({}, {"inclusion": np.array([[0.1], [0.2], [0.5], [0.4], [0.1]])}),
    "splits alone": ({"sets": SETS[1::-1] + SETS[2:]}, {"inclusion": 0.4}),
    "sticky flips alone": ({}, {"df": 2.0, "least_df": 0.7, "gain": 9.0, "scale": 0.3}),
    "no pathways": ({"sets": ()}, {}),
    "one factor": ({"n_factors": 1}, {}),
    "hard": ({}, {"base": _MEMBERS_ONLY, "gain": 2.0}),
    "hard, fixed scale": ({}, {"base": _MEMBERS_ONLY, "gain": 2.0, "learn_scale": False}),
    "mixture": ({}, {"chance": np.linspace(0.2, 1, _ENTRIES), "gain": 8.0}),
    "features of one gene": (
        {"sets": ([0, 1, 2, 3], [0, 1, 2], [5, 6])},
        {
            "slot": np.array([0, 0, 0, 1, 2, 2, 2, 3, 3]),
            "chance": np.array([0.5, 0.25, 0.25, 1, 0.3, 0.3, 0.3, 0.5, 0.5]),
            "gain": 8.0,
        },
    ),
    "missing views": ({"absent": {0: [0, 1], 1: [3, 4, 5]}}, {}),
    "missing views, fixed scale": (
        {"absent": {0: [0, 1], 1: [3]}, "covariates": 1},
        {"learn_scale": False},
    ),
    "three views with gaps": (
        {"widths": (3, 3, 2), "absent": {0: [0, 1, 2], 1: [3], 2: [0, 4]}, "covariates": 1},
        {"noise_rate": 0.3},
    ),
    "missing views, donors": ({"absent": {0: [0, 1]}, "donors": 3}, {"df": math.inf}),
    "missing cells": ({"holes": 0.2, "absent": {1: [2]}}, {}),
    "binary": (_BINARY, {}),
    "binary, stretches alone": (_BINARY, {}),
    "binary, mirrors alone": (_BINARY | {"absent": {0: [2]}}, {}),
    "binary, moves and mirrors": (_BINARY, {}),
    "binary, hard": (
        {"likelihoods": ("binary", "binary"), "absent": {0: [2]}, "covariates": 1},
        {"base": _MEMBERS_ONLY, "gain": 2.0},
    ),
    "counts": (
        {"likelihoods": ("counts", "gaussian"), "absent": {0: [1]}},
        {"scale": 0.25, "df": 8.0},
    ),
    "counts with holes, donors": (
        {"likelihoods": ("counts", "counts"), "holes": 0.15, "donors": 3, "covariates": 1},
        {"scale": 0.25, "df": 8.0, "least_df": 5.0},
    ),
    "covariates": ({"covariates": 2, "absent": {1: [0]}}, {}),
    "donors": ({"donors": 3, "covariates": 1}, {}),
    "compressed": ({"n_samples": 16}, {}),
    "faint, with gaps": ({"holes": 0.1, "absent": {0: [0], 1: [3, 4]}, "covariates": 1}, {}),
    "faint, donors": ({"donors": 3}, {"df": 2.0, "least_df": 0.7, "scale": 0.3}),
    "faint, compressed": ({"n_samples": 16}, {"scale": 0.3}),
    "faint, sparse": ({}, _SPARSE),
    "faint at times": ({"n_samples": 8, "widths": (8,)}, {"scale": 0.3}),
    "faint, slides alone": (
        {"n_samples": 9, "widths": (2, 2), "n_factors": 1, "sets": ()} | _GAPS,
        {"df": 1.5, "least_df": 0.7, "scale": 0.15, "noise_shape": 1.0, "noise_rate": 0.1},
    ),
}

USUAL_TUNING = {
    "scan_period": 1,
    "faint_period": 1000,
    "n_repeats": 1,
    "n_watched": len(SETS),
    "n_sticky": 1,
    "probit_share": 0.7,
    "stretch_share": 0.5,
    "n_sweeps": 1,
    "sparse_share": 0,
}
# One move can hide the errors of another that does the same work, so some scenarios leave it out.
_NO_FLIPS = {"scan_period": 1000, "n_watched": 0, "n_sticky": 0}
_SLOW_GIBBS = {"loading_relaxation": [0.99] * 2, "score_relaxation": 0.99}
_FAINT = _SLOW_GIBBS | {"faint_period": 1, "n_faint_leaps": 4, "faint_margin": 5}
TUNING = {
    "rare scans": {"scan_period": 4, "n_repeats": 2, "n_watched": 3},
    "three views with gaps": {"loading_relaxation": [0.99] * 3},
    "mixing alone": _SLOW_GIBBS,
    "mixing with tau": _SLOW_GIBBS | {"tether": 1.0},
    "swaps alone": _NO_FLIPS,
    "splits alone": _NO_FLIPS | {"n_watched": 1},
    "sticky flips alone": _NO_FLIPS | {"n_sticky": len(SETS)},
    "binary, stretches alone": {"probit_share": 0},
    # Only a later sweep on the same data finds cells to mirror.
    "binary, mirrors alone": {"probit_share": 0, "stretch_share": 0, "n_sweeps": 4},
    "binary, moves and mirrors": {"probit_share": 0.4, "n_sweeps": 3, "n_repeats": 3},
    **{name: {"sparse_share": 0.7} for name in SCENARIOS if name.startswith("sparse")},
    **{name: _FAINT for name in SCENARIOS if name.startswith("faint")},
    "faint, sparse": _FAINT | {"sparse_share": 0.7},
    "faint at times": _FAINT | {"faint_margin": 0.1, "loading_relaxation": [0.99]},
    "faint, slides alone": _FAINT | {"n_faint_leaps": 0},
}

# A whole fit does its own tuning, so to it these repeat other scenarios.
_REPEATS = (
    "rare scans",
    "mixing alone",
    "mixing with tau",
    "binary, stretches alone",
    "binary, mirrors alone",
    "binary, moves and mirrors",
    *(name for name in SCENARIOS if name.startswith("faint")),
)
# The sparse scenarios' priors matter only where a factor is made sparse, which a whole fit chooses.
DISTINCT_MODELS = [
    name
    for name in SCENARIOS
    if name not in _REPEATS and "sparse_share" not in TUNING.get(name, {})
]
