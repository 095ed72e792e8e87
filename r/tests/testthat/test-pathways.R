# Bioconductor packages built for an older R warn as they load.
suppressWarnings(loadNamespace("GSEABase"))

gene_sets <- function(sets) {
  made <- Map(function(genes, name) GSEABase::GeneSet(genes, setName = name), sets, names(sets))
  GSEABase::GeneSetCollection(unname(made))
}

test_that("look-ups run in this R, without rpy2, and may call an R function", {
  withr::local_envvar(OMICSPRIOR_CACHE = withr::local_tempdir())
  found <- pathways_progeny(top = 20, confidence = function(p) rep(0.25, length(p)))
  model <- bioconductor_data("model_human_full", "progeny")
  best <- with(subset(model, pathway == "TNFa"), as.character(gene)[order(p.value)][1:20])
  expect_setequal(found$feature[found$pathway == "TNFa"], best)
  expect_identical(unique(found$confidence), 0.25)
  expect_false(reticulate::py_eval("'rpy2' in __import__('sys').modules"))
  expect_error(pathways_progeny(confidence = function(p) stop("my fault")), "my fault")
})

test_that("a missing package is named", {
  expect_error(
    pathways_go(organism = "org.Zz.eg.db"), "BiocManager::install\\(\"org.Zz.eg.db\"\\)",
    class = "omicsprior_missing_package"
  )
})

test_that("a GeneSetCollection, a table, a file and a list by view give the same fit", {
  table <- pathways_table(study$pathways)
  members <- sapply(study$pathways, paste, collapse = "\t")
  rows <- paste(names(members), "", members, sep = "\t")
  gmt <- withr::local_tempfile(lines = rows, fileext = ".gmt")
  expect_equal(pathways_read(gmt)[1:3], table[1:3])
  by_view <- list(rna = S4Vectors::DataFrame(table), protein = gmt)
  for (source in list(gene_sets(study$pathways), table, by_view)) {
    expect_identical(factor_pathways(quick_fit(study$views, source)), factor_pathways(list_fit()))
  }
})

test_that("sources merge, and regulons are graded", {
  regulons <- data.frame(tf = "STAT1", target = c("A", "B"), confidence = factor(c("A", "C")))
  graded <- pathways_regulons(regulons, grades = c(A = 0.8, C = 0.5))
  merged <- pathways_merge(graded, list(STAT1 = c(B = 0.5)), rule = "noisy_or")
  expect_equal(merged$confidence[match(c("A", "B"), merged$feature)], c(0.8, 0.75))
})

test_that("thirty analyses with look-ups between them do not grow in memory", {
  # Live memory on each side. The size of the process also follows the allocator's spare blocks.
  in_r <- function() sum(gc()[, 2])
  tracemalloc <- reticulate::import("tracemalloc")
  withr::defer(tracemalloc$stop())
  collection <- gene_sets(study$pathways)
  # Every call hands Python another 8 MB, so that keeping even one would show.
  padded <- function() {
    x <- as_experiment(study$views$rna)
    metadata(x)$other <- list(format_version = 1, kind = "fit", values = matrix(runif(1e6), 1e3))
    x
  }
  for (round in 1:30) {
    x <- quick_fit(padded(), pathways_gene_sets(collection))
    if (round == 10) before <- in_r()
    if (round == 27) tracemalloc$start()
  }
  reticulate::import("gc")$collect()
  expect_lt(tracemalloc$get_traced_memory()[[1]] / 2^20, 4)
  expect_lt(in_r() - before, 4)
  expect_identical(factor_scores(x), factor_scores(rna_fit()))
})
