"""The data beside replicates drawn from the fitted model: covariance, and what is left over."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from omicsprior._arrays import Floats, Ints
from omicsprior._model.problem import Problem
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

    def compare(self, view: int, columns: Ints) -> tuple[Floats, Iterator[Floats]]:
        """The observed values, and the replicates one at a time."""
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

        center, size = own.center[columns], np.exp(log_size - own.log_size.mean())
        if own.likelihood == "gaussian":
            observed = (observed - center) / own.spread[columns]
        elif own.likelihood == "counts":
            observed = np.log1p(observed / size)

        features = self.problem.view_slices[view].start + columns
        design = self.problem.design[samples].astype(np.float32)
        holes = np.where(np.isnan(observed), np.float32(np.nan), 0)

        def replicate(at: tuple[int, int]) -> Floats:
            latent: Floats = self.rng.standard_normal(observed.shape, np.float32)
            latent *= np.sqrt(draws.noise[at][features])
            latent += draws.scores[at][chosen] @ draws.loadings[at][features].T
            latent += design @ draws.effects[at][features].T
            if own.likelihood == "binary":
                latent = (latent + center > 0).astype(np.float32)
            elif own.likelihood == "counts":
                rate = np.exp(np.minimum(log_size + center + latent, 30))
                latent = np.log1p(self.rng.poisson(rate) / size)
            return latent + holes

        chains, length = joint_chains(self.fit.convergence.mode), draws.noise.shape[1]
        chain, draw = np.divmod(spaced(len(chains) * length, _N_REPLICATES), length)
        return observed, map(replicate, zip(chains[chain], draw, strict=True))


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
    replicates = zip(*(part[1] for part in parts), strict=True)
    fitted = np.array([_correlation(np.hstack(views)) for views in replicates])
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
        observed, expected = observed[present], _mean(replicates)[present]
        centred = pd.DataFrame(observed).pipe(lambda table: table - table.mean())
        sd = centred.std(ddof=0).to_numpy()
        weight = np.divide(1, sd, out=np.zeros_like(sd), where=sd > 1e-9)
        residual = np.nan_to_num(observed - expected) * weight
        total = max(np.isfinite(observed)[:, weight > 0].sum(), 1)
        shuffled = replicator.rng.permuted(residual, axis=0)
        shares.append([_top_eigenvalue(residual) / total, _top_eigenvalue(shuffled) / total])
    leftover, noise = np.transpose(shares)
    return labels.views.assign(leftover_share=leftover, noise_share=noise)


def _mean(replicates: Iterator[Floats]) -> Floats:
    total, count = next(replicates), 1
    for replicate in replicates:
        total += replicate
        count += 1
    return total / count


def _top_eigenvalue(matrix: Floats) -> float:
    narrow = matrix if matrix.shape[0] > matrix.shape[1] else matrix.T
    return float(np.linalg.eigvalsh(narrow.T @ narrow).max(initial=0))
