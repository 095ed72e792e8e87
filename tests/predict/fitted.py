"""One small real fit with every kind of view, shared by the tests of prediction and export."""

from functools import cache

import numpy as np
from scipy import sparse

import omicsprior as op
from tests.inputs.studies import study, view

N_FITTED = 90
VIEWS = ("rna", "tpm", "reads", "mutations")


def simulated():
    """150 samples of two factors and a batch effect. `obsm["truth"]` has the scores."""
    rng = np.random.default_rng(0)
    scores, batch = rng.normal(size=(150, 2)), np.arange(150) % 2

    def latent(n_features, noise):
        loadings = np.eye(2)[np.arange(n_features) % 2] * rng.choice([-1.2, 1.2], (n_features, 1))
        signal = scores @ (loadings * [1, 0.6]).T + np.outer(batch, rng.normal(size=n_features))
        return signal + noise * rng.normal(size=signal.shape)

    rna = view(sparse.csr_matrix((150, 30)))
    rna.layers["logged"] = 5 + latent(30, 0.5)
    data = study(
        rna=rna,
        tpm=view(np.exp(3 + latent(12, 0.5)), prefix="t"),
        reads=view(1.0 * rng.poisson(np.exp(2 + 0.5 * latent(16, 0.5))), prefix="r"),
        mutations=view(1.0 * (latent(12, 1) > 0.3), prefix="m"),
    )
    data.obs["batch"] = np.array(["a", "b"])[batch]
    data.obs["kind"] = np.where(scores[:, 0] > 0, "=high", "low/é")
    data.obsm["truth"] = scores
    return data


def only(data, views, rows=slice(None)):
    part = study(**{name: data[name][rows].copy() for name in views})
    part.obs = data.obs.loc[part.obs_names]
    return part


@cache
def _fitted():
    data = only(simulated(), VIEWS, slice(N_FITTED - 1, None, -1))
    data.mod["tpm"] = data["tpm"][20:].copy()
    data.update()
    options = dict(layer={"rna": "logged"}, transform={"tpm": "log"}, covariates="batch")
    op.tl.fit(data, n_factors=2, group="kind", max_sweeps=800, progress=False, n_jobs=1, **options)
    return data


def fitted():
    return _fitted().copy()
