"""A wrong variant of every update, all in one test program, each switched on by its number."""

import re
import shutil
import tempfile
from functools import cache
from pathlib import Path

from omicsprior._engine import cmdstan
from omicsprior._resources import source_folder

_HELD = "three views with gaps"
_MIRRORS = "binary, mirrors alone"
_FAINT_ROWS = "faint, compressed"
# name: (file, the code before it, the right expression, a wrong one, the scenario that catches it)
MUTANTS = {
    "missing cells": ("updates/latent", "z[j] = mean[j] + ", "sd", "0.0", "missing cells"),
    "probit cells": ("updates/latent", "-side * (", "center", "0.0", "binary"),
    "mirror": ("updates/reflection", "real kept = ", "e < margin ? -e : e", "-e", _MIRRORS),
    "mirror's tail": (
        "updates/reflection",
        "real beyond = (",
        "e > offered ? e : offered",
        "e",
        _MIRRORS,
    ),
    "mirror's spares": ("updates/reflection", "left[j] = slack > 0 ? ", "e", "0.0", _MIRRORS),
    "mirror after a move": (
        "sweep/binary/feature",
        "cells_are_drawn[v] && ",
        "own[1] == coefficients[i, 1]",
        "1",
        "binary, moves and mirrors",
    ),
    "probit tail": ("functions/random", "real x = ", "bound", "0.0", "binary, stretches alone"),
    "probit stretch": (
        "updates/stretch",
        "log_ratio += ",
        "log_c",
        "0.0",
        "binary, stretches alone",
    ),
    "probit regression": (
        "updates/probit_regression",
        "probit_log_density(outcome, predictor, present, moved, ",
        "variance",
        "0.3 * variance",
        "binary",
    ),
    "probit scale": (
        "updates/probit_scale",
        "proposed += ",
        "log(proposal[n_effects + k])",
        "0.0",
        "binary",
    ),
    "small counts": (
        "updates/latent",
        "u < 1 - ",
        "0.72",
        "0.0",
        "counts",
    ),
    "large counts": (
        "updates/latent",
        "unit_gamma_rng(",
        "(shifted - touch) / noise",
        "0.5 * (shifted - touch) / noise",
        "counts",
    ),
    "count regression": (
        "updates/count_regression",
        "weighted + ",
        "weighted .* residual",
        "0 * weighted",
        "counts",
    ),
    "count acceptance": (
        "updates/count_regression",
        "log_ratio[c] += ",
        "sum(cells[ : , c])",
        "-sum(cells[ : , c])",
        "counts",
    ),
    "count scores": (
        "sweep/counts/scores",
        "prior_slope -= ",
        "cross(others, current)",
        "0 * prior_slope",
        "counts",
    ),
    "count noise": ("updates/count_noise", "sum(moved) - ", "2 * shape", "shape", "counts"),
    "gamma variates": ("functions/random", "real c = 1 / sqrt(", "9 * d", "3 * d", "default"),
    "score precision": (
        "sweep/scores",
        "total[m, n_effects + k, k] += ",
        "1 / (1 - donor_share[k])",
        "3.0",
        "default",
    ),
    "score relaxation": (
        "updates/scores",
        "(scores - mean) + ",
        "sqrt(1 - square(relaxation))",
        "1 - relaxation",
        "default",
    ),
    "missing views": ("sweep/scores", "if (", "pattern_has_view[m, v]", "1", "missing views"),
    "hidden rows": ("updates/scores", "unit_gamma_rng(0.5 * (", "n - k + 1", "n + 1", "compressed"),
    "donor share": (
        "updates/donors",
        "return ",
        "log(share) + log1m(share)",
        "log1m(share)",
        "donors",
    ),
    "donor effects": (
        "updates/donors",
        "effects = donor_means(to_matrix(sums), donor_size, ",
        "share",
        "0.0",
        "donors",
    ),
    "donors in the moves": ("updates/donors", "weighted[d, k] *= ", "share", "0.0", "donors"),
    "effect shear": (
        "updates/effect_shear",
        "shift[1, a] = ",
        "dot_product(weighted, coefficients[ : , a])",
        "-dot_product(weighted, coefficients[ : , a])",
        "covariates",
    ),
    "mixing jacobian": (
        "sweep/mixing/leaps",
        "? 0 : ",
        "p * log_determinant(view_T[v])",
        "0.0",
        "fixed scale",
    ),
    "mixing tails": (
        "updates/mixing_energy",
        "(df > 0 ? ",
        "(df + 1) * sum_of_logs(ratio)",
        "(df - 1) * sum_of_logs(ratio)",
        "fixed scale",
    ),
    "mixing curvature": (
        "updates/mixing_energy",
        "by_D = ",
        "times(times(information, D), gram)",
        "0 * D",
        "mixing alone",
    ),
    "mixing residuals": (
        "sweep/mixing/judges",
        "misfit[v] = ",
        "times(weighted, by_score) - reach",
        "0 * reach",
        "mixing alone",
    ),
    "mixing momentum": (
        "updates/mixing_mass",
        "return ",
        "momentum",
        "0 * momentum",
        "fixed scale",
    ),
    "mixing tau": (
        "updates/mixing",
        "return (",
        "(p - 1) * log(tau)",
        "(p + 1) * log(tau)",
        "mixing with tau",
    ),
    "mixing anchor": (
        "sweep/mixing/mass",
        "tau[k, v] * (learn_tau ? ",
        "exp(tether * std_normal_rng())",
        "exp(tether)",
        "default",
    ),
    "rescaling, learned": (
        "sweep/ridge_moves",
        "rescale_rng(",
        "n_views - n_samples",
        "-n_samples",
        "default",
    ),
    "rescaling, fixed": (
        "sweep/ridge_moves",
        "rescale_rng(",
        "n_free - n_samples",
        "n_features - n_samples",
        "hard, fixed scale",
    ),
    "rescaling step": (
        "updates/rescale",
        "score_squares * exp(",
        "-2 * proposal",
        "-proposal",
        "default",
    ),
    "membership": ("updates/membership", "accept_rng(", "lost + won", "won", "mixture"),
    "tails": ("updates/tails", "unit_gamma_rng(0.5 * (", "df[v] + 1", "df[v]", "default"),
    "tails kept": (
        "sweep/columns",
        "tail_partner(xi, loadings, variance, ",
        "by_feature(df[k], view_start)",
        "by_feature(df[k], view_start) + 2",
        "default",
    ),
    "tails under a constraint": (
        "updates/tails",
        "(df + ",
        "(free ? square(loadings[i]) / variance[i] : 0)",
        "0.0",
        "hard",
    ),
    "df prior": ("updates/tail_weight", "+ ", "df_log_prior(new_df)", "0.0", "default"),
    "df, small loadings": (
        "updates/tail_weight",
        " + ",
        "(df + 1) * sum(depth)",
        "df * sum(depth)",
        "very heavy tails",
    ),
    "df, their likelihood": (
        "updates/tail_weight",
        "+ ",
        "dot_product(shift, small)",
        "-10 * dot_product(shift, small)",
        "default",
    ),
    "df, tau's prior": (
        "sweep/factor_prior",
        "tau_rng(tau[k, v], ",
        "tau_prior_scale(tau_scale[v], df[k, v], most_df)",
        "tau_scale[v]",
        "very heavy tails",
    ),
    "standout odds": (
        "updates/standouts",
        "accept_rng(",
        "odds_log_likelihood(proposal, boost, ratio)",
        "odds_log_likelihood(proposal, boost, ratio) + 3 * log(proposal / odds)",
        "sparse",
    ),
    "standouts": ("updates/standouts", "return exp(", "exponent", "0 * exponent", "sparse"),
    "flips, standouts": (
        "updates/indicators",
        "side_chance_ratio(",
        "terms[6, i] > 0",
        "1",
        "sparse",
    ),
    "membership, standouts": (
        "updates/membership",
        "side_chance_ratio(",
        "levels[k, i] < level[i]",
        "1",
        "sparse, mixture, missing views",
    ),
    "idle tails": ("updates/idle_tails", "new_xi[i] = ", "new_df", "2 * new_df", "absent factors"),
    "idle tails, tau": (
        "updates/idle_tails",
        "real new_tau = ",
        "tau * new_scale / scale",
        "tau * new_scale",
        "absent factors",
    ),
    "other views": (
        "updates/view_energy",
        "real slope = ",
        "-reach[a, k]",
        "0.0",
        "missing views",
    ),
    "view shear, loadings": (
        "updates/view_shear",
        "reach) - ",
        "dot_product(weighted, coefficients[a])",
        "-3 * dot_product(weighted, coefficients[a])",
        "missing views, fixed scale",
    ),
    "view turn": ("updates/view_turn", "slope += ", "0.5", "0.0", "missing views"),
    "view turn, loadings": (
        "sweep/one_view/turns",
        "own[pair[2]] = ",
        "turned_l",
        "-turned_l",
        "missing views",
    ),
    "held rows, turn": (
        "updates/view_turn",
        "total += ",
        "0.5 * added[a, k]",
        "-0.5 * added[a, k]",
        _HELD,
    ),
    "held rows, shear": (
        "updates/view_shear",
        "- ",
        "held_slope[a, k]",
        "-held_slope[a, k]",
        _HELD,
    ),
    "held rows, rescaling": (
        "sweep/one_view/shears",
        "held_slope[column, k] - ",
        "held_squares",
        "0.0",
        _HELD,
    ),
    "held rows, after a move": (
        "updates/view_energy",
        "times(gram, moved) - ",
        "times(reach, undo_factors)",
        "reach",
        _HELD,
    ),
    "view after view": (
        "sweep/one_view/moves",
        "view_shift[v] = ",
        "times(view_shift[v], undo_factors)",
        "view_shift[v]",
        _HELD,
    ),
    "view rescaling": (
        "sweep/one_view/shears",
        "(learn_tau ? 1 : p) - ",
        "n_following",
        "n_samples",
        "missing views",
    ),
    "view rescaling, other views": (
        "sweep/one_view/shears",
        "score_squares, ",
        "score_cross",
        "0.0",
        _HELD,
    ),
    "tau jacobian": ("updates/tau", "relative) + ", "log_jacobian", "0.0", "default"),
    "tau prior": ("updates/tau", "return -0.5 * (", "square(tau / tau_scale)", "0.0", "default"),
    "flips, loadings out": (
        "updates/indicators",
        "total += ",
        "terms[2, i] * change * per_both",
        "0.0",
        "normal tails",
    ),
    "flips, tails out": (
        "updates/indicators",
        "(can_hold ? ",
        "df * log(tilted)",
        "0.0",
        "default",
    ),
    "flips, xi after": (
        "sweep/factor_prior",
        "old_variance[i] = unit[i] * new_boost[i] * ",
        "xi[i]",
        "0.2 * xi[i]",
        "default",
    ),
    "flip prior": ("updates/indicators", "log_odds[g] = ", "prior_log_odds[g]", "0.0", "default"),
    "sticky flip": (
        "updates/sticky_flip",
        "owner[e]] += ",
        "root[e] * weight[e]",
        "weight[e]",
        "sticky flips alone",
    ),
    "sticky flip, xi after": (
        "updates/sticky_flip",
        "variance[e] / ",
        "after[i]",
        "before[i]",
        "sticky flips alone",
    ),
    "swap proposal": (
        "updates/swaps",
        "offered - held + ",
        "log_hastings",
        "-log_hastings",
        "swaps alone",
    ),
    "swap prior": (
        "updates/swaps",
        "real offered = ",
        "prior_log_odds[h]",
        "prior_log_odds[g]",
        "swaps alone",
    ),
    "split proposal": (
        "updates/splits",
        "real log_ratio = ",
        "log(n * (n - 1.0) / (n_back * (n_back - 1.0)))",
        "2.0 * active[g]",
        "splits alone",
    ),
    "column evidence": (
        "updates/loadings",
        "(products[i, k] - ",
        "explained[i - first + 1]",
        "0.0",
        "default",
    ),
    "loading relaxation": (
        "updates/loadings",
        "vector[p] refresh = ",
        "sqrt(1 - square(relaxation))",
        "rep_vector(1, p)",
        "default",
    ),
    "noise": (
        "updates/noise",
        "shape + 0.5 * ",
        "view_samples[v]",
        "max(view_samples)",
        "missing views",
    ),
    "faint cells": ("updates/faint", "weight[i] - ", "0.5 * df[i]", "0.2 * df[i]", _FAINT_ROWS),
    "faint noise": ("sweep/faint/held", "0.5 * (n + ", "feature_df[i]", "0.0", "faint, with gaps"),
    "faint length": ("sweep/faint/density", "+= ", "0.5 * df[k, v]", "0.3 * df[k, v]", _FAINT_ROWS),
    "faint donors": ("sweep/faint/density", "real mean = ", "n_donors > 0", "0", "faint, donors"),
    "faint hidden rows": (
        "sweep/faint/density",
        "log_density += (",
        "n_hidden[m] - n_factors",
        "n_hidden[m]",
        _FAINT_ROWS,
    ),
    "no longer faint": (
        "sweep/faint/apply",
        "view_samples, ",
        "faint_margin",
        "100.0",
        "faint at times",
    ),
    "slide": ("updates/slide", "- 3) * ", "log(rest)", "-log(rest)", "faint, slides alone"),
    "slide's feature": (
        "sweep/faint/slide",
        "if (",
        "can_return",
        "1",
        "faint, slides alone",
    ),
}


