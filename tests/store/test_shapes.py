"""Real fits at the edges of what the tables must hold."""

import anndata
import numpy as np
import pandas as pd
import pytest

import omicsprior as op
from omicsprior import _store
from tests.store.test_round_trip import all_tables

SETS = {"first": [f"g{i}" for i in range(6)], "second": [f"g{i}" for i in range(6, 12)]}
CASES = {
    "no pathways": (30, {"pathways": None}),
    "one factor": (30, {"n_factors": 1}),
    "far too short": (30, {"max_sweeps": 40}),
    "hard constraint": (30, {"prior": op.Prior(membership="hard")}),
    "fixed indicators": (30, {"prior": op.Prior(inclusion={"first": 1.0, "second": 0.0})}),
    "donors and many groups": (30, {"donor": "donor", "group": "donor"}),
    "six samples": (6, {}),
    "more samples than score draws": (2100, {"group": "half"}),
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("case", CASES)
def test_every_table_is_made_and_survives_a_file(case, tmp_path):
    n_samples, options = CASES[case]
    rng, number = np.random.default_rng(0), np.arange(n_samples)
    values = rng.normal(size=(n_samples, 14)) + rng.normal(size=(n_samples, 1)) * (
        np.arange(14) < 6
    )
    obs = pd.DataFrame({"donor": number // 2, "half": number % 2}, number.astype(str))
    data = anndata.AnnData(values, obs, pd.DataFrame(index=[f"g{i}" for i in range(14)]))
    quick = {"n_factors": 2, "chains": 2, "max_sweeps": 200, "n_jobs": 1, "progress": False}
    op.tl.fit(data, **{"pathways": SETS, **quick, **options})

    data.write(tmp_path / "a.h5ad")
    again = anndata.read_h5ad(tmp_path / "a.h5ad")
    after = all_tables(again)
    for name, table in all_tables(data).items():
        pd.testing.assert_frame_equal(after[name], table, obj=name)
    assert np.isfinite(after["loadings"].select_dtypes("number").drop(columns="rhat")).all(
        axis=None
    )
    assert op.get.posterior(again).posterior.sizes["sample_name"] == min(n_samples, 2000)
    np.testing.assert_array_equal(
        _store.read(again).summary().score_mean.shape, after["scores"].shape
    )
