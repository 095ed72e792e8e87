"""The joint-distribution test: statistics of a replicate's start and end must agree in the mean."""

import numpy as np

from omicsprior._engine import cmdstan
from omicsprior._engine.layout import lay_out
from omicsprior._engine.output import read_block
from omicsprior._engine.stan_json import document, encode
from omicsprior._engine.target import make_target
from tests.exactness.mutants import joint_program, mutant_number
from tests.exactness.scenarios import TUNING, USUAL_TUNING, scenario
from tests.simulate import simulated


def run_joint(problem, prior, *, replicates, cycles, mutant=None, scores=None, seed=1, tuning=None):
    """Every replicate's first and last state, interleaved, with its picks and data."""
    tuning = USUAL_TUNING | (tuning or {})
    n_watched, n_sticky = tuning.pop("n_watched"), tuning.pop("n_sticky")
    sparse_share, n_sweeps = tuning.pop("sparse_share"), tuning.pop("n_sweeps")
    layout = lay_out(problem, compress=scores is None)
    n_rows = layout.shapes["n_rows"]
    assert layout.sample_row is not None or layout.shapes["n_patterns"] == 1, "see draw_data.stan"
    # The driver redraws the data, so no part of them may be taken for zero.
    n_panels = layout.shapes["n_panels"]
    panels = {"panel_top": [1] * n_panels, "panel_bottom": [n_rows] * n_panels}
    target = make_target(problem, layout, encode(layout.shapes | panels), prior, **tuning)
    watched = np.arange(problem.n_pathways)[:n_watched] + 1
    sticky = np.arange(problem.n_pathways)[::-1][:n_sticky] + 1
    driver = {
        "mutant": mutant_number(mutant),
        "given_direct": layout.direct,
        "given_outcome": layout.outcome,
        "given_scores": np.zeros((n_rows, problem.n_factors)) if scores is None else scores,
        "hold_scores": int(scores is not None),
        "n_replicates": replicates,
        "n_cycles": cycles,
        "n_sweeps": n_sweeps,
        "sparse_share": sparse_share,
        "n_watched": len(watched),
        "watched": np.tile(watched, (problem.n_factors, 1)),
        "n_sticky": len(sticky),
        "sticky": np.tile(sticky, (problem.n_factors, 1)),
    }
    with cmdstan.printed(joint_program(), document(*target.parts, encode(driver)), seed) as file:
        text = file.readlines()
    states = read_block(text, target.sizes, 2 * replicates)
    lines = [
        line[6:].translate(bytes.maketrans(b"[],", b"   "))
        for line in text
        if line.startswith(b"extra")
    ]
    extra = np.array(b" ".join(lines).split(), float).reshape(len(lines), -1)
    n_slots = len(np.unique(prior.slot))
    order = np.concatenate([layout.shapes["direct_feature"], layout.shapes["latent_feature"]])
    data = extra[:, n_slots:].reshape(len(lines), -1, n_rows).swapaxes(1, 2)[..., np.argsort(order)]
    present = (extra[:, :n_slots, None] == np.arange(1, len(prior.slot) + 1)).any(axis=1)
    return layout, states | {"present": present, "data": data}


def _squashed(x):
    return x**2 / (1 + x**2)


def _unit(columns):
    return columns / np.linalg.norm(columns, axis=1, keepdims=True).clip(1e-30)


def _misfit(likelihood, data, mean, noise):
    if likelihood == "gaussian":
        return (data - mean) / np.sqrt(noise)
    return data - (mean > 0) if likelihood == "binary" else np.log1p(data) - mean


