#' Score new samples, and predict missing values
#'
#' `project()` places new samples on the factors of a stored fit, and `impute()` predicts `NA` cells
#' and whole missing views. The samples are transformed and scaled as the fitted ones were.
#'
#' @param new New samples, in any container that [fit()] takes. Views and features match by name.
#' @param x For `project()`, the object that holds the fit. For `impute()`, the samples to complete.
#' @param fitted The object that holds the fit, if that is not `x`.
#' @param view Which fitted view a single experiment holds, if its features do not tell.
#' @param views The views to complete; by default all that were fitted.
#' @param assay Where the values are, if not in the assays that were fitted.
#' @param level The probability that an interval holds the value that would have been measured.
#' @param key The `key_added` of the fit.
#' @param key_added The name of the result in `new`.
#' @return `project()` gives `new`, with scores where [fit()] puts them, and their 95% intervals
#'   beside them as `omicsprior_lower` and `omicsprior_upper`. [factor_scores()] and
#'   [score_intervals()] work on it.
#'
#'   `impute()` gives a new MultiAssayExperiment, or a SingleCellExperiment if one experiment was
#'   fitted, with the assays `X` (observed or predicted), `lower`, `upper` and `imputed`.
#' @examplesIf has_omicsprior()
#' new <- list(rna = example_study()$views$rna[, 1:3])
#' score_intervals(project(new, example_analysis()))
#' @export
project <- function(new, x, view = NULL, assay = NULL, key = "omicsprior", key_added = key) {
  new <- as_container(new)
  check_slots_are_free(new, key_added)
  check_views_hold_no_result(new, key_added)
  sent <- new_samples(new, x, key, view, assay)
  options <- list(view = view, layer = sent$layer, key = key, key_added = key_added)
  python_into("tl.project", new, sent$data, list(data_to_python(x)), options, key_added)
}

#' @rdname project
#' @export
impute <- function(x, fitted = x, views = NULL, level = 0.95, view = NULL, assay = NULL,
                   key = "omicsprior") {
  sent <- new_samples(as_container(x), fitted, key, view, assay)
  options <- list(views = views, level = level, view = view, layer = sent$layer, key = key)
  python("tl.impute", list(sent$data, data_to_python(fitted)), options)
}

# The new samples with the assays to read, and those assays by fitted view.
new_samples <- function(new, fitted, key, view, assay) {
  assays <- fitted_assays(fitted, key)
  if (is.null(names(assay))) {
    if (!is.null(assay)) assays[] <- assay
  } else {
    assays[names(assay)] <- unlist(assay)
  }
  if (!is_experiment(new)) {
    # A bare matrix has no assays to choose from.
    bare <- !vapply(views_of(new), is_experiment, TRUE)
    assays[names(assays) %in% names(which(bare))] <- NA
    return(list(data = data_to_python(new, names(assays), assays), layer = assays))
  }
  candidates <- if (is.null(view)) assays else assays[intersect(view, names(assays))]
  present <- intersect(candidates, SummarizedExperiment::assayNames(new))
  list(data = data_to_python(new, "data", c(present, if (anyNA(candidates)) NA)), layer = assays)
}

#' Test the factors against sample annotation
#'
#' Each factor is tested against columns of `colData`, under every prior that was fitted.
#'
#' @inheritParams claims
#' @param columns By default, every column that can be tested.
#' @param donor The column that says which samples depend on each other; by default that of the fit.
#' @param alpha The false discovery rate over all factors and columns.
#' @return `x`, on which [associations()] and [association_evidence()] now work.
#' @examplesIf has_omicsprior() && requireNamespace("SummarizedExperiment", quietly = TRUE)
#' \donttest{
#' study <- example_study()
#' x <- SummarizedExperiment::SummarizedExperiment(study$views$rna, colData = study$samples)
#' x <- associate(fit(x, study$pathways, n_factors = 2, seed = 1), "treatment")
#' associations(x)
#' }
#' @export
associate <- function(x, columns = NULL, donor = NULL, alpha = 0.05, key = "omicsprior") {
  x <- as_container(x)
  options <- list(columns = unname(columns), donor = donor, alpha = alpha, key = key)
  python_into("tl.associate", x, data_to_python(x), list(), options, key)
}
