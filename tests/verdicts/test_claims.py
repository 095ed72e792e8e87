import numpy as np
import pytest

from omicsprior import Prior, Thresholds
from tests.verdicts.made_fits import (
    CHANCES,
    LOADINGS,
    SCORES,
    analysed,
    changed,
    claim,
    made_case,
)

seeds = pytest.mark.parametrize("seed", range(3))
A_FALLS = {"chances": changed(CHANCES, ((0, 0), 0.1))}


def chains_disagree(draws):
    draws.loadings[0, :, :, 0] *= 1.5


def not_robust(tables):
    claims = tables["claims"]
    rows = claims[claims["verdict"] != "robust"].itertuples()
    return {(row.kind, row.view, row.subject): row.verdict for row in rows}


@seeds
def test_every_kind_of_claim_is_robust_when_only_the_labels_and_the_noise_change(seed):
    tables = analysed(seed, again={})
    claims = tables["claims"]
    assert set(claims["verdict"]) == {"robust"}
    assert set(claims["kind"]) == {"factor", "pathway", "direction", "feature", "sign", "magnitude"}
    assert claims.loc[claims["kind"] == "pathway", "subject"].tolist() == ["A", "B"]
    assert (claims["kind"] == "feature").sum() == np.count_nonzero(LOADINGS)
    assert "up in rna and down in protein" in claim(tables, "direction", "g1").statement


@seeds
def test_a_lost_pathway_is_laid_on_the_worst_setting_and_touches_no_other_claim(seed):
    tables = analysed(
        seed, mild={"chances": changed(CHANCES, ((0, 0), 0.3))}, harsh=A_FALLS, same={}
    )
    assert not_robust(tables) == {("pathway", "", "A"): "sensitive"}
    found = claim(tables, "pathway", "A")
    assert found.setting == "harsh"
    assert found.reason.endswith("to 0.11 under `harsh`. It also fails under `mild`.")


@seeds
def test_a_probability_within_monte_carlo_error_of_the_threshold_is_unresolved(seed):
    def at_the_threshold(draws):
        draws.log_odds[..., 0, 0] -= draws.log_odds[..., 0, 0].mean() + 0.01

    found = claim(analysed(seed, close={"edit": at_the_threshold}), "pathway", "A")
    assert (found.verdict, found.setting) == ("unresolved", "close")
    assert "Monte Carlo error" in found.reason


@seeds
def test_claims_about_one_feature_are_kept_apart(seed):
    edits = ((16, 0), -0.6), ((9, 1), 0.05), ((10, 1), 0.3)
    loose = Thresholds(same_factor=0.7)
    tables = analysed(seed, thresholds=loose, other={"loadings": changed(LOADINGS, *edits)})
    broken = [
        ("sign", "protein", "g0"),
        ("magnitude", "protein", "g0"),
        ("direction", "rna + protein", "g0"),
        ("feature", "rna", "g9"),
        ("magnitude", "rna", "g9"),
        ("magnitude", "rna", "g10"),
    ]
    assert not_robust(tables) == dict.fromkeys(broken, "sensitive")
    curve = tables["delta_curves"].query("feature == 'g10' and setting == 'other'")
    np.testing.assert_allclose(curve["probability"], [1, 1, 1, 0.98, 0.5, 0], atol=0.06)


def test_a_pathway_can_stay_active_and_change_direction():
    both_ways = {"loadings": changed(LOADINGS, ((slice(8, 14), 1), [0.5] * 4 + [-0.5] * 2))}
    loose = Thresholds(same_factor=0.2, related_factor=0.2, ambiguity=0.99)
    tables = analysed(0, thresholds=loose, other=both_ways)
    assert claim(tables, "pathway", "B").verdict == "robust"
    assert claim(tables, "direction", "B").verdict == "sensitive"


@seeds
def test_a_group_holds_while_any_member_is_active(seed):
    def either(draws):
        draws.active[..., 1, 0] = ~draws.active[..., 0, 0]

    shared = {"chances": changed(CHANCES, ((0, 0), 0.55), ((1, 0), 0.45)), "edit": either}
    swapped = {"chances": changed(CHANCES, ((0, 0), 0.01), ((1, 0), 0.99))}
    partial = A_FALLS | {"prior": Prior(leave_out="A too")}
    tables = analysed(seed, reference=shared, swapped=swapped, partial=partial, gone=A_FALLS)
    evidence = tables["claim_evidence"].query("kind == 'pathway_group'")
    assert evidence["outcome"].tolist() == ["holds", "no verdict", "fails"]
    assert "A; A too" in claim(tables, "pathway_group", "A").statement


@pytest.mark.parametrize(
    "silent",
    [
        {"prior": Prior(leave_out="A")},
        {"prior": Prior(membership="none")},
        {"prior": Prior(enrichment=1)},
        {"prior": Prior(inclusion={"A": 0})},
        {"implausible": "Too small."},
    ],
)
def test_a_setting_that_removes_the_subject_or_is_implausible_gives_no_verdict(silent):
    assert claim(analysed(0, silent=A_FALLS | silent), "pathway", "A").verdict == "unresolved"
    found = claim(analysed(0, silent=A_FALLS | silent, same={}), "pathway", "A")
    assert found.verdict == "robust"
    assert "Not tested by `silent`" in found.reason


@seeds
@pytest.mark.parametrize("where", ["reference", "other"])
def test_an_unconverged_factor_decides_nothing_and_silences_no_other(seed, where):
    fits = {"reference": {}, "other": A_FALLS}
    fits[where] = fits[where] | {"edit": chains_disagree}
    verdicts = analysed(seed, **fits)["claims"].groupby("factor")["verdict"].agg(set)
    assert verdicts.to_dict() == {"Factor1": {"unresolved"}, "Factor2": {"robust"}}


