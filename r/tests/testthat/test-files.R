test_that("miniACC gives the same tables in R and in Python, whose file opens in R", {
  data("miniACC", package = "MultiAssayExperiment", envir = environment())
  folder <- withr::local_tempdir()
  file <- function(...) file.path(folder, paste0(...))
  for (name in names(miniACC)) {
    values <- assays(miniACC)[[name]]
    writeBin(as.double(values), file(name, ".values"))
    writeLines(substr(colnames(values), 1, 12), file(name, ".samples"))
    writeLines(rownames(values), file(name, ".features"))
  }
  sets <- tapply(rownames(miniACC[[1]]), rep(letters[1:6], 33), paste, collapse = "\t")
  writeLines(paste(names(sets), "", sets, sep = "\t"), file("sets.gmt"))
  run_python(test_path("analyse_miniacc.py"), folder, names(miniACC))

  x <- suppressMessages(sensitivity(
    miniACC, file("sets.gmt"),
    n_factors = 2, priors = list(`normal tails` = prior(df = Inf)),
    transform = c(RNASeq2GeneNorm = "log1p"), seed = 7, chains = 2, max_sweeps = 100
  ))
  tables <- list(loadings = factor_loadings(x), factor_sensitivity = factor_sensitivity(x))
  for (name in names(tables)) {
    written <- read.csv(file(name, ".csv"), colClasses = sapply(tables[[name]], class))
    expect_equal(tables[[name]], written, tolerance = 1e-6)
  }
  opened <- read_h5(file("twice.h5mu"))
  expect_identical(stored_tables(opened), stored_tables(x))
  expect_identical(claims(file("twice.h5mu")), claims(x))
  expect_equal(unname(opened$omicsprior), unname(x$omicsprior[rownames(colData(opened)), ]))
})

test_that("an analysis from R opens in Python, and comes back whole after three saves", {
  paths <- replicate(3, tempfile(fileext = ".h5mu"))
  write_h5(analysis(), paths[[1]])
  run_python(test_path("open_in_python.py"), paths[1:2])
  write_h5(read_h5(paths[[2]]), paths[[3]])
  back <- read_h5(paths[[3]])
  expect_identical(stored_tables(back), stored_tables(analysis()))
  expect_identical(posterior_draws(back), posterior_draws(analysis()))
  expect_identical(assay(back[["protein"]]), study$views$protein)
  expect_error(write_h5(back, paths[[3]]), "overwrite = TRUE")
  expect_error(write_h5(back, tempfile(fileext = ".h5ad")), "must end in .h5mu")

  # What Bioconductor's MuData package cannot read, seen by R's own HDF5 library.
  for (path in paths) {
    file <- hdf5r::H5File$new(path, "r")
    results <- file[["uns/omicsprior"]]
    items <- results$ls(recursive = TRUE)
    groups <- items$name[items$obj_type == "H5I_GROUP"]
    encodings <- sapply(groups, function(name) hdf5r::h5attr(results[[name]], "encoding-type"))
    expect_setequal(encodings, c("dataframe", "categorical", "dict"))
    expect_lte(max(items$dataset.rank, na.rm = TRUE), 2)
    expect_false("H5T_COMPOUND" %in% items$dataset.type_class)
    verdicts <- results[["claims/verdict/categories"]][][results[["claims/verdict/codes"]][] + 1]
    expect_identical(verdicts, claims(analysis())$verdict)
    file$close_all()
  }
})

test_that("a path is analysed without being changed, and awkward names survive", {
  x <- as_experiment(study$views$rna)
  rownames(x)[1:2] <- c("NA", "caf\u00e9 <b>/\"x\"")
  x$note <- c(NA, rep("\u00fc", 49))
  x$flag <- c(NA, rep(TRUE, 49))
  sets <- list(`=a/b` = rownames(x)[1:12])
  path <- write_h5(x, tempfile(fileext = ".h5ad"))
  before <- tools::md5sum(path)
  fitted <- quick_fit(path, sets)
  expect_identical(tools::md5sum(path), before)
  expect_s4_class(fitted, "SingleCellExperiment")
  expect_identical(factor_loadings(fitted), factor_loadings(quick_fit(x, sets)))
  expect_identical(unique(factor_loadings(fitted)$feature), rownames(x))
  expect_identical(as.character(fitted$note), x$note)
  expect_identical(fitted$flag, x$flag)
})

test_that("a saved object works in a new session", {
  paths <- replicate(2, tempfile(fileext = ".rds"))
  x <- suppressMessages(example_analysis())
  saveRDS(list(x = x, priors = list(strong = prior(enrichment = 15))), paths[[1]])
  output <- run_r(bquote({
    saved <- readRDS(.(paths[[1]]))
    saveRDS(omicsprior::add_settings(saved$x, saved$priors), .(paths[[2]]))
  }))
  expect_null(attr(output, "status"), info = paste(output, collapse = "\n"))
  resumed <- readRDS(paths[[2]])
  expect_identical(prior_settings(resumed)$setting, c("reference", "normal tails", "strong"))
  expect_identical(factor_loadings(resumed), factor_loadings(x))
})

test_that("an assay that was fitted by name is found again in the saved file", {
  x <- quick_fit(as_experiment(study$views$rna), assay = "values")
  back <- read_h5(write_h5(x, tempfile(fileext = ".h5ad")))
  expect_identical(assay(back, "values"), study$views$rna)
  expect_equal(assay(suppressMessages(impute(back)))[, colnames(x)], study$views$rna)
  expect_identical(assayNames(read_h5(write_h5(rna_fit(), tempfile(fileext = ".h5ad")))), "X")
})
