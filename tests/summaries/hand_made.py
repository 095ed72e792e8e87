"""Problems and fits with known answers, made without sampling."""

from dataclasses import replace

import numpy as np

from omicsprior._model.prior_arrays import PriorArrays
from omicsprior._model.problem import Annotation, Problem, View
from omicsprior._posterior.draws import Draws
from omicsprior._posterior.fit import Convergence, Fit

CHAINS = 4


def names(stem, count):
    return np.array([f"{stem}{i}" for i in range(count)], object)


def make_problem(values, n_factors, sets=(), *, view_sizes=None, signs=None):
    """`sets` are lists of feature positions; a row of NaN means that a sample lacks the view."""
    views = []
    for v, part in enumerate(np.split(values, np.cumsum(view_sizes or [])[:-1].astype(int), 1)):
        rows, p = np.flatnonzero(np.isfinite(part).any(1)), part.shape[1]
        scaling = np.zeros(p), np.ones(p), np.zeros(len(rows))
        views.append(View(f"v{v}", "gaussian", names(f"g{v}_", p), rows, part[rows], *scaling))
    feature = np.array([i for members in sets for i in members], int)
    annotation = Annotation(
        names("set", len(sets)),
        pathway=np.repeat(np.arange(len(sets)), [len(members) for members in sets]).astype(int),
        feature=feature,
        gene=feature,
        confidence=np.ones(len(feature)),
        sign=np.zeros(len(feature), int) if signs is None else np.array(signs),
    )
    design = np.ones((len(values), 1))
    return Problem(names("s", len(values)), tuple(views), annotation, n_factors, design, ["one"])


def make_prior(problem, *, gain=4.0, inclusion=0.1, scale=0.5, **changes):
    annotation, ones = problem.annotation, np.ones(problem.n_features)
    entries = len(annotation.feature)
    prior = PriorArrays(
        pathway=annotation.pathway,
        feature=annotation.feature,
        slot=np.arange(entries),
        gain=np.full(entries, gain),
        chance=np.ones(entries),
        base=ones,
        level=ones,
        inclusion=np.full((problem.n_pathways, problem.n_factors), inclusion),
        scale=np.full(len(problem.views), scale),
        learn_scale=False,
        df=np.inf,
        least_df=np.full(len(problem.views), np.inf),
        effect_sd=np.ones(len(problem.views)),
    )
    return replace(prior, **changes)


def make_fit(problem, loadings, *, scores=None, sd=0.02, length=100, mode=None, **changes):
    """Independent normal draws around `loadings`; `changes` replace arrays of `Draws`."""
    rng = np.random.default_rng(1)
    lead, (p, k) = (CHAINS, length), np.shape(loadings)
    if scores is None:
        scores = rng.normal(size=(problem.n_samples, k))

    def full(value, *shape):
        return np.full((*lead, *shape), value, np.float32)

    draws = Draws(
        scores=full(scores, *scores.shape),
        loadings=(loadings + sd * rng.normal(size=(*lead, p, k))).astype(np.float32),
        effects=full(0, p, problem.design.shape[1]),
        noise=full(1, p),
        scale=full(0.5, len(problem.views), k),
        df=full(0, len(problem.views), k),
        standout_odds=full(0, len(problem.views), k),
        active=np.zeros((*lead, problem.n_pathways, k), bool),
        log_odds=full(-9, problem.n_pathways, k),
        raw_score_mean=full(0, k),
        raw_score_sd=full(1, k),
        donor_share=full(0, k),
        log_density=full(0),
    )
    mode = np.zeros((CHAINS, k), int) if mode is None else np.array(mode)
    ess = np.full((p, k), float(CHAINS * length))
    convergence = Convergence(
        ~mode.any(0), np.ones(k), ess[0], np.zeros(k), np.ones((p, k)), ess, mode
    )
    rows, membership = np.arange(problem.n_samples), np.ones(len(problem.annotation.feature))
    return Fit(replace(draws, **changes), convergence, rows, scores, 0 * scores, membership, 100)


def indicators(active):
    """Draws of `active` with log odds that say exactly the same."""
    return {"active": active, "log_odds": np.where(active, 30, -30).astype(np.float32)}


def noise(n_samples, n_features):
    return np.random.default_rng(2).normal(size=(n_samples, n_features))
