import gzip
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from omicsprior import pathways

ROWS = {("Café, β", "NA", 0.5), ("Café, β", "STAT1", 1.0), ("a/b", "7157", 0.25)}
CSV = 'pathway,feature,confidence\n"Café, β",NA,0.5\n"Café, β",STAT1,1\na/b,7157,0.25\n'
SEMICOLONS = "pathway;feature;confidence\nCafé, β;NA;0,5\nCafé, β;STAT1;1\na/b;7157;0,25\n"
GMT = "Café\thttp://x\tNA\tSTAT1\nB\tna\tMX1\n"


def rows(table):
    return set(table[["pathway", "feature", "confidence"]].itertuples(index=False, name=None))


def read(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return pathways.read(folder / name)


@pytest.mark.parametrize(
    "content",
    [
        GMT,
        GMT.replace("\n", "\r\n"),
        GMT.replace("\n", "\r"),
        GMT.replace("\n", "\t\t\n\n"),
        GMT.replace("http://x", ""),
        GMT.replace("Café", '"Café"'),
        GMT.replace("MX1", "MX1\tMX1\xa0"),
        "# my sets\n" + GMT,
        GMT.replace("MX1", "\x1b[32mMX1\x1b[0m"),
        *(GMT.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
    ],
)
def test_gmt_reads_as_the_clean_file(tmp_path, content):
    expected = {("Café", "NA", 1), ("Café", "STAT1", 1), ("B", "MX1", 1)}
    assert rows(read(tmp_path, "sets.GMT", content)) == expected


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        SEMICOLONS.replace("0,5", "50 %"),
        SEMICOLONS.replace("\n", ";;\r\n;;\r\n"),
        'My "sets, 2024\n\n' + CSV,
        CSV.replace("pathway,feature,confidence", "Gene Set, GENE_SYMBOL ,Confidence"),
        CSV.replace("é", "e\N{COMBINING ACUTE ACCENT}", 1),
        CSV.replace(" β", "\xa0β", 1),
        CSV + CSV,
        re.sub("(pathway|STAT1|0,5)", "\x1b[1;31m\\1\x1b[m\x1b[K", SEMICOLONS),
        CSV.encode("utf-8-sig"),
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
    ],
)
def test_spreadsheet_text_reads_as_the_clean_file(tmp_path, content):
    assert rows(read(tmp_path, "sets.csv", content)) == ROWS


def test_gzip(tmp_path):
    assert rows(read(tmp_path, "sets.csv.gz", gzip.compress(CSV.encode()))) == ROWS


def test_workbook_with_a_cover_sheet_a_title_and_a_date(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    sheet = book.create_sheet()
    for row in [["Title"], [], ["Pathway", "Gene", "Confidence"], *ROWS, [], ["a/b", 7157, 0.1]]:
        sheet.append(row)
    sheet.append(["a/b", pd.Timestamp("2021-03-01"), 1])
    book.save(tmp_path / "sets.xlsx")
    with pytest.warns(UserWarning, match="look like dates.*2021-03-01"):
        assert rows(pathways.read(tmp_path / "sets.xlsx")) > ROWS
    book.copy_worksheet(sheet)
    book.save(tmp_path / "sets.xlsx")
    with pytest.raises(ValueError, match="Several sheets"):
        pathways.read(tmp_path / "sets.xlsx")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "pathway,feature,confidence\nA,X,0,5\n", "Row 2 has more cells"),
        ("a.csv", "pathway,feature,confidence\nA,X,1\nA,Y,\n", "row 3 has ''"),
        ("a.csv", "pathway,feature\nA,X\n,Y\n", "Row 3 names a feature but no pathway"),
        ("a.csv", 'pathway,feature\n"A,X\nB,Y\n', "quote"),
        ("a.csv", "pathway,feature,Feature\nA,X,Y\n", "Several columns"),
        ("a.csv", "A,X\nA,Y\n", "needs a header"),
        ("a.gmt", "A na X Y\n", "Line 1 has no tabs"),
        ("a.gmt", "", "no pair"),
        ("a.xlsx", "text", "zip"),
        ("a.gmt.gz", "text", "gzip"),
    ],
)
def test_bad_files_are_refused_with_the_cause(tmp_path, name, content, cause):
    with pytest.raises(ValueError, match=f"{name}.*{cause}"):
        read(tmp_path, name, content)


@pytest.mark.parametrize("confidence", [np.nan, -0.1, 1.01, np.inf, "high"])
def test_bad_confidences_are_refused(confidence):
    with pytest.raises(ValueError, match="from 0 to 1"):
        pathways.table({"A": {"X": 1, "Y": confidence}})


def test_signed_weights_give_signs_and_not_confidences(tmp_path):
    text = "source\ttarget\tweight\nT\tX\t2.5\nT\tY\t\N{MINUS SIGN}0.2\nT\tZ\t1\nT\tZ\t-1\n"
    table = read(tmp_path, "net.tsv", text)
    assert rows(table) == {("T", "X", 1), ("T", "Y", 1), ("T", "Z", 1)}
    assert list(table["sign"]) == [1, -1, 0]
    assert "sign" not in pathways.table(pd.DataFrame({"source": ["T"], "target": "X", "weight": 1}))


