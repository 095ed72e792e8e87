import numpy as np
import pandas as pd
import pytest

import omicsprior as op
from tests.messy import GENES, GROWTH, RESPONSE

PROMISED = {
    "loadings": "view feature factor mean sd lower upper p_positive p_relevant",
    "pathways": "pathway factor probability mcse bayes_factor direction",
    "diagnostics": "setting factor rhat ess converged",
    "factor_sensitivity": "setting factor fate score_correlation score_rmsd loading_cosine "
    "magnitude_ratio",
    "claims": "kind factor view subject verdict setting reason",
}


@pytest.mark.parametrize("name", PROMISED)
def test_promised_columns(analysed, name):
    table = getattr(op.get, name)(analysed)
    assert len(table) and set(PROMISED[name].split()) <= set(table)


@pytest.mark.parametrize(
    ("truth", "pathway", "direction", "genes"),
    [("response", RESPONSE, "up", GENES[:12]), ("growth", GROWTH, "mixed", GENES[12:24])],
    ids=["response", "growth"],
)
def test_the_planted_story_is_found(fitted, truth, pathway, direction, genes):
    likeness = op.get.scores(fitted).corrwith(fitted.obs[truth]).abs()
    assert likeness.max() > 0.9
    table = op.get.pathways(fitted)
    (row,) = table[
        (table["factor"] == likeness.idxmax()) & (table["probability"] > 0.5)
    ].itertuples()
    assert (row.pathway, row.direction, row.view) == (pathway, direction, "rna")
    assert row.probability > 0.99 and 100 < row.bayes_factor < np.inf
    assert set(row.leading_genes.split(", ")) <= set(genes)


def test_tables_slots_and_draws_agree(fitted):
    np.testing.assert_array_equal(op.get.scores(fitted), fitted.obsm["X_omicsprior"])
    row = (
        op.get.loadings(fitted)
        .set_index(["view", "feature", "factor"])
        .loc["protein", "NA", "Factor1"]
    )
    assert row["mean"] == fitted["protein"][:, "NA"].varm["omicsprior_loadings"][0, 0]
    posterior = op.get.posterior(fitted).posterior
    drawn = posterior["loadings"].sel(feature="protein:NA", factor="Factor1")
    assert drawn.dims == ("chain", "draw")
    assert drawn.mean().item() == pytest.approx(row["mean"], abs=1e-5)
    assert drawn.quantile(0.975).item() == pytest.approx(row["upper"], abs=1e-5)
    scores = posterior["scores"].sel(factor="Factor1").mean(["chain", "draw"]).to_pandas()
    assert scores.corr(op.get.scores(fitted)["Factor1"]) > 0.999
    effect = op.get.effects(fitted).set_index(["feature", "effect"]).loc[[("GENE1", "batch=c")]]
    drawn = posterior["effects"].sel(feature="GENE1", effect="batch=c")
    assert drawn.mean().item() == pytest.approx(effect["mean"].item(), abs=0.05)


def test_arviz_takes_the_posterior(fitted):
    import arviz_stats

    table = arviz_stats.summary(op.get.posterior(fitted), var_names="scale")
    assert "scale[rna, Factor1]" in table.index


def test_settings_have_their_own_tables_and_draws(analysed):
    reference, other = (op.get.loadings(analysed, setting=name) for name in (None, "normal tails"))
    pd.testing.assert_frame_equal(reference, op.get.loadings(analysed, setting="reference"))
    drawn = op.get.posterior(analysed, setting="normal tails").posterior["loadings"]
    first = (other["factor"] == "Factor1").to_numpy()
    np.testing.assert_allclose(drawn.mean(["chain", "draw"])[:, 0], other["mean"][first], atol=1e-5)
    assert abs(reference["mean"] - other["mean"])[first].max() > 0.005


def test_membership_rises_for_members_that_move(analysed):
    assert op.get.membership(analysed).empty
    table = op.get.membership(analysed, setting="<i>mixture</i> 1/2")
    moving = table[(table["pathway"] == RESPONSE) & (table["view"] == "rna")]
    assert len(moving) and (moving["probability"] > moving["prior"]).all()


def test_relevance_falls_with_delta(fitted):
    by_delta = [op.get.loadings(fitted, delta=delta)["p_relevant"] for delta in (0.05, 0.25, 0.9)]
    assert (np.diff(by_delta, axis=0) <= 0).all() and (np.diff(np.mean(by_delta, 1)) < 0).all()


def test_reordering_follows_names_in_silence(fitted, recwarn):
    pd.testing.assert_frame_equal(op.get.scores(fitted[::-1]), op.get.scores(fitted)[::-1])
    assert not [warning for warning in recwarn if "fitted" in str(warning.message)]


def test_a_subset_says_which_samples_the_results_are_about(analysed):
    part = analysed[[9, 2, 30]].copy()
    with pytest.warns(UserWarning, match="60 samples that were fitted; this object has 3"):
        scores, claims = op.get.scores(part), op.get.claims(part)
    pd.testing.assert_frame_equal(scores, op.get.scores(analysed).loc[part.obs_names])
    pd.testing.assert_frame_equal(claims, op.get.claims(analysed))


def test_editing_a_table_does_not_reach_the_object(fitted):
    before = op.get.table(fitted, "features")["noise"].sum()
    table = op.get.table(fitted, "features")
    table.loc[:, "noise"] = 0.0
    assert op.get.table(fitted, "features")["noise"].sum() == before > 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda data: op.get.claims(data), "op.tl.sensitivity"),
        (lambda data: op.get.scores(data, key="other"), r"one of \['omicsprior'\]"),
        (lambda data: op.get.scores(data["rna"]), "not in its modalities"),
        (lambda data: op.get.scores(data, setting="x"), r"there are \['reference'\]"),
        (lambda data: op.get.table(data, "features", setting="reference"), "for each setting"),
        (lambda data: op.get.loadings(data, delta=-1), "positive"),
    ],
)
def test_errors_name_the_cure(fitted, call, message):
    with pytest.raises(ValueError, match=message):
        call(fitted)


def test_other_settings_draws_need_the_file(analysed):
    without = analysed.copy()
    without.uns["omicsprior"]["draws_file"] = ""
    with pytest.raises(ValueError, match="draws_file"):
        op.get.posterior(without, setting="normal tails")
    path = op.get.run(analysed)["draws_file"]
    assert (
        "loadings" in op.get.posterior(without, setting="normal tails", draws_file=path).posterior
    )
