"""The data beside replicates drawn from the fitted model: covariance, and what is left over."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from omicsprior._arrays import Floats, Ints
from omicsprior._model.problem import Problem, View
from omicsprior._posterior.draws import spaced
from omicsprior._posterior.fit import Fit
from omicsprior._summaries.chains import joint_chains
from omicsprior._summaries.labels import Labels, rows
from omicsprior._summaries.summary import Summary

_N_REPLICATES = 20
_MAX_SAMPLES = 500
_N_COVARIANCE_FEATURES = 80
_N_RESIDUAL_FEATURES = 300


@dataclass(frozen=True, eq=False)
class Replicator:
    """Observed and replicated values, (samples, features), on an even subset of the samples.

    Counts are compared as log(1 + count / size factor). Missing cells are NaN in both.
    """

    problem: Problem
    fit: Fit
    rng: np.random.Generator

    def compare(self, view: int, columns: Ints) -> tuple[Floats, Floats]:
        """The observed values, and (replicates, samples, features)."""
        own, draws = self.problem.views[view], self.fit.draws
        chosen = spaced(len(self.fit.score_rows), _MAX_SAMPLES)
        samples = self.fit.score_rows[chosen]
        present = np.isin(samples, own.rows)
        view_rows = np.searchsorted(own.rows, samples[present])
        values = own.values[view_rows][:, columns]
        observed = np.full((len(samples), len(columns)), np.nan)
        observed[present] = values.toarray() if isinstance(values, sparse.csr_array) else values
        log_size = np.zeros((len(samples), 1))
        log_size[present, 0] = own.log_size[view_rows]

        chains, length = joint_chains(self.fit.convergence.mode), draws.noise.shape[1]
        chain, draw = np.divmod(spaced(len(chains) * length, _N_REPLICATES), length)
        at = (chains[chain, None], draw[:, None])
        features = self.problem.view_slices[view].start + columns
        latent = draws.scores[*at, chosen] @ draws.loadings[*at, features].mT
        latent += self.problem.design[samples].astype(np.float32) @ draws.effects[*at, features].mT
        noise = self.rng.standard_normal(latent.shape, np.float32)
        latent += noise * np.sqrt(draws.noise[*at, features])[:, None]
        observed, replicates = self._on_one_scale(own, columns, observed, latent, log_size)
        replicates[:, np.isnan(observed)] = np.nan
        return observed, replicates

    def _on_one_scale(
        self, view: View, columns: Ints, observed: Floats, latent: Floats, log_size: Floats
    ) -> tuple[Floats, Floats]:
        center = view.center[columns]
        if view.likelihood == "gaussian":
            return (observed - center) / view.spread[columns], latent
        if view.likelihood == "binary":
            return observed, (latent + center > 0).astype(np.float32)
        counts = self.rng.poisson(np.exp(np.minimum(log_size + center + latent, 30)))
        size = np.exp(log_size - view.log_size.mean())
        return np.log1p(observed / size), np.log1p(counts / size)


def covariance_table(replicator: Replicator, summary: Summary, labels: Labels) -> pd.DataFrame:
    """Correlations among each factor's top features, and as many again spread over the views."""
    problem = replicator.problem
    half = _N_COVARIANCE_FEATURES // 2
    top = np.argsort(-abs(summary.loadings.mean), 0)[: max(1, half // problem.n_factors)]
    chosen = np.union1d(top, spaced(problem.n_features, half))
    parts = [
        replicator.compare(v, chosen[problem.feature_view[chosen] == v] - part.start)
        for v, part in enumerate(problem.view_slices)
    ]
    observed = _correlation(np.concatenate([part[0] for part in parts], -1))
    fitted = _correlation(np.concatenate([part[1] for part in parts], -1))
    usable = np.isfinite(fitted)
    mean = np.where(usable, fitted, 0).sum(0) / np.maximum(usable.sum(0), 1)
    first, second = np.nonzero(np.triu(np.isfinite(observed) & usable.any(0), 1))
    return rows(
        (labels.features, chosen[first]),
        (labels.features.add_prefix("other_"), chosen[second]),
        observed=observed[first, second].astype(np.float32),
        fitted=mean[first, second].astype(np.float32),
    )


def _correlation(values: Floats) -> Floats:
    """Over the samples that each pair of columns shares; NaN if under ten, or without variation."""
    seen = np.isfinite(values).astype(np.float64)
    x = np.nan_to_num(values).astype(np.float64)
    count, total = seen.mT @ seen, x.mT @ seen
    spread = count * ((x**2).mT @ seen) - total**2
    defined = (count >= 10) & (spread > 1e-9) & (spread.mT > 1e-9)
    scale = np.sqrt(np.where(defined, spread * spread.mT, np.nan))
    return (count * (x.mT @ x) - total * total.mT) / scale


def residuals_table(replicator: Replicator, labels: Labels) -> pd.DataFrame:
    """Share of each view's variance in the strongest pattern that the factors leave behind.

    `noise_share` is the same after shuffling each feature's residuals (parallel analysis).
    """
    shares = []
    for v, view in enumerate(replicator.problem.views):
        observed, replicates = replicator.compare(
            v, spaced(len(view.features), _N_RESIDUAL_FEATURES)
        )
        present = np.isfinite(observed).any(1)
        observed, expected = observed[present], replicates.mean(0)[present]
        centred = pd.DataFrame(observed).pipe(lambda table: table - table.mean())
        sd = centred.std(ddof=0).to_numpy()
        weight = np.divide(1, sd, out=np.zeros_like(sd), where=sd > 1e-9)
        residual = np.nan_to_num(observed - expected) * weight
        total = max(np.isfinite(observed)[:, weight > 0].sum(), 1)
        shuffled = replicator.rng.permuted(residual, axis=0)
        shares.append([_top_eigenvalue(residual) / total, _top_eigenvalue(shuffled) / total])
    leftover, noise = np.transpose(shares)
    return labels.views.assign(leftover_share=leftover, noise_share=noise)


def _top_eigenvalue(matrix: Floats) -> float:
    narrow = matrix if matrix.shape[0] > matrix.shape[1] else matrix.T
    return float(np.linalg.eigvalsh(narrow.T @ narrow).max(initial=0))
