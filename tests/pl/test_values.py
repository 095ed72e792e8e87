"""The marks in each plot are where the tables say they should be."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import PathCollection

import omicsprior as op
from tests.messy import GENES, GROWTH, RESPONSE
from tests.pl.awkward import with_column


def row_names(ax):
    return {
        y: label.get_text() for y, label in zip(ax.get_yticks(), ax.get_yticklabels(), strict=True)
    }


def markers(ax):
    return [line for line in ax.lines if line.get_linestyle() == "None"]


def response_factor(study):
    table = op.get.pathways(study)
    return table[table["pathway"] == RESPONSE].nlargest(1, "probability")["factor"].iloc[0]


def test_overview_counts_the_samples_of_each_view(fitted):
    ax = op.pl.overview(fitted)
    present = (~ax.collections[0].get_array().mask).sum(axis=1)
    assert dict(zip(row_names(ax).values(), present, strict=True)) == {
        name: view.n_obs for name, view in fitted.mod.items()
    }


def test_variance_cells_match_the_table(fitted):
    ax = op.pl.variance_explained(fitted)
    table = op.get.variance_explained(fitted).pivot(index="factor", columns="view", values="mean")
    views = [label.get_text() for label in ax.get_xticklabels()]
    np.testing.assert_allclose(ax.collections[0].get_array(), 100 * table[views], rtol=1e-5)


def test_variance_by_group_matches_the_table(fitted):
    ax = op.pl.variance_explained(fitted, by_group=True)
    table = op.get.variance_by_group(fitted)
    for label, drawn in zip(ax.get_xticklabels(), ax.collections[0].get_array().T, strict=True):
        view, group = label.get_text().split(": ")
        own = table[(table["view"] == view) & (table["group"] == group)]
        np.testing.assert_allclose(drawn, 100 * own["mean"], rtol=1e-5)


@pytest.mark.filterwarnings("ignore")
def test_scores_follow_names_after_subsetting_and_reordering(fitted):
    part = fitted[fitted.obs_names[::-2]].copy()
    ax, scores = op.pl.scores(part, "Factor2", by="treated"), op.get.scores(fitted)["Factor2"]
    for label, line in zip(ax.get_xticklabels(), markers(ax), strict=True):
        names = part.obs_names[part.obs["treated"] == label.get_text()]
        np.testing.assert_allclose(line.get_ydata(), np.sort(scores[names]))


def test_score_intervals_match_the_table(fitted):
    ax = op.pl.scores(fitted, 1, by="growth")
    table = op.get.score_intervals(fitted).query("factor == 'Factor1'")
    expected = table.assign(x=fitted.obs["growth"][table["sample"]].to_numpy()).sort_values("x")
    drawn = ax.lines[0].get_xydata().reshape(-1, 3, 2)
    drawn = drawn[np.argsort(drawn[:, 0, 0])]
    np.testing.assert_allclose(drawn[:, :2, 1], expected[["lower", "upper"]], atol=1e-3)


def test_samples_without_a_label_are_a_group_of_their_own(fitted):
    study = fitted.copy()
    study.obs["status"] = pd.array([0, 1, None] * 20, "Int64")
    ax = op.pl.scores(study, 1, versus=2, by="status")
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["0", "1", "missing"]
    assert [len(line.get_xdata()) for line in markers(ax)] == [20, 20, 20]


def test_loadings_mark_exactly_the_members(fitted):
    factor = response_factor(fitted)
    ax = op.pl.loadings(fitted, factor, view="rna", n_top=20, pathway=RESPONSE)
    table = (
        op.get.loadings(fitted).query("view == 'rna' and factor == @factor").set_index("feature")
    )
    members, others = ({row_names(ax)[y]: x for x, y in line.get_xydata()} for line in markers(ax))
    assert set(members) == set(GENES[:12])
    assert members | others == pytest.approx(
        table["mean"][table["mean"].abs().nlargest(20).index].to_dict()
    )
    for (lower, y), (upper, _) in ax.collections[0].get_segments():
        assert [lower, upper] == table.loc[row_names(ax)[y], ["lower", "upper"]].tolist()


def test_symbols_stand_beside_feature_names(fitted):
    study = fitted.copy()
    study["rna"].var["symbol"] = study["rna"].var_names.str.lower()
    ax = op.pl.loadings(study, response_factor(study), view="rna")
    assert "GENE3 (gene3)" in row_names(ax).values()


def test_an_ensembl_id_gives_way_to_the_gene_it_was_matched_to(fitted):
    study = fitted.copy()
    for name in ("loadings", "annotation"):
        table = study.uns["omicsprior"][name]
        table["feature"] = table["feature"].cat.rename_categories({"GENE3": "ENSG00000000003.7"})
    assert "GENE3" in row_names(op.pl.loadings(study, response_factor(study), view="rna")).values()


def test_pathway_map_shows_the_planted_pathways_with_their_directions(fitted):
    ax = op.pl.pathways(fitted, min_probability=0.9)
    up, _, mixed, _ = (part for part in ax.collections if isinstance(part, PathCollection))
    for drawn, name in ((up, RESPONSE), (mixed, GROWTH)):
        x, y = drawn.get_offsets()[drawn.get_sizes().argmax()]
        assert row_names(ax)[y].split() == name.split()
        assert (f"Factor{x + 1:.0f}" == response_factor(fitted)) == (name == RESPONSE)
    assert len(row_names(ax)) == 2


def test_fates_are_lettered_in_their_cells_and_hatched_when_unsure(analysed):
    table = op.get.factor_sensitivity(analysed)
    chosen = ((table["setting"] == "no enrichment") & (table["factor"] == "Factor2")).to_numpy()
    study = with_column(
        analysed,
        "factor_sensitivity",
        fate=np.where(chosen, "vanished", "stable"),
        converged=~chosen,
        ambiguous=False,
        beyond_noise=True,
    )
    ax = op.pl.fates(study)
    ((letter,), (hatched,)) = ax.texts, ax.patches
    x, y = letter.get_position()
    assert (letter.get_text(), x, row_names(ax)[y]) == ("V", 1, "no enrichment")
    assert hatched.get_center() == pytest.approx((x, y))


def test_loadings_across_settings_match_each_setting(analysed):
    ax = op.pl.loadings_across_settings(analysed, 1, view="protein", settings=["no enrichment"])
    table = op.get.loadings(analysed, setting="no enrichment")
    means = table.query("view == 'protein' and factor == 'Factor1'").set_index("feature")["mean"]
    (line,) = markers(ax)
    np.testing.assert_allclose(line.get_xdata(), means[list(row_names(ax).values())])


def test_another_factor_in_the_same_position_is_not_drawn_as_this_one(analysed):
    ax = op.pl.loadings_across_settings(
        with_column(analysed, "factor_sensitivity", fate="unmatched"), 1
    )
    assert not markers(ax)
    assert "no enrichment: unmatched" in [text.get_text() for text in ax.get_legend().get_texts()]


def test_alignment_has_the_reference_in_rows(analysed):
    drawn = op.pl.alignment(analysed, "normal tails").collections[0].get_array()
    for row in op.get.alignment(analysed).query("setting == 'normal tails'").itertuples():
        assert drawn[int(row.factor[-1]) - 1, int(row.other_factor[-1]) - 1] == row.loading_cosine


def test_tipping_curve_matches_the_table(complete):
    table = op.get.tipping(complete).query("factor == 'Factor1' and parameter == 'inclusion'")
    ax = op.pl.tipping(complete, 1, parameter="inclusion")
    np.testing.assert_allclose(
        ax.lines[0].get_xydata(), table.sort_values("value")[["value", "probability"]]
    )


def test_traces_are_the_draws_of_the_largest_loading(fitted):
    draws = op.get.posterior(fitted)["posterior"]["loadings"].sel(factor="Factor2").to_numpy()
    largest = op.get.loadings(fitted).query("factor == 'Factor2'")["mean"].abs().argmax()
    drawn = [line.get_ydata() for line in op.pl.traces(fitted, 2)[0].lines]
    np.testing.assert_array_equal(drawn, draws[:, :, largest])


def test_covariance_draws_every_pair_once(fitted):
    drawn = np.concatenate([line.get_xydata() for line in markers(op.pl.covariance(fitted))])
    assert sorted(drawn.tolist()) == sorted(
        op.get.covariance(fitted)[["observed", "fitted"]].to_numpy().tolist()
    )


def test_prior_and_posterior_bars_end_at_their_quantiles(fitted):
    table = op.get.prior_posterior(fitted).query("view == 'rna' and factor == 'Factor1'")
    quartiles = table[table["quantile"].round(3).isin([0.25, 0.75])]
    lines = op.pl.prior_posterior(fitted, 1, view="rna").lines
    np.testing.assert_allclose(lines[0].get_xdata(), quartiles["prior"], rtol=1e-5)
    np.testing.assert_allclose(lines[3].get_xdata(), quartiles["posterior"], rtol=1e-5)


def test_claim_bars_count_the_verdicts(analysed):
    ax, table = op.pl.claims(analysed), op.get.claims(analysed)
    for verdict, bars in zip(("robust", "sensitive", "unresolved"), ax.containers, strict=True):
        own = table["factor"][table["verdict"] == verdict]
        assert [bar.get_width() for bar in bars] == [(own == f"Factor{k}").sum() for k in (1, 2, 3)]
