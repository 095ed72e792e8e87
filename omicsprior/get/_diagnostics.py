"""How far a fit can be trusted."""

import pandas as pd

from omicsprior._store import DEFAULT_KEY
from omicsprior.get._reading import Data, one_setting, opened


def diagnostics(data: Data, *, setting: str | None = None, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """`rhat`, `ess`, `converged` and more for each `factor`; by default of every `setting`."""
    return opened(data, key).table("diagnostics", setting)


def findings(data: Data, *, setting: str | None = None, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """Every diagnostic in words, a `message` with `advice`; by default of every `setting`."""
    return opened(data, key).table("findings", setting)


def modes(data: Data, *, setting: str | None = None, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """The versions of a `factor` that different `chains` found. Other tables describe `mode` 0."""
    return one_setting(opened(data, key), "modes", setting)


def scales(data: Data, *, setting: str | None = None, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """Posterior and prior of tau, the scale of a `view`'s loadings on a `factor`.

    `df` is the posterior mean of their degrees of freedom. The prior's columns are given that `df`.
    Where the factor is `sparse`, most loadings are next to zero, and tau is the scale of the rest.
    """
    return one_setting(opened(data, key), "scales", setting)


def technical(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """How closely each `factor` follows depth, missingness or a few samples; see `flagged`."""
    return opened(data, key).table("technical")


def prior_influence(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """For each `view` and `factor`, how much of the loadings' precision comes from the prior."""
    return opened(data, key).table("prior_influence")


def prior_driven(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """Loadings that are relevant only because a pathway widens their prior."""
    return opened(data, key).table("prior_driven")


def prior_posterior(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """Each `quantile` of a `view`'s loadings on a `factor`, under `prior` and `posterior`."""
    return opened(data, key).table("prior_posterior")


def covariance(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """`observed` and `fitted` correlations between pairs of about 80 features."""
    return opened(data, key).table("covariance")


def residuals(data: Data, *, key: str = DEFAULT_KEY) -> pd.DataFrame:
    """For each `view`, the strongest pattern left over, beside what noise alone would give."""
    return opened(data, key).table("residuals")
