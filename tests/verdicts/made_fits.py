"""Fits made by hand, with independent normal draws, taken through the real summaries and rules."""

from dataclasses import replace

import numpy as np
from scipy.special import logit

from omicsprior import Prior, Thresholds
from omicsprior._model.problem import Annotation, Problem, View
from omicsprior._model.resolve import resolve
from omicsprior._posterior.draws import Draws
from omicsprior._posterior.fit import Fit
from omicsprior._posterior.judgement import judge
from omicsprior._posterior.modes import score_moments
from omicsprior._summaries import summarise
from omicsprior._verdicts.align import align_fit
from omicsprior._verdicts.case import Case
from omicsprior._verdicts.claims import Wording
from omicsprior._verdicts.settings import Setting, removed_pathways

N_SAMPLES, CHAINS, DRAWS = 20, 4, 150
MEMBERS = {"A": range(6), "A too": range(1, 7), "B": range(8, 14)}


def two_view_problem():
    """16 genes in `rna`, of which the first two are in `protein` too; two factors."""
    rng, views = np.random.default_rng(0), []
    for name, p in (("rna", 16), ("protein", 2)):
        features, rows = np.array([f"g{i}" for i in range(p)], object), np.arange(N_SAMPLES)
        values = rng.normal(size=(N_SAMPLES, p))
        views.append(View(name, "gaussian", features, rows, values, 0, np.ones(p), 0 * rows))
    pathway = np.repeat(range(3), 6)
    feature = np.concatenate(list(MEMBERS.values()))
    annotation = Annotation(
        np.array(list(MEMBERS), object), pathway, feature, feature, np.ones(18), 0 * feature
    )
    return Problem(rows, tuple(views), annotation, 2, np.ones((N_SAMPLES, 1)), ["mean"])


PROBLEM = two_view_problem()
SCORES = np.linalg.qr(np.random.default_rng(1).normal(size=(N_SAMPLES, 2)))[0] * N_SAMPLES**0.5
LOADINGS = np.zeros((18, 2))
LOADINGS[:7, 0], LOADINGS[16:, 0], LOADINGS[8:14, 1] = 0.7, [0.6, -0.6], 0.5
CHANCES = np.array([[0.99, 0.001], [0.001, 0.001], [0.001, 0.99]])


def made_fit(
    rng, *, loadings=LOADINGS, scores=SCORES, sd=0.05, chances=CHANCES, edit=None, confirmed=True
):
    """`edit(draws)` may change the draws in place before they are judged."""

    def around(mean, spread):
        return (mean + spread * rng.normal(size=(CHAINS, DRAWS, *mean.shape))).astype(np.float32)

    def constant(value, *shape):
        return np.full((CHAINS, DRAWS, *shape), value, np.float32)

    draws = Draws(
        scores=around(scores, 0.2),
        loadings=around(loadings, sd),
        effects=constant(0, 18, 1),
        noise=constant(0.5, 18),
        scale=around(np.full((2, 2), 0.2), 0.01),
        df=constant(4, 2, 2),
        standout_odds=constant(0, 2, 2),
        active=rng.random((CHAINS, DRAWS, 3, 2)) < chances,
        log_odds=around(logit(chances), 0.5),
        raw_score_mean=constant(0, 2),
        raw_score_sd=constant(1, 2),
        donor_share=constant(0, 2),
        log_density=constant(0),
    )
    if edit:
        edit(draws)
    convergence = judge(draws, PROBLEM.view_slices)
    moments = score_moments(draws.scores, convergence.mode)
    fit = Fit(draws, convergence, np.arange(N_SAMPLES), *moments, np.ones(18), 1000)
    return replace(fit, mode_confirmed=confirmed)


def made_case(seed, *, reference=None, thresholds=None, technical=None, **others):
    """For settings given as keywords of `made_fit`, with `prior` and `implausible`.

    Every other fit arrives with its factors swapped and one of them flipped.
    """
    made = dict(reference or {})
    prior = made.pop("prior", Prior())
    rng, arrays = np.random.default_rng(seed), resolve(prior, PROBLEM)
    first = summarise(PROBLEM, arrays, made_fit(rng, **made))
    settings, summaries = [Setting("reference", prior, "reference")], {"reference": first}
    for name, given in others.items():
        made = dict(given)
        prior, implausible = made.pop("prior", Prior()), made.pop("implausible", "")
        fit = made_fit(rng, **made)
        fit.relabel(np.array([1, 0]), np.array([-1.0, 1.0]))
        own = align_fit(fit, resolve(prior, PROBLEM), first.loadings.mean, arrays)
        summaries[name] = summarise(PROBLEM, own, fit, reference=first)
        settings.append(Setting(name, prior, "planned", removed_pathways(own), implausible))
    rules = thresholds or Thresholds()
    return Case(settings, summaries, Wording.of(PROBLEM), rules, technical or {})


def analysed(seed, **fits):
    return made_case(seed, **fits).tables(PROBLEM)


def changed(values, *edits):
    """A copy, with each (index, value) set."""
    values = values.copy()
    for index, value in edits:
        values[index] = value
    return values


def claim(tables, kind, subject, view=None):
    claims = tables["claims"]
    found = claims[(claims["kind"] == kind) & (claims["subject"] == subject)]
    (row,) = (found if view is None else found[found["view"] == view]).itertuples()
    return row