def statistics(problem, prior, layout, states):
    """Bounded or logged, since psi and t-distributed loadings lack moments."""
    scores, loadings, active = (
        states[name].astype(float) for name in ("scores", "loadings", "active")
    )
    design, view = layout.shapes["design"], problem.feature_view
    gains = np.zeros((len(scores), problem.n_features, problem.n_pathways))
    gains[:, prior.feature, prior.pathway] = prior.gain * states["present"]
    boost = prior.base[:, None] + gains @ active
    unit = states["scale"][:, view] * np.sqrt(prior.level[:, None])
    standard = np.where(boost > 0, loadings / (unit * np.sqrt(boost.clip(1e-12))), 0)
    by_design = design @ states["effects"].swapaxes(1, 2)
    fitted = by_design + scores @ loadings.swapaxes(1, 2)
    gram = scores.swapaxes(1, 2) @ scores / problem.n_samples
    found = {
        "score variance": np.log(np.diagonal(gram, axis1=1, axis2=2)).mean(axis=1),
        "spread of score variance": np.log(np.diagonal(gram, axis1=1, axis2=2)).var(axis=1),
        "score covariance": _squashed(3 * gram[:, 0, -1]),
        "scores along the design": _squashed(design.T @ scores / np.sqrt(problem.n_samples)).mean(
            axis=(1, 2)
        ),
        "effects": _squashed(states["effects"]).mean(axis=(1, 2)),
        "standard loadings": _squashed(standard).mean(axis=(1, 2)),
        "loading tails": _squashed(standard / 4).mean(axis=(1, 2)),
        "loading covariance": _squashed((standard[..., 0] * standard[..., -1]).mean(axis=1)),
        "boosted loadings": (_squashed(standard) * (boost > 1)).mean(axis=(1, 2)),
        "loadings by boost": ((_squashed(standard) - 0.4) * np.log1p(boost)).mean(axis=(1, 2)),
        "pairs of pathways": np.square(active.sum(axis=1)).mean(axis=1),
        "donor share": states["donor_share"].mean(axis=1),
        "members present": states["present"].sum(axis=1),
    }
    if problem.donor is not None:
        sums = np.eye(problem.donor.max() + 1)[layout.shapes["donor"] - 1].T @ scores
        found["donor sums"] = np.log(np.square(sums).mean(axis=1)).mean(axis=1)
        found["donor sums by share"] = (_squashed(sums).mean(axis=1) * states["donor_share"]).mean(
            axis=1
        )
    for g, k in np.ndindex(prior.inclusion.shape):
        found[f"pathway {g} on factor {k}"] = active[:, g, k]
    for g in range(problem.n_pathways):
        found[f"pathway {g}"] = active[:, g].mean(axis=1)
    for v, part in enumerate(problem.view_slices):
        data, mean = states["data"][..., part], fitted[..., part]
        likelihood, noise = problem.views[v].likelihood, states["noise"][:, None, part]
        misfit = _misfit(likelihood, data, mean, noise)
        found[f"misfit in view {v}"] = np.nanmean(_squashed(misfit), axis=(1, 2))
        # An error in the mixing move shows only in these few directions.
        weights = loadings[:, part] / np.sqrt(noise.mT)
        along = _unit(scores).mT @ np.nan_to_num(misfit) @ _unit(weights)
        found[f"misfit along the factors in view {v}"] = _squashed(along / 2).mean(axis=(1, 2))
        # And one in a faint factor's slide only in the feature that it follows most closely.
        closeness = np.square(_unit(scores).mT @ _unit(np.nan_to_num(data - by_design[..., part])))
        found[f"closest feature in view {v}"] = closeness.max(axis=2).mean(axis=1)
        found[f"noise in view {v}"] = np.log(noise).mean(axis=(1, 2))
        found[f"intercept in view {v}"] = np.tanh(states["effects"][:, part, 0]).mean(axis=1)
        found[f"tau in view {v}"] = np.log(states["scale"][:, v]).mean(axis=1)
        found[f"large tau in view {v}"] = _squashed(states["scale"][:, v]).mean(axis=1)
        found[f"df in view {v}"] = states["df"][:, v].mean(axis=1)
        odds = states["standout_odds"][:, [v]]
        found[f"odds in view {v}"] = np.sqrt(odds).mean(axis=(1, 2))
        chance = 1 - 1 / (1 + odds * boost[:, part])
        found[f"standouts by chance in view {v}"] = np.mean(
            (_squashed(3 * standard[:, part]) - 0.2 - 0.5 * chance) * chance, axis=(1, 2)
        )
        found[f"tails by df in view {v}"] = np.mean(
            _squashed(standard[:, part] / 3) * (states["df"][:, [v]] - 0.8 * min(prior.df, 99)),
            axis=(1, 2),
        )
    return found


def z_scores(name, *, replicates, cycles=12, mutant=None, seed=1):
    problem, prior = scenario(name)
    problem, _ = simulated(problem, prior, 0)
    tuning = TUNING.get(name, {})
    layout, states = run_joint(
        problem,
        prior,
        replicates=replicates,
        cycles=cycles // tuning.get("n_sweeps", 1),
        mutant=mutant,
        seed=seed,
        tuning=tuning,
    )
    changes = {
        key: values[1::2] - values[::2]
        for key, values in statistics(problem, prior, layout, states).items()
    }
    return {
        key: change.mean() / change.std() * np.sqrt(len(change))
        for key, change in changes.items()
        if not change.std() <= 1e-4
    }