def _mutated(texts):
    for number, (file, before, right, wrong, _) in enumerate(MUTANTS.values(), start=1):
        text = texts[f"{file}.stan"]
        assert text.count(before + right) == 1, f"{file}.stan no longer has one {before + right!r}"
        switch = f"(mutant == {number} ? ({wrong}) : ({right}))"
        texts[f"{file}.stan"] = text.replace(before + right, before + switch)

    # Stan has no globals, so the switch becomes every function's first argument.
    definition = re.compile(
        r"^([a-z][^\n=]* )(\w+)\((?=(?:data |int|real|vector|matrix|array))", re.M
    )
    functions = {
        found[2]
        for name, text in texts.items()
        if name.startswith(("functions/", "updates/"))
        for found in definition.finditer(text)
    }
    call = re.compile(rf"\b({'|'.join(functions)})\(")
    for name, text in texts.items():
        passed = call.sub(r"\1(mutant, ", text)
        yield (
            name,
            re.sub(r"\(mutant, (?=(data|int|real|vector|matrix|array)\b)", "(int mutant, ", passed),
        )


@cache
def joint_program():
    texts = {
        path.relative_to(folder).as_posix(): path.read_text()
        for folder in (source_folder("stan"), Path(__file__).parent)
        for path in folder.rglob("*.stan")
    }
    folder = Path(tempfile.mkdtemp())
    try:
        for name, text in _mutated(texts):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        return cmdstan.executable("joint", sources=folder)
    finally:
        shutil.rmtree(folder)


def mutant_number(name):
    return 0 if name is None else list(MUTANTS).index(name) + 1
