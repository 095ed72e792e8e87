suppressPackageStartupMessages({
  library(MultiAssayExperiment)
  library(SingleCellExperiment)
})

study <- example_study()

# Too short to converge, and enough to tell whether the same numbers went in.
quick_fit <- function(x, pathways = study$pathways, ..., seed = 1) {
  suppressMessages(fit(x, pathways, n_factors = 2, seed = seed, chains = 2, max_sweeps = 100, ...))
}

once <- function(make) {
  value <- NULL
  function() {
    if (is.null(value)) value <<- suppressMessages(make())
    value
  }
}

as_experiment <- function(values) SummarizedExperiment::SummarizedExperiment(list(values = values))

# Columns have barcodes of their own and are shuffled, so only the sample map ties them together.
mapped_study <- function() {
  views <- list(rna = study$views$rna[, 50:1], protein = study$views$protein)
  map <- do.call(rbind, lapply(names(views), function(name) {
    primary <- colnames(views[[name]])
    data.frame(assay = factor(name), primary, colname = paste0(name, seq_along(primary)))
  }))
  for (name in names(views)) colnames(views[[name]]) <- map$colname[map$assay == name]
  views$rna <- as_experiment(views$rna)
  MultiAssayExperiment::MultiAssayExperiment(views, study$samples, map[rev(seq_len(nrow(map))), ])
}

list_fit <- once(function() quick_fit(study$views))
rna_fit <- once(function() quick_fit(as_experiment(study$views$rna)))
analysis <- once(function() {
  priors <- c(list(`normal tails` = prior(df = Inf)), design_alternatives()["unstructured"])
  sensitivity(mapped_study(), study$pathways, 2, priors = priors, group = "treatment", seed = 1)
})

run_python <- function(...) {
  stopifnot(has_omicsprior())
  output <- system2(reticulate::py_exe(), shQuote(c(...)), stdout = TRUE, stderr = TRUE)
  testthat::expect_null(attr(output, "status"), info = paste(output, collapse = "\n"))
}

run_r <- function(code) {
  script <- withr::local_tempfile(lines = deparse(code), fileext = ".R")
  withr::local_envvar(R_TESTS = "")
  system2(file.path(R.home("bin"), "Rscript"), shQuote(script), stdout = TRUE, stderr = TRUE)
}

stored_tables <- function(x) {
  tables <- Filter(is.data.frame, unclass(stored_results(x)$omicsprior))
  for_user(tables[sort(names(tables))])
}
