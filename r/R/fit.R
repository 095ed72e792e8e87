#' Fit the factor model, and test its claims against other priors
#'
#' `sensitivity()` fits the model under a reference prior and under others, matches the factors,
#' and gives each claim a verdict: robust, sensitive or unresolved. `fit()` makes one fit.
#'
#' @param x A MultiAssayExperiment, a SingleCellExperiment or SummarizedExperiment, a named list of
#'   matrices or experiments, or the path of an h5mu or h5ad file. Features are in rows, matrices
#'   may be sparse, and `NA` is a missing cell. Samples are matched by the sample map or by column
#'   name; replicate columns are refused. A single experiment is one view, named `"data"`.
#' @param pathways A table from a [source][pathways_go], a named list of gene vectors, a
#'   GeneSetCollection, a GMT or table file, or a list of tables by view.
#' @param n_factors The number of factors: by default 10, or what the data can hold.
#' @param prior The reference setting, from [prior()].
#' @param priors A named list of other settings, such as a [design][design_one_at_a_time]. By
#'   default, the reference with one change at a time.
#' @param thresholds The rules of the verdicts, from [thresholds()].
#' @param views The names of the views to fit; by default all.
#' @param assay The assay's name, or names by view as in `c(rna = "counts")`. By default
#'   `"logcounts"` for a SingleCellExperiment and the first assay otherwise. An assay named `"X"`,
#'   the main matrix of a file, comes before both.
#' @param seed A whole number. By default it is drawn from R's generator, so `set.seed()` fixes the
#'   result; [run_info()] has the one that was used.
#' @param progress Show a progress bar.
#' @param key_added The name of the result, from which the slots' names are made.
#' @param overwrite Replace a result that a view holds of its own, and let `fit()` replace a stored
#'   sensitivity analysis.
#' @param ... Further options, listed below.
#'
#' @section Options:
#' The first six take one value, or values by view as in `transform = c(rna = "log1p")`.
#'
#' * `likelihood`: `"gaussian"`, `"binary"` or `"counts"`; by default chosen from the values.
#' * `transform`: such as `"log1p"`, `"lognorm"` or `"none"`.
#' * `features`: names, a logical vector, a logical column of `rowData`, or `"all"`. By view, give a
#'   list. One name is read as a column; write `I("TP53")` for one feature.
#' * `max_features`: how many of the most variable are used when none are chosen.
#' * `standardize`: scale each Gaussian feature to unit variance.
#' * `size_factors`: `"total"`, `"none"` or a column of `colData`.
#' * `covariates`, `donor`, `group`: columns of `colData`, for known effects, for samples that share
#'   an individual, and for variance explained by group.
#' * `gene_column`, `feature_map`, `organism`, `map_ids`: how features are matched to genes.
#' * `min_size`, `max_size`: limits on a pathway's measured members.
#' * `delta`: a loading is relevant beyond this size.
#' * `method`, `chains`, `max_sweeps`, `n_jobs`: how to sample.
#' * `checkpoint`: a folder from which a stopped run resumes. It needs `seed`.
#' * `draws_file`, `max_draws_mb`: a file for all draws, and the size of those kept in the object.
#'
#' @return `x` with the results; for a path, the object that [read_h5()] gives, and the file is not
#'   changed. The object holds only plain R values, so it can be saved with [saveRDS()].
#'
#'   * `metadata(x)$omicsprior`: the tables that [claims()] and the other accessors read. For a list
#'     they are in `attr(x, "metadata")$omicsprior`.
#'   * `reducedDim(x, "omicsprior")`: the scores. A class with no reduced dimensions has them in the
#'     matrix column `colData(x)$omicsprior`.
#'   * `rowData(x)$omicsprior_loadings`: a matrix column of loadings, zero where
#'     `rowData(x)$omicsprior_used` is `FALSE`.
#'
#'   In a MultiAssayExperiment or list, each view that is a SummarizedExperiment gets its own scores
#'   and loadings too.
#' @examplesIf has_omicsprior()
#' study <- example_study()
#' x <- fit(study$views, study$pathways, n_factors = 2, seed = 1)
#' head(factor_scores(x))
#' subset(factor_pathways(x), probability > 0.9, c(pathway, factor, probability))
#' @export
fit <- function(x, pathways = NULL, n_factors = NULL, prior = NULL, ..., views = NULL,
                assay = NULL, seed = NULL, progress = interactive(), key_added = "omicsprior",
                overwrite = FALSE) {
  options <- list(
    n_factors = n_factors, prior = prior, views = views, seed = seed, progress = progress,
    key_added = key_added, overwrite = overwrite, ...
  )
  analyse("tl.fit", x, pathways, with_assay(options, assay))
}

#' @rdname fit
#' @export
sensitivity <- function(x, pathways = NULL, n_factors = NULL, prior = NULL, priors = NULL, ...,
                        thresholds = NULL, views = NULL, assay = NULL, seed = NULL,
                        progress = interactive(), key_added = "omicsprior", overwrite = FALSE) {
  options <- list(
    n_factors = n_factors, prior = prior, priors = priors, thresholds = thresholds, views = views,
    seed = seed, progress = progress, key_added = key_added, overwrite = overwrite, ...
  )
  analyse("tl.sensitivity", x, pathways, with_assay(options, assay))
}

analyse <- function(name, x, pathways, options) {
  x <- as_container(x)
  check_slots_are_free(x, options$key_added)
  if (!isTRUE(options$overwrite)) {
    check_views_hold_no_result(x, options$key_added, ", or pass `overwrite = TRUE`")
  }
  views <- names(views_of(x))
  if (is.null(options[["seed"]])) options$seed <- random_seed(options)
  options$features <- features_by_view(options[["features"]], views)
  options$feature_map <- pathways_to_python(options[["feature_map"]])
  used <- if (is.null(options[["views"]])) views else as.character(options[["views"]])
  data <- data_to_python(x, used, options[["layer"]])
  python_into(name, x, data, list(pathways_to_python(pathways)), options, options$key_added)
}

# Python's name for `assay` is taken too.
with_assay <- function(options, assay) {
  if (!is.null(assay) && !is.null(options[["layer"]])) refuse("Give `assay` or `layer`, not both.")
  if (!is.null(assay)) options$layer <- assay
  options
}

random_seed <- function(options) {
  if (!is.null(options[["checkpoint"]])) {
    refuse("`checkpoint` needs a `seed`: a run resumes only with the seed that it began with.")
  }
  sample.int(.Machine$integer.max, 1)
}

# A mask such as `rowMeans(x) > 1` carries the names of features, which are not those of views.
features_by_view <- function(features, views) {
  if (is.list(features)) return(lapply(features, unname))
  if (is.character(features) && all(names(features) %in% views)) features else unname(features)
}

# The views of the fit stored in `fitted`, each with its assay: NA for the default one.
fitted_assays <- function(fitted, key) {
  views <- result_table(fitted, "input_views", key = key)
  stats::setNames(replace(views$layer, !nzchar(views$layer), NA), views$view)
}
