# What calling from R costs: time against the same call in Python, and memory over many analyses.
#
#   Rscript benchmarks/r_bridge.R overhead FILE.h5mu|FILE.h5ad SETS.gmt [repeats] [max_sweeps]
#   Rscript benchmarks/r_bridge.R memory
#
# Both sides of `overhead` run in one process, in turns, with their data already loaded and the same
# seed. CPU time includes the Stan processes.

library(omicsprior)

seconds <- function(call) {
  gc()
  taken <- summary(system.time(suppressMessages(call)))
  c(cpu = taken[["user"]] + taken[["system"]], wall = taken[["elapsed"]])
}

overhead <- function(path, sets, repeats = 5, max_sweeps = 12000) {
  x <- read_h5(path)
  sets_in_r <- pathways_read(sets)
  options <- list(n_factors = 5L, seed = 1L, max_sweeps = as.integer(max_sweeps), progress = FALSE)
  op <- reticulate::import("omicsprior", convert = FALSE)
  data <- reticulate::import("mudata", convert = FALSE)$read(path)
  sets_in_python <- op$pathways$read(sets)
  reticulate::py_run_string("import logging; logging.lastResort.setLevel('ERROR')")

  in_python <- function() do.call(op$tl$fit, c(list(data, sets_in_python), options))
  in_r <- function() do.call(fit, c(list(x, sets_in_r), options))
  fitted <- suppressMessages(in_r())
  in_python()
  theirs <- reticulate::py_to_r(op$get$loadings(data)$mean(numeric_only = TRUE)$to_dict())$mean
  stopifnot(all.equal(mean(factor_loadings(fitted)$mean), theirs, tolerance = 1e-5))

  times <- replicate(as.integer(repeats), rbind(
    fit_python = seconds(in_python()), fit_r = seconds(in_r()),
    loadings_python = seconds(op$get$loadings(data)), loadings_r = seconds(factor_loadings(fitted))
  ))
  medians <- apply(times, 1:2, median)
  print(round(medians, 3))
  print(round(100 * (medians["fit_r", ] / medians["fit_python", ] - 1), 1))
}

# Each round asks Bioconductor afresh, analyses, reads the claims and draws a plot.
memory <- function() {
  study <- example_study()
  for (round in 1:30) {
    if (round %% 2) pathways_progeny(refresh = TRUE) else pathways_kegg(refresh = TRUE)
    x <- suppressMessages(sensitivity(
      study$views, study$pathways,
      n_factors = 2, priors = design_one_at_a_time(df = Inf), seed = round
    ))
    stopifnot(nrow(claims(x)) > 0, length(plot_fates(x)$png) > 0)
    gc()
    cat(sprintf("%2d  %.0f MB\n", round, ps::ps_memory_info()[["rss"]] / 2^20))
  }
}

arguments <- commandArgs(trailingOnly = TRUE)
measure <- list(overhead = overhead, memory = memory)[[arguments[[1]]]]
invisible(do.call(measure, as.list(arguments[-1])))
