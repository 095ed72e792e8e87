import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from omicsprior._annotation import matching
from omicsprior.pathways import BioconductorUnavailable
from tests.annotation.helpers import annotated, members

GENES = ["STAT1", "MX1", "IRF7", "CDK1", "TOP2A", "ISG15"]
SETS = {"interferon": GENES[:3], "cycle": GENES[3:]}
ENSEMBL = [f"ENSG0000000000{n}" for n in range(6)]
ENTREZ = ["6772", "4599", "3665", "983", "7153", "9636"]


@pytest.fixture(autouse=True)
def looked_up(monkeypatch):
    """An invented OrgDb, and the organisms it was asked for."""
    rows = [
        *zip(GENES, ["SYMBOL"] * 6, GENES, strict=True),
        *zip(ENSEMBL, ["ENSEMBL"] * 6, GENES, strict=True),
        *zip(ENTREZ, ["ENTREZID"] * 6, GENES, strict=True),
        *((str(n), "ENTREZID", gene) for n, gene in enumerate(GENES)),
        ("ENSG00000000099", "ENSEMBL", "MX1"),
        ("ENSG00000000099", "ENSEMBL", "IRF7"),
        ("CDC2", "ALIAS", "CDK1"),
        ("MX1", "ALIAS", "TOP2A"),
        ("P91", "ALIAS", "STAT1"),
        ("P91", "ALIAS", "ISG15"),
    ]
    asked = []
    ids = pd.DataFrame(rows, columns=["id", "kind", "symbol"], dtype="category")
    monkeypatch.setattr(matching, "gene_ids", lambda organism: asked.append(organism) or ids)
    return asked


def sets_of(views, pathways=SETS, **options):
    annotation, _ = annotated(views, pathways, **options)
    return {name: set(found) for name, found in members(annotation, views).items()}


def test_a_name_in_two_views_is_two_features_of_one_gene(looked_up):
    annotation, report = annotated({"rna": GENES, "drugs": ["d1"], "protein": ["MX1"]}, SETS)
    assert list(annotation.names) == ["cycle", "interferon"]
    assert list(annotation.feature[annotation.pathway == 1]) == [0, 1, 2, 7]
    assert len(set(annotation.gene[np.isin(annotation.feature, [1, 7])])) == 1
    assert list(report.matches["share"]) == [1, 0, 1]
    assert not looked_up


@pytest.mark.parametrize("names", [ENSEMBL, [f"{name}.12" for name in ENSEMBL], ENTREZ])
def test_ids_are_mapped_in_either_direction(names):
    by_id = {"interferon": names[:3], "cycle": names[3:]}
    assert sets_of({"rna": names}) == {name: set(ids) for name, ids in by_id.items()}
    assert sets_of({"rna": GENES}, by_id) == {name: set(genes) for name, genes in SETS.items()}


def test_a_symbol_column_spares_the_look_up(looked_up):
    var = {"rna": {"gene_symbols": [*GENES[:5], None], "mine": GENES[::-1]}}
    assert sets_of({"rna": ENSEMBL}, var=var, map_ids=False)["cycle"] == set(ENSEMBL[3:5])
    assert sets_of({"rna": ENSEMBL}, var=var, gene_column="mine")["cycle"] == set(ENSEMBL[:3])
    assert sets_of({"rna": ENSEMBL}, var={"rna": {"Symbol": GENES}})["cycle"] == set(ENSEMBL[3:])
    assert not looked_up
    with pytest.raises(ValueError, match=r"'rna' has no `var` column 'x'.*mine"):
        sets_of({"rna": ENSEMBL}, var=var, gene_column="x")


def test_feature_names_beat_a_column_that_matches_a_few_more():
    views, var = {"rna": [*GENES[:5], "other"]}, {"rna": {"symbol": GENES[::-1]}}
    assert sets_of(views, var=var)["interferon"] == set(GENES[:3])


def test_official_symbols_win_and_ambiguous_aliases_are_listed():
    views = {"protein": ["MX1", "CDC2", "P91", "IRF7", "ACTB", "GAPDH"]}
    annotation, report = annotated(views, SETS)
    assert members(annotation, views) == {"cycle": {"CDC2": 1}, "interferon": {"MX1": 1, "IRF7": 1}}
    assert report.ambiguous == ("P91",)
    assert sets_of({"protein": [*views["protein"], "CDK1"]})["cycle"] == {"CDK1"}


def test_an_id_of_two_genes_takes_the_larger_confidence():
    views = {"rna": ["ENSG00000000099"]}
    annotation, _ = annotated(views, {"A": {"MX1": 0.7, "IRF7": 0.8}})
    assert list(annotation.confidence) == [0.8]


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        ([gene.title() for gene in GENES], "'Stat1'.*'CDK1'.*letter case"),
        (list("012345"), "'0'.*'CDK1'"),
        ([*(f"x{n}" for n in range(99)), "g3"], "'x0'.*'CDK1'"),
    ],
)
def test_hardly_any_match_is_refused(names, shown):
    with pytest.raises(ValueError, match=f"Hardly any.*'rna'.*{shown}"):
        annotated({"rna": names}, SETS | {"many": [f"g{n}" for n in range(50)]})


def test_mouse_symbols_are_refused_despite_a_few_equal_names():
    with pytest.raises(ValueError, match="letter case"):
        annotated({"rna": ["C3", *(gene.title() for gene in GENES)]}, SETS | {"c": ["C3"]})


