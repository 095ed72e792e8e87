test_that("the planted factors are found and named by their pathways", {
  found <- subset(factor_pathways(analysis()), probability > 0.9)
  expect_setequal(found$pathway, c("interferon", "cell cycle"))
  scores <- factor_scores(analysis())[rownames(study$samples), found$factor]
  treated <- study$samples$treatment == "treated"
  expect_gt(cor(scores[[which(found$pathway == "interferon")]], treated), 0.7)
})

test_that("a MultiAssayExperiment follows its sample map, and gets results in its own slots", {
  x <- quick_fit(mapped_study())
  expect_s4_class(x, "MultiAssayExperiment")
  expect_true(validObject(x))
  expect_identical(factor_loadings(x), factor_loadings(list_fit()))
  expect_identical(sampleMap(x), sampleMap(mapped_study()))

  scores <- as.matrix(factor_scores(list_fit()))
  expect_equal(colData(x)$omicsprior, scores[rownames(colData(x)), ])
  expect_equal(unname(x[["rna"]]$omicsprior), unname(scores[sprintf("sample%02d", 50:1), ]))
  first <- subset(factor_loadings(x), view == "rna" & factor == "Factor1")
  loadings <- rowData(x[["rna"]])$omicsprior_loadings
  expect_equal(unname(loadings[first$feature, "Factor1"]), first$mean)
})

test_that("replicate columns are refused, unless their view is left out", {
  x <- mapped_study()
  map <- sampleMap(x)[rev(seq_len(95)), ]
  map$primary[map$colname == "protein2"] <- "sample06"
  x <- MultiAssayExperiment(experiments(x), colData(x), map)
  expect_error(quick_fit(x), "'protein' has replicate columns for 'sample06'.*mergeReplicates")
  expect_error(write_h5(x, tempfile(fileext = ".h5mu")), "replicate columns")
  only_rna <- quick_fit(x, views = "rna")
  expect_equal(ncol(only_rna[["protein"]]), 45)
  expect_identical(unique(factor_loadings(only_rna)$view), "rna")
  merged <- quick_fit(suppressMessages(mergeReplicates(x)))
  expect_setequal(factor_loadings(merged)$view, c("rna", "protein"))
})

test_that("a SingleCellExperiment defaults to logcounts, and keeps what it had", {
  rna <- study$views$rna
  x <- SingleCellExperiment(list(counts = round(abs(rna)), logcounts = rna))
  reducedDim(x, "PCA") <- t(rna[1:2, ])
  metadata(x)$mine <- "kept"
  fitted <- quick_fit(x)
  expect_identical(factor_scores(fitted), factor_scores(rna_fit()))
  expect_equal(reducedDim(fitted, "omicsprior"), as.matrix(factor_scores(fitted)))
  expect_identical(reducedDim(fitted, "PCA"), reducedDim(x, "PCA"))
  expect_identical(metadata(fitted)$mine, "kept")

  assayNames(x) <- c("counts", "normalised")
  expect_error(quick_fit(x), "no 'logcounts'")
  expect_error(quick_fit(x, assay = "other"), "no assay 'other'")
  named <- quick_fit(x, assay = "normalised")
  expect_identical(factor_scores(named), factor_scores(rna_fit()))
  expect_equal(nrow(factor_scores(suppressMessages(project(x[, 1:3], named)))), 3)
})

test_that("sparse, integer and dense counts give one answer, with NA as a missing cell", {
  counts <- pmax(round(study$views$rna), 0)
  counts[2, 3] <- NA
  scores <- function(values) factor_scores(quick_fit(list(rna = values), likelihood = "counts"))
  dense <- scores(counts)
  expect_identical(scores(as(counts, "TsparseMatrix")), dense)
  storage.mode(counts) <- "integer"
  expect_identical(scores(counts), dense)
  counts[2, 3] <- 0L
  expect_false(identical(scores(counts), dense))
})

test_that("a sparse matrix too large to be dense crosses in both directions", {
  n <- 1e5
  names <- list(paste0("g", seq_len(n)), paste0("c", seq_len(n)))
  huge <- Matrix::sparseMatrix(c(1, n), c(7, 2), x = c(3, 4), dims = c(n, n), dimnames = names)
  path <- write_h5(SingleCellExperiment(list(logcounts = huge)), tempfile(fileext = ".h5ad"))
  expect_identical(assay(read_h5(path)), huge)
})

test_that("results follow names after subsetting", {
  x <- rna_fit()[10:1, c(9, 3)]
  expect_warning(scores <- factor_scores(x), "50 samples that were fitted")
  expect_equal(as.matrix(scores), x$omicsprior)
})

test_that("bad containers are refused by name", {
  rna <- study$views$rna
  expect_error(quick_fit(rna), "list\\(rna = x\\)", class = "omicsprior_type_error")
  expect_error(quick_fit(list(rna = unname(rna))), "'rna' lacks rownames")
  expect_error(quick_fit(list(rna = rna[c(1, 1:9), ])), "repeated rownames \\('gene01'\\)")
  expect_error(quick_fit(list(rna = rna, rna = rna)), "repeated: 'rna'")
  expect_error(quick_fit(list(rna = rna, rna)), "Name every")
  expect_error(quick_fit(list(rna = 1:3)), "not a features x samples matrix")
  expect_error(quick_fit(list(rna = ifelse(rna > 0, "a", "b"))), "type character")
})

test_that("nothing of the user's is overwritten", {
  x <- as_experiment(study$views$rna)
  x$omicsprior <- 1
  expect_error(quick_fit(x), "something else named 'omicsprior'")
  expect_error(quick_fit(analysis()), "overwrite=TRUE")
  both <- quick_fit(analysis(), key_added = "quick")
  expect_identical(claims(both), claims(analysis()))
  expect_identical(factor_loadings(both, key = "quick"), factor_loadings(list_fit()))
})

test_that("a view's own result is replaced only when asked", {
  views <- list(rna = rna_fit(), protein = study$views$protein)
  expect_error(quick_fit(views), "'rna' holds a result of its own.*overwrite = TRUE")
  expect_error(project(views, list_fit()), "'rna' holds a result of its own")
  replaced <- quick_fit(views, overwrite = TRUE)
  expect_length(stored_results(replaced$rna), 0)
  expect_identical(factor_scores(replaced), factor_scores(list_fit()))
})
