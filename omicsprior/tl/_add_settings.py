"""More settings for a finished sensitivity analysis."""

import logging
from collections.abc import Mapping
from typing import Unpack

from anndata import AnnData
from mudata import MuData

from omicsprior._model.prior import Prior
from omicsprior._store import DEFAULT_KEY
from omicsprior.tl._reopen import RefitOptions, reopen
from omicsprior.tl._settings import check_names, fit_settings, plan, verdict_tables

logger = logging.getLogger("omicsprior")

_ASSOCIATIONS = ("associations", "association_evidence")


def add_settings(
    data: AnnData | MuData,
    priors: Mapping[str, Prior],
    *,
    key: str = DEFAULT_KEY,
    copy: bool = False,
    **options: Unpack[RefitOptions],
) -> AnnData | MuData | None:
    """Fit further settings, and judge the claims again with them included.

    The finished fits are reused, and the pathways and thresholds stay as they were. The new
    settings are recorded as `added later`. Data that have changed since are refused.

    Parameters
    ----------
    data
        Holds a result of `sensitivity`, and the data that it was run on.
    priors
        The new settings, by name; `op.designs` makes common sets.
    key
        The `key_added` of that analysis.
    copy
        Return a copy with the results, and leave `data` as it is.
    **options
        `max_sweeps`, `n_jobs`, `executor`, `checkpoint` and `progress`, as for `fit`.

    Returns
    -------
    The copy if `copy`, else None.

    `uns["omicsprior"]`
        Gains the new settings' summaries; the verdicts and comparisons are replaced. The
        tables of `associate` are removed, because their verdicts ignore the new settings.
    """
    analysis, case = reopen(data, key, options, copy=copy, stale=_ASSOCIATIONS)
    check_names(priors, taken=[setting.name for setting in case.settings])
    added = plan(analysis, case.settings[0].prior, priors, "added later")
    settings = [*case.settings, *fit_settings(analysis, added, case.thresholds)]
    tables = verdict_tables(analysis, settings, case.thresholds)
    if _ASSOCIATIONS[0] in data.uns[key]:
        logger.warning("The associations predate the new settings. Run `op.tl.associate` again.")
    return analysis.write(kind="sensitivity", tables=tables, copy=copy)