def test_an_orthologue_table_carries_human_sets_to_mouse():
    mouse = [gene.title() for gene in GENES]
    orthologues = pd.DataFrame({"feature": mouse, "gene": GENES})
    assert sets_of({"rna": mouse}, feature_map=orthologues)["cycle"] == set(mouse[3:])


def test_without_r_ids_are_refused_and_symbols_go_on(monkeypatch):
    def no_r(organism):
        raise BioconductorUnavailable("Install R.")

    monkeypatch.setattr(matching, "gene_ids", no_r)
    with pytest.raises(BioconductorUnavailable, match=r"'rna'.*Install R.*gene_column"):
        annotated({"rna": ENSEMBL, "protein": GENES}, SETS)
    _, report = annotated({"rna": [*GENES[:5], "1-Mar"]}, SETS)
    assert "aliases were not looked up" in " ".join(report.notes)
    assert "look like dates ('1-Mar')" in " ".join(report.notes)


@pytest.mark.parametrize("by_view", [True, False])
def test_peaks_of_one_gene_share_it_and_count_once(by_view):
    views = {"atac": ["p1", "p2", "p3", "p4", "p5"], "rna": GENES[3:]}
    peaks = pd.DataFrame(
        {
            "peak": ["p1", "p2", "p3", "p4", "p5"],
            "gene": ["STAT1", "STAT1", "STAT1", "CDK1", "CDK1"],
            "confidence": [1, 1, 1, 0.5, 0.25],
        }
    )
    sets = {"interferon": GENES[:3], "cycle": {"CDK1": 0.8, "TOP2A": 1}}
    feature_map = {"atac": peaks} if by_view else peaks
    annotation, report = annotated(views, sets, feature_map=feature_map, min_size=2)
    assert members(annotation, views) == {"cycle": {"p4": 0.4, "p5": 0.2, "CDK1": 0.8, "TOP2A": 1}}
    assert [report.genes[code] for code in annotation.gene] == [*["CDK1"] * 3, "TOP2A"]
    assert report.n_too_small == 1


def test_a_feature_map_that_fits_nothing_is_refused():
    for feature_map in ({"q1": "MX1"}, {"atac": {"q1": "MX1"}}):
        with pytest.raises(ValueError, match="feature_map"):
            annotated({"atac": ["p1"], "rna": GENES}, SETS, feature_map=feature_map)


def test_collections_by_view():
    views = {"rna": GENES, "lipids": ["l1", "l2"], "protein": GENES}
    collections = {"rna": SETS, "lipids": {"cycle": ["l1"], "fat": ["l2"]}, "atac": SETS}
    annotation, _ = annotated(views, collections, unused_views=["atac"])
    assert members(annotation, views)["cycle"].keys() == {*GENES[3:], "l1"}
    assert annotation.feature.max() == 7
    with pytest.raises(ValueError, match=r"names the views \['atac'\]"):
        annotated(views, collections)
    with pytest.raises(ValueError, match=r"Hardly any.*'lipids'"):
        annotated(views, {"rna": SETS, "lipids": SETS})


def test_pathways_identical_on_the_measured_genes_are_merged():
    sets = {"b": ["MX1", "IRF7", "unmeasured"], "a": ["IRF7", "MX1"], "c": {"MX1": 1, "IRF7": 0.5}}
    annotation, _ = annotated({"rna": GENES}, sets)
    assert list(annotation.names) == ["a | b", "c"]
    assert annotation.merged == {"a | b": ("a", "b")}


def test_default_sizes_suit_the_collection():
    genes = [f"g{n}" for n in range(400)]
    sets = {f"{size}@{at}": genes[at : at + size] for size in (4, 5, 10, 200) for at in range(200)}
    annotation, report = annotated({"rna": genes}, sets, min_size=None)
    assert set(np.bincount(annotation.pathway)) == {10}
    assert (report.n_too_small, report.n_too_large) == (400, 200)
    few = {name: sets[name] for name in ("4@0", "5@0", "200@0")}
    assert list(annotated({"rna": genes}, few, min_size=None)[0].names) == ["200@0", "5@0"]
    with pytest.raises(ValueError, match="No pathway has at least 300"):
        annotated({"rna": genes}, few, min_size=300)


entry = st.tuples(st.sampled_from("ABCD"), st.sampled_from(GENES))
values = st.tuples(st.sampled_from([0.3, 1.0]), st.sampled_from([-1, 0, 1]))


@settings(max_examples=25)
@given(st.dictionaries(entry, values, min_size=1), st.permutations(GENES))
def test_every_entry_arrives_whatever_the_order(entries, features):
    rows = [(*pair, *value) for pair, value in entries.items()]
    table = pd.DataFrame(rows, columns=["pathway", "feature", "confidence", "sign"])
    found, _ = annotated({"rna": features}, table, map_ids=False)
    columns = zip(found.pathway, found.feature, found.confidence, found.sign, strict=True)
    arrived = [
        (name, features[i], q, sign)
        for g, i, q, sign in columns
        for name in found.names[g].split(" | ")
    ]
    assert sorted(arrived) == sorted(rows)
    reverse, _ = annotated({"rna": features}, table[::-1], map_ids=False)
    for field in ("names", "pathway", "feature", "gene"):
        np.testing.assert_array_equal(getattr(reverse, field), getattr(found, field))