@pytest.mark.parametrize(
    "cell", ["TP53,EGFR", "Trp53; H2-K1; 1700001C19Rik;", "7157|1956", "TP53 /// EGFR", "wg, hh"]
)
def test_several_genes_in_one_cell_are_never_taken_for_one_in_silence(tmp_path, cell):
    cause = "several genes.*" + re.escape(cell)
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, "a.csv", f'pathway,feature\nA,MYC\nA,"{cell}"\n')
    with pytest.warns(UserWarning, match=cause):
        assert rows(pathways.table({"A": [cell]})) == {("A", cell, 1)}


@pytest.mark.parametrize(
    "name",
    ["ADE5,7", "PIP1;2", "2,3-DPG", "N,N-dimethylglycine", "cis,cis-muconate", "SM 34:1;O2"],
)
def test_one_name_may_hold_a_separator(tmp_path, name):
    assert rows(read(tmp_path, "a.csv", f'pathway,feature\nA,"{name}"\n')) == {("A", name, 1)}


def test_colour_codes_are_no_part_of_a_name():
    assert rows(pathways.table({"\x1b[1mA\x1b[0m": ["\x1b[32mX\x1b[0m"]})) == {("A", "X", 1)}


def test_pathways_that_differ_in_case_are_reported():
    with pytest.warns(UserWarning, match="'MYC', 'myc'"):
        assert len(pathways.table({"MYC": ["X"], "myc": ["X"]})) == 2


@pytest.mark.parametrize("name", ['"Hot" genes', "5' end", "<b>x</b>", "=1+1", "#1", "x" * 200])
def test_odd_names_are_kept_whole(tmp_path, name):
    table = pd.DataFrame({"pathway": [name], "feature": "X"})
    files = {
        "a.gmt": f"{name}\t\tX\n",
        "a.tsv": f"pathway\tfeature\n{name}\tX\n",
        "a.csv": table.to_csv(index=False),
    }
    for file, content in files.items():
        assert rows(read(tmp_path, file, content)) == {(name, "X", 1)}


triples = st.lists(
    st.tuples(st.sampled_from("ABC"), st.sampled_from("XYZ"), st.floats(0, 1)), min_size=1
)


@settings(max_examples=30)
@given(triples)
def test_a_repeated_pair_keeps_its_largest_confidence(listed):
    raw = pd.DataFrame(listed, columns=["pathway", "feature", "confidence"])
    before = raw.copy()
    largest = {(p, g): q for p, g, q in sorted(listed)}
    assert rows(pathways.table(raw)) == {(*pair, q) for pair, q in largest.items()}
    pd.testing.assert_frame_equal(raw, before)


@pytest.mark.parametrize(
    ("rule", "both", "alone"), [("max", 0.6, 0.4), ("mean", 0.55, 0.2), ("noisy_or", 0.8, 0.4)]
)
def test_merge_rules(rule, both, alone):
    first, second = {"A": {"X": 0.5, "Y": 0.4}}, {"B": {"X": 0.3}, "A": {"X": 0.6}}
    merged = pathways.merge(first, second, rule=rule).set_index(["pathway", "feature"])
    expected = {("A", "X"): both, ("A", "Y"): alone, ("B", "X"): 0.3}
    assert merged["confidence"].to_dict() == pytest.approx(expected)


def test_merge_keeps_signs_and_origins_and_refuses_two_organisms():
    first = pd.DataFrame({"pathway": "A", "feature": ["X", "Y"], "sign": -1, "origin": "one"})
    second = pd.DataFrame({"pathway": "A", "feature": ["Y", "Z"], "origin": "two"})
    merged = pathways.merge(first, second)
    assert list(merged["sign"]) == [-1, -1, 0]
    assert set(merged["origin"]) == {"one; two"}
    with pytest.raises(ValueError, match="different organisms"):
        pathways.merge(first.assign(organism="a"), second.assign(organism="b"))


def test_regulon_grades():
    graded = pd.DataFrame(
        {"tf": "T", "confidence": list("ACE"), "target": list("XYZ"), "mor": [1, -1, 1]}
    )
    assert list(pathways.table(graded)["confidence"]) == [1, 0.6, 0.2]
    changed = pathways.regulons(graded, grades={"C": 0.9, "E": 0})
    assert rows(changed) == {("T", "X", 1), ("T", "Y", 0.9)}
    assert list(changed["sign"]) == [1, -1]
    with pytest.raises(ValueError, match="unknown code 'F'"):
        pathways.regulons(graded, grades={"F": 1})


def test_a_gmt_without_descriptions_is_refused_rather_than_losing_genes(tmp_path):
    with pytest.raises(ValueError, match="description, but here it holds genes"):
        read(tmp_path, "sets.gmt", "A\tTP53\tEGFR\tMYC\nB\tMYC\tTP53\tKRAS\n")
    assert len(read(tmp_path, "sets.gmt", "MYC targets\tMYC\tMYC\tODC1\n")) == 2
