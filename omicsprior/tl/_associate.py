"""Which factors follow which columns of `obs`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData

from omicsprior import _store
from omicsprior._arrays import Ints
from omicsprior._inputs.containers import complete_obs_column
from omicsprior._inputs.options import probability
from omicsprior._inputs.variables import read_variables
from omicsprior._predict.association import ScoreDraws, SettingScores, association_tables
from omicsprior._store import DEFAULT_KEY, Stored, read_fit
from omicsprior._summaries.chains import pooled


def associate(
    data: AnnData | MuData,
    columns: str | Sequence[str] | None = None,
    *,
    donor: str | None = None,
    alpha: float = 0.05,
    key: str = DEFAULT_KEY,
    copy: bool = False,
) -> AnnData | MuData | None:
    """Test each factor against columns of `obs`, under every prior setting that was fitted.

    A quantity gets the change in score for one standard deviation of it, and a label the
    difference between each level and the others. With donors, the donors are the units.

    Parameters
    ----------
    data
        An object that holds a fit or a sensitivity analysis.
    columns
        By default, every column that can be tested. Missing values are left out. Infinite ones
        are too, with a warning, but are refused in a column that is named.
    donor
        The column that says which samples depend on each other; by default that of the fit.
    alpha
        The false discovery rate, over all factors and columns of this call.
    key
        Where the fit is stored.
    copy
        Write into a copy and return it.

    Returns
    -------
    `None`, or the copy. Replaces two tables in `uns["omicsprior"]`:

    `op.get.associations`
        `column`, `level`, `factor`, `effect` with its 95% interval, `r2` with its posterior
        interval, `p_value`, `q_value`, `verdict`, `setting` and `reason`.
    `op.get.association_evidence`
        The effect, p-value and outcome under each setting.
    """
    alpha = probability("alpha", alpha)
    stored = read_fit(data, key)
    _store.check_writable(data, key, copy=copy)
    variables = read_variables(data, columns, stored.samples)
    draws = ScoreDraws(pooled(stored.draws(main_mode=True).scores), stored.score_rows)
    tables = association_tables(
        variables, _donors(data, stored, donor), _settings(stored), draws, stored.factors, alpha
    )
    target = _store.writable(data, copy=copy)
    _store.amend(target, key, tables=tables)
    return target if copy else None


def _donors(data: AnnData | MuData, stored: Stored, column: str | None) -> Ints | None:
    if column is not None:
        # A slice lacks some fitted samples. They have no values either, so they take no part.
        present = stored.samples[pd.Index(stored.samples).isin(data.obs_names)]
        return pd.factorize(complete_obs_column(data, column, present).reindex(stored.samples))[0]
    declared = stored.table("input_samples")["donor"]
    return pd.factorize(declared)[0] if declared.nunique() > 1 else None


def _settings(stored: Stored) -> dict[str, SettingScores]:
    stated = stored.table("settings")
    implausible = set(stated["setting"][stated["implausible"]]) if "implausible" in stated else ()

    def scores(name: str) -> SettingScores:
        diagnostics = stored.table("diagnostics", name)
        return SettingScores(
            mean=stored.table("scores", name)[stored.factors].to_numpy(np.float64),
            converged=diagnostics["converged"].to_numpy(),
            ess=diagnostics["ess"].to_numpy(),
            plausible=name not in implausible,
        )

    return {name: scores(name) for name in stored.settings}
