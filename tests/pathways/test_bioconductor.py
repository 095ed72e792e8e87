"""The sources, through a real R. Expected values come from other routes through Bioconductor."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from omicsprior import pathways
from omicsprior._resources import source_folder
from omicsprior.pathways import _bridge
from tests.annotation.helpers import annotated, members

pytestmark = pytest.mark.xdist_group("bioconductor")


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    try:
        _bridge.run_query("versions", "org.Hs.eg.db GO.db GSEABase progeny")
    except pathways.BioconductorUnavailable as error:
        pytest.skip(str(error))
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("a cache")
        patch.setenv("OMICSPRIOR_CACHE", str(folder))
        yield folder


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    r(Path(__file__).with_name("stand_ins.R").read_text())
    r("install_stand_ins")(str(folder))
    yield folder
    r(".libPaths(.libPaths()[-1])")


def r(code):
    return _bridge._started_r().evalr(code)


def confidences(table, column, value):
    return table[table[column] == value].set_index("feature")["confidence"].to_dict()


def python(code, **environment):
    command = [sys.executable, "-c", f"import sys, omicsprior.pathways as pathways\n{code}"]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_go_agrees_with_the_orgdbs_own_propagation():
    default, reviewed = pathways.go("BP"), pathways.go("BP", evidence={"IEA": 0})
    term = r("org.Hs.eg.db::org.Hs.egGO2ALLEGS[['GO:0034340']]")
    symbols = r("function(id) unlist(AnnotationDbi::mget(id, org.Hs.eg.db::org.Hs.egSYMBOL))")(term)
    evidence = pd.Series(list(term.names), list(symbols))
    best = evidence.map(dict(pathways.GO_EVIDENCE)).groupby(level=0).max()
    assert best.nunique() > 2
    assert confidences(default, "pathway", "response to type I interferon") == best.to_dict()
    assert confidences(reviewed, "id", "GO:0034340") == best[best > 0.4].to_dict()
    assert "nucleus" not in set(default["pathway"].cat.categories)
    version = r("packageDescription('org.Hs.eg.db')$Version")[0]
    assert f"org.Hs.eg.db {version}" in default["origin"].iloc[0]


def test_kegg_records_its_age():
    table = pathways.kegg(confidence=0.7)
    assert confidences(table, "id", "map04110")["CDK1"] == 0.7
    assert "2011" in table["origin"].iloc[0]


def test_kegg_online_joins_titles_and_symbols_to_links():
    r("""
    replies <- list(
      keggList = function(what, code) {
        if (what == "organism") cbind(organism = "hsa", species = "Homo sapiens (human)")
        else c(hsa04110 = "Cell cycle - Homo sapiens (human)")
      },
      keggLink = function(...) c("hsa:983" = "path:hsa04110"),
      keggConv = function(...) c("hsa:1" = "ncbi-geneid:1", "hsa:983" = "ncbi-geneid:983")
    )
    real <- mget(names(replies), asNamespace("KEGGREST"))
    use <- function(functions) Map(assignInNamespace, names(functions), functions, "KEGGREST")
    use(replies)
    """)
    try:
        table = pathways.kegg(online=True)
    finally:
        r("use(real)")
    assert confidences(table, "pathway", "Cell cycle") == {"CDK1": 1}


@pytest.mark.parametrize("organism", ["human", "mouse"])
def test_progeny_keeps_the_smallest_p_values_with_their_signs(organism):
    genes, weights, p_values = r(f"""local({{
      model <- get(data(model_{organism}_full, package = "progeny", envir = environment()))
      best <- head(subset(model[order(model$p.value), ], pathway == "Androgen"), 200)
      list(as.character(best$gene), best$weight, best$p.value)
    }})""")
    p = np.array(p_values)
    table = pathways.progeny(organism=organism, top=200).query("pathway == 'Androgen'")
    assert list(table["feature"]) == list(genes)
    assert list(table["sign"]) == list(np.sign(weights))
    np.testing.assert_allclose(table["confidence"], 1 / (1 - 99 * np.e * p * np.log(p)))
    own = pathways.progeny(organism=organism, top=200, confidence=lambda p: 1 - p)
    np.testing.assert_allclose(own.query("pathway == 'Androgen'")["confidence"], 1 - p)


def test_gene_set_collection_as_an_object_and_a_file(tmp_path):
    collection = r("""GSEABase::GeneSetCollection(
      GSEABase::GeneSet(c("NA", "X"), setName = "caf\\u00e9 \\"1\\", <b>"),
      GSEABase::GeneSet("Y", setName = "B"))""")
    path = tmp_path / 'a "b" $(c).rds'
    r("saveRDS")(collection, str(path))
    for table in map(pathways.gene_sets, (collection, path)):
        assert confidences(table, "pathway", 'café "1", <b>') == {"NA": 1, "X": 1}
    r("saveRDS")(1, str(path))
    with pytest.raises(ValueError, match="Expected a GeneSetCollection"):
        pathways.gene_sets(path)


def test_reactome_and_dorothea_for_mouse(library):
    table = pathways.reactome(organism="Mus musculus")
    assert confidences(table, "pathway", 'Step 1: "a", b') == {"Aaa1": 1, "NA": 1}
    assert len(table) == 2
    annotation, _ = annotated({"rna": ["ENSMUSG00000000011.4", "x"]}, table, map_ids=True)
    assert list(annotation.feature) == [0]
    regulons = pathways.regulons(organism="mouse")
    assert confidences(regulons, "pathway", "Myc") == {"Aaa1": 1, "Bbb2": 0.4}
    assert list(regulons["sign"]) == [1, -1]


def test_an_orgdb_with_no_symbols_and_no_kegg(library):
    table = pathways.go(organism="org.Forged.eg.db")
    assert confidences(table, "pathway", "cell death") == {"g1": 1, "g2": 0.4}
    with pytest.raises(ValueError, match="no PATH column"):
        pathways.kegg(organism="org.Forged.eg.db")


def test_the_cache_follows_the_installed_version(library):
    assert "dorothea 1.0" in pathways.regulons(organism="mouse")["origin"].iloc[0]
    description = library / "dorothea" / "DESCRIPTION"
    description.write_text(description.read_text().replace("Version: 1.0", "Version: 1.1"))
    assert "dorothea 1.1" in pathways.regulons(organism="mouse")["origin"].iloc[0]
    shutil.rmtree(library / "dorothea")
    assert "dorothea 1.1" in pathways.regulons(organism="mouse")["origin"].iloc[0]
    with pytest.raises(pathways.BioconductorUnavailable, match=r'install\("dorothea"\)'):
        pathways.regulons(organism="mouse", refresh=True)


def test_real_ids_and_aliases_are_mapped():
    sets = {"A": ["TP53", "IL2RA", "ISG20", "PDCD1", "ERBB2", "CDK1"]}
    views = {
        "rna": ["ENSG00000141510.18", "ENSG00000170312"],
        "array": ["7157", "983"],
        "protein": ["CD25", "PD-1", "HER2", "TP53", "GAPDH", "ACTB"],
    }
    annotation, report = annotated(views, sets)
    assert members(annotation, views)["A"].keys() == {
        *views["rna"],
        *views["array"],
        *("HER2", "TP53"),
    }
    assert report.ambiguous == ("CD25", "PD-1")
    assert len(set(annotation.gene)) == 3


def test_a_moved_cache_works_with_no_r(cache, tmp_path):
    expected = len(pathways.kegg())
    shutil.copytree(cache, tmp_path / "moved")
    code = """
