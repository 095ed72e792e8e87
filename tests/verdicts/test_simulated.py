"""Studies built to show each fate and each verdict, through the sampler."""

import math

import numpy as np
import pytest

import omicsprior as op
from tests.verdicts.studies import QUICK, block_study, genes, graded_study, pathway_study

seeds = pytest.mark.parametrize("seed", range(3))
HALVES = {"A": genes(0, 15), "B": genes(15, 30)}
ONE_HALF_EACH = op.Prior(membership="hard", inclusion={"A": [1, 0], "B": [0, 1]})


def fixed(scale):
    return op.Prior(scale=scale, learn_scale=False, df=math.inf)


def run(data, pathways=None, **options):
    op.tl.sensitivity(data, pathways, **{"max_sweeps": 3000} | QUICK | options)
    fates = op.get.factor_sensitivity(data).query("alive").astype({"fate": str})
    claims = op.get.claims(data).set_index(["kind", "subject"]).sort_index()
    return fates.groupby("setting", observed=True)["fate"].agg(list).to_dict(), claims


def verdict(claims, kind, subject):
    (row,) = claims.loc[[(kind, subject)]].itertuples()
    return row.verdict, row.setting


@seeds
def test_strong_shrinkage_removes_a_weak_factor_and_shrinks_a_middling_one(seed):
    data = graded_study(seed)
    priors = {"mild": fixed(0.3), "strong": fixed(0.04), "absurd": fixed(1e-4)}
    fates, claims = run(data, n_factors=3, priors=priors)
    assert fates["mild"] == ["stable"] * 3
    assert fates["strong"] == ["stable", "shrunk", "vanished"]
    assert fates["absurd"] == ["vanished"] * 3
    assert op.get.settings(data)["implausible"].tolist() == [False, False, False, True]
    assert verdict(claims, "factor", "Factor1") == ("robust", "")
    assert verdict(claims, "factor", "Factor2") == ("robust", "")
    assert verdict(claims, "factor", "Factor3") == ("sensitive", "strong")
    assert verdict(claims, "magnitude", "Factor2") == ("sensitive", "strong")
    assert set(claims.loc["sign"].query("factor == 'Factor2'")["verdict"]) == {"robust"}
    shrunk = op.get.factor_sensitivity(data).query("fate == 'shrunk'")
    assert shrunk["magnitude_ratio"].item() < 2 / 3


@seeds
def test_lifting_strong_shrinkage_inflates_a_factor_and_reveals_another(seed):
    data = graded_study(seed)
    fates, _ = run(data, n_factors=3, prior=fixed(0.04), priors={"free": op.Prior()})
    assert fates["free"] == ["stable", "inflated"]
    (top,) = op.get.new_factors(data)["top_features"]
    assert set(top.split(", ")) <= set(genes(24, 36))


@seeds
def test_a_constraint_splits_a_factor_and_lifting_it_merges_the_halves(seed):
    data = block_study(seed, [(0, 30, 0.6)])
    fates, claims = run(data, HALVES, n_factors=2, priors={"hard": ONE_HALF_EACH})
    assert fates["hard"] == ["split"]
    assert verdict(claims, "factor", "Factor1") == ("sensitive", "hard")
    fates, _ = run(data, HALVES, n_factors=2, prior=ONE_HALF_EACH, priors={"soft": op.Prior()})
    assert fates["soft"] == ["merged", "merged"]


@seeds
def test_a_constraint_reshapes_a_factor_or_puts_another_in_its_place(seed):
    pathways = {"half": genes(0, 10), "other": genes(20, 35)}
    priors = {
        name: op.Prior(membership="hard", inclusion=dict.fromkeys(pathways, 0) | {name: 1})
        for name in pathways
    }
    data = block_study(seed, [(0, 20, 0.8), (20, 35, 0.6)])
    fates, _ = run(data, pathways, n_factors=1, priors=priors)
    assert fates == {"half": ["reshaped"], "other": ["unmatched"]}


@seeds
def test_a_pathway_that_only_the_prior_supports_is_sensitive(seed):
    data, pathways = pathway_study(seed)
    pathways["wishful"] = genes(70, 75)
    hopeful = op.Prior(inclusion={"wishful": 0.9999})
    _, claims = run(data, pathways, n_factors=2, prior=hopeful, priors={"neutral": op.Prior()})
    found = claims.loc["pathway"].astype(str).groupby("subject", observed=True)["verdict"].agg(set)
    assert found.to_dict() == {"A": {"robust"}, "B": {"robust"}, "wishful": {"sensitive"}}


def test_replicates_have_their_own_streams_and_break_nothing():
    data, pathways = pathway_study(0)
    _, claims = run(data, pathways, n_factors=2, priors=dict.fromkeys("abc", op.Prior()))
    assert len({op.get.scores(data, setting=name).iloc[0, 0] for name in "abc"}) == 3
    assert set(claims["verdict"]) == {"robust"}


@seeds
def test_sampling_cut_far_too_short_resolves_nothing(seed):
    priors = {"same": op.Prior(), "strong": fixed(0.04)}
    _, claims = run(graded_study(seed), n_factors=3, priors=priors, max_sweeps=30)
    assert set(claims["verdict"]) == {"unresolved"}


@pytest.mark.parametrize("n_samples", [300, 2500])
def test_a_prior_blind_to_rotation_gives_principal_axes(n_samples):
    data = graded_study(0, n_samples)
    op.tl.fit(data, n_factors=3, prior=fixed(0.5), **QUICK)
    values = (data.X - data.X.mean(0)) / data.X.std(0)
    components = np.linalg.svd(values, full_matrices=False).U[:, :3]
    likeness = np.corrcoef(components.T, data.obsm["X_omicsprior"].T).diagonal(3)
    assert abs(likeness).min() > 0.98
    sizes = np.linalg.norm(data.varm["omicsprior_loadings"], axis=0) / np.sqrt(12)
    np.testing.assert_allclose(sizes, [0.85, 0.6, 0.36], atol=0.05)
