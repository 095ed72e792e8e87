# Results in the slots of the user's object.

is_result <- function(entry) is.list(entry) && all(c("format_version", "kind") %in% names(entry))

stored_results <- function(x) {
  Filter(is_result, as.list(if (isS4(x)) S4Vectors::metadata(x) else attr(x, "metadata")))
}

as_results <- function(entry) structure(entry, class = "omicsprior_results")

#' @export
print.omicsprior_results <- function(x, ...) {
  tables <- names(Filter(is.data.frame, unclass(x)))
  cat("omicsprior ", x[["kind"]], ", with the tables:\n", sep = "")
  writeLines(strwrap(toString(sort(tables)), indent = 2, exdent = 2))
  invisible(x)
}

# Python sees only earlier results, so what else would be overwritten is checked here.
check_slots_are_free <- function(x, key) {
  if (!is_text(key)) refuse("The key must be one name.", class = "omicsprior_type_error")
  if (key %in% names(stored_results(x))) return(invisible())
  metadata <- if (isS4(x)) S4Vectors::metadata(x) else attr(x, "metadata")
  taken <- c(names(metadata), if (isS4(x)) names(SummarizedExperiment::colData(x)))
  if (is_single_cell(x)) taken <- c(taken, SingleCellExperiment::reducedDimNames(x))
  # A view taken out of a fitted study has scores, which a new fit may replace, but no results.
  is_fitted_view <- is_experiment(x) &&
    paste0(key, "_used") %in% names(SummarizedExperiment::rowData(x))
  if (key %in% names(metadata) || (key %in% taken && !is_fitted_view)) {
    refuse("The object has something else named '", key, "'. Choose another `key_added`.")
  }
}

check_views_hold_no_result <- function(x, key, other_cure = "") {
  if (is_experiment(x)) return(invisible())
  fitted <- Filter(function(view) holds_result(view, key), as.list(views_of(x)))
  if (length(fitted)) {
    refuse(
      "View '", names(fitted)[[1]], "' holds a result of its own named '", key,
      "', which would be replaced. Choose another `key_added`", other_cure, "."
    )
  }
}

holds_result <- function(view, key) is_experiment(view) && key %in% names(stored_results(view))

# Run a Python function that writes into its first argument, and write the same into `x`.
python_into <- function(name, x, data, arguments, options, key) {
  written <- python(name, c(list(data), arguments), options, writes = key)
  factors <- setdiff(names(written$result$scores), c("setting", "sample"))
  x <- drop_intervals(x, key)
  parts <- views_of(x)
  for (view in names(parts)) {
    samples <- samples_of(x, view, parts[[view]])
    rows <- match(samples, unique(samples))
    part <- parts[[view]]
    slots <- written$views[[view]]
    # A view's own tables would not describe the new scores.
    if (length(slots$obsm) && holds_result(part, key)) part <- set_result(part, key, NULL)
    x <- replace_view(x, view, fill_view(part, slots, rows, factors))
  }
  if (is_multi_assay(x)) {
    rows <- match(as_utf8(rownames(SummarizedExperiment::colData(x))), written$samples)
    x <- fill_scores(x, written$obsm, rows, factors)
  }
  set_result(x, key, as_results(written$result))
}

replace_view <- function(x, name, view) {
  if (is_experiment(x)) return(view)
  if (!is_experiment(view)) return(x)
  # Names are unchanged, so the slow harmonising of `[[<-` has nothing to do.
  if (is_multi_assay(x)) x@ExperimentList@listData[[name]] <- view else x[[name]] <- view
  x
}

set_result <- function(x, key, result) {
  if (isS4(x)) S4Vectors::metadata(x)[[key]] <- result else attr(x, "metadata")[[key]] <- result
  x
}

fill_view <- function(view, written, rows, factors) {
  if (!is_experiment(view)) return(view)
  columns <- c(lapply(written$varm, factor_matrix, rownames(view), factors), written$var)
  if (length(columns)) {
    features <- SummarizedExperiment::rowData(view)
    for (name in names(columns)) features[[name]] <- columns[[name]]
    SummarizedExperiment::rowData(view) <- features
  }
  fill_scores(view, written$obsm, rows, factors)
}

fill_scores <- function(x, obsm, rows, factors) {
  samples <- rownames(SummarizedExperiment::colData(x))
  for (slot in names(obsm)) {
    scores <- factor_matrix(obsm[[slot]][rows, , drop = FALSE], samples, factors)
    x <- set_scores(x, sub("^X_", "", slot), scores)
  }
  x
}

set_scores <- function(x, name, scores) {
  if (is_single_cell(x)) {
    SingleCellExperiment::reducedDim(x, name) <- scores
  } else {
    SummarizedExperiment::colData(x)[[name]] <- scores
  }
  x
}

# The intervals of a projection would not belong to the scores that replace it.
drop_intervals <- function(x, key) {
  if (isS4(x) && identical(stored_results(x)[[key]][["kind"]], "projection")) {
    for (name in paste0(key, c("_lower", "_upper"))) x <- set_scores(x, name, NULL)
  }
  x
}

factor_matrix <- function(values, names, factors) {
  matrix(values, nrow(values), dimnames = list(names, factors))
}