from omicsprior.pathways import _lookup
_lookup._unchanged = lambda *_: False
print(len(pathways.kegg()), "rpy2" in sys.modules)
try:
    pathways.go(organism="rat")
except ImportError as error:
    print(error)
"""
    said = python(code, OMICSPRIOR_CACHE=str(tmp_path / "moved"), R_HOME=str(tmp_path / "none"))
    assert said.startswith(f"{expected} False\n")
    assert "Install R" in said


def test_a_cached_source_does_not_start_r():
    pathways.kegg()
    assert python("pathways.kegg(); print('rpy2' in sys.modules)") == "False\n"


def test_r_can_start_in_a_worker_thread_and_serve_others():
    code = """
from concurrent.futures import ThreadPoolExecutor
from omicsprior.pathways._bridge import r_version
with ThreadPoolExecutor(4) as pool:
    print(len({*pool.map(lambda _: r_version(), range(40)), r_version()}))
"""
    assert python(code) == "1\n"
    with ThreadPoolExecutor(2) as pool:
        assert len(set(pool.map(lambda _: len(pathways.kegg(refresh=True)), range(2)))) == 1


def test_inside_r_look_ups_use_that_r_and_not_rpy2(tmp_path):
    script = tmp_path / "host.R"
    script.write_text("""
    reticulate::py_run_string("import sys, omicsprior.pathways as pathways")
    look_up <- function() reticulate::py_eval("len(pathways.progeny(top=3, refresh=True))")
    cat(look_up())
    for (file in commandArgs(TRUE)) source(file)
    reticulate::import("omicsprior.pathways._bridge")$use_host_r(function(query, ...) {
      cat("", query)
      bioconductor_export(query, ...)
    })
    cat("", reticulate::py_eval("len(pathways.progeny(top=2))"))
    cat("", reticulate::py_eval("'rpy2' in sys.modules"))
    """)
    sources = (source_folder("r") / "R").glob("bioconductor*.R")
    done = subprocess.run(
        [Path(r("R.home('bin')")[0], "Rscript"), script, *sources],
        env=os.environ | {"RETICULATE_PYTHON": sys.executable},
        capture_output=True,
        text=True,
    )
    assert done.stdout.strip() == "42 versions 28 FALSE", done.stderr