def test_no_setting_is_blamed_for_a_reference_that_has_not_converged():
    found = claim(analysed(0, reference={"edit": chains_disagree}, same={}), "pathway", "A")
    assert (found.setting, found.reason) == ("", "The reference fit has not converged.")


def test_a_converged_failure_outweighs_an_unconverged_setting():
    found = claim(analysed(0, stuck={"edit": chains_disagree}, harsh=A_FALLS), "pathway", "A")
    assert (found.verdict, found.setting) == ("sensitive", "harsh")


def test_an_indicator_that_mixes_badly_leaves_its_own_claim_open():
    def sticky(draws):
        draws.active[0, :40, 0, 0] = False

    tables = analysed(0, other={"edit": sticky})
    assert not_robust(tables) == {("pathway", "", "A"): "unresolved"}
    assert "being active has not converged under `other`" in claim(tables, "pathway", "A").reason


def test_a_group_that_mixes_badly_leaves_its_claim_open():
    def either(draws):
        draws.active[..., 1, 0] = ~draws.active[..., 0, 0]

    def sticky(draws):
        either(draws)
        draws.active[0, :40, :2, 0] = False

    shared = {"chances": changed(CHANCES, ((0, 0), 0.55), ((1, 0), 0.45)), "edit": either}
    tables = analysed(0, reference=shared, other=shared | {"edit": sticky})
    assert not_robust(tables) == {("pathway_group", "", "A"): "unresolved"}


def test_a_loading_held_at_zero_has_neither_sign():
    def held(draws):
        draws.loadings[:, :, 16:, 0] = 0

    tables = analysed(0, thresholds=Thresholds(same_factor=0.7), hard={"edit": held})
    for up_or_down in ("g0", "g1"):
        assert claim(tables, "sign", up_or_down, "protein").verdict == "sensitive"
        assert claim(tables, "direction", up_or_down).verdict == "sensitive"
        assert "stable" not in claim(tables, "magnitude", up_or_down, "protein").reason


def test_a_prior_that_imposes_a_pathway_is_no_evidence_for_it():
    imposed = {"prior": Prior(inclusion={"A": 1})}
    assert not_robust(analysed(0, imposed=imposed)) == {("pathway", "", "A"): "unresolved"}


def generous(inclusion, chance):
    return {
        "prior": Prior(inclusion={"A": inclusion}),
        "chances": changed(CHANCES, ((0, 0), chance)),
    }


@pytest.mark.parametrize(
    ("chance", "verdict"), [(0.99, "unresolved"), (0.998, "unresolved"), (0.99999, "robust")]
)
def test_a_likely_pathway_is_robust_only_if_the_data_support_it(chance, verdict):
    case = made_case(0, reference=generous(0.99, chance), same=generous(0.99, chance))
    for stated in (case.wording.pathway(0, 0), case.wording.group(0, (0, 1))):
        (found,) = case.stated(stated).itertuples()
        assert found.verdict == verdict
        assert ("data add too little" in found.reason) == (verdict == "unresolved")


@pytest.mark.parametrize(
    ("reference", "other", "verdict"),
    [
        ({}, generous(0.99, 0.95), "unresolved"),
        ({}, generous(0.99, 0.998), "robust"),
        ({}, generous(0.99, 0.1), "sensitive"),
        (generous(1, 0.99999), generous(0.99, 0.998), "unresolved"),
        (generous(1, 0.99999), {}, "robust"),
    ],
)
def test_a_claim_does_not_hold_on_a_settings_prior_alone(reference, other, verdict):
    claims = analysed(0, reference=reference, other=other)["claims"]
    found = claims.query("kind == 'pathway' and factor == 'Factor1' and subject == 'A'")
    assert found["verdict"].item() == verdict


@seeds
def test_everything_said_of_a_vanished_factor_goes_with_it(seed):
    claims = analysed(seed, strong={"loadings": LOADINGS * [1, 0.02]})["claims"]
    verdicts = claims.groupby("factor")["verdict"].agg(set)
    assert verdicts.to_dict() == {"Factor1": {"robust"}, "Factor2": {"sensitive"}}
    assert claims["reason"].iloc[-1] == "The factor vanishes under `strong`."


@seeds
def test_an_ambiguous_match_is_unresolved(seed):
    turn, equal = np.array([[1, -1], [1, 1]]) / np.sqrt(2), LOADINGS * [1, 1.66]
    turned = {"loadings": equal @ turn, "scores": SCORES @ turn}
    claims = analysed(seed, reference={"loadings": equal}, turned=turned)["claims"]
    assert set(claims["verdict"]) == {"unresolved"}
    assert claims["reason"].str.contains("ambiguous").all()


def test_a_dead_factor_makes_no_claims_and_a_technical_one_is_marked():
    dead = {"loadings": LOADINGS * [1, 0]}
    tables = analysed(0, reference=dead, technical={0: "follows depth"}, same=dead)
    assert set(tables["claims"]["factor"]) == {"Factor1"}
    assert set(tables["claims"]["technical"]) == {"follows depth"}
    assert "follows depth" in claim(tables, "factor", "Factor1").reason


def test_a_fit_whose_search_was_not_confirmed_breaks_no_claim():
    tables = analysed(0, doubtful=A_FALLS | {"confirmed": False})
    assert not_robust(tables) == {("pathway", "", "A"): "unresolved"}
    assert "missed its best mode" in claim(tables, "pathway", "A").reason
