#' What was run, its draws, and any stored table
#'
#' The record of an analysis.
#'
#' * `run_info()`: the kind of result, its seed, `delta`, and other single values.
#' * `run_notes()`: what was decided or left out while reading the data.
#' * `run_versions()`: the versions of the software and of the annotation.
#' * `prior_settings()`: each setting with its prior, as text for [prior_from_json()].
#' * `posterior_draws()`: the aligned draws, as arrays whose first two dimensions are chain and
#'   draw.
#' * `result_table()`: any table that printing `metadata(x)$omicsprior` lists.
#'
#' @inheritParams claims
#' @param setting The name of a prior setting. By default `posterior_draws()` gives the reference,
#'   and `result_table()` every setting.
#' @param draws_file Where the file of all draws is, if it has moved. Other settings than the
#'   reference need one; see [fit()].
#' @param name The name of a stored table.
#' @return A data frame, or a list for `run_info()` and `posterior_draws()`.
#' @examplesIf has_omicsprior()
#' x <- example_analysis()
#' run_info(x)$seed
#' dim(posterior_draws(x)$posterior$loadings)
#' result_table(x, "annotation_matches")
#' @export
run_info <- function(x, key = "omicsprior") read_result("get.run", x, key)

#' @rdname run_info
#' @export
run_notes <- function(x, key = "omicsprior") read_result("get.notes", x, key)

#' @rdname run_info
#' @export
run_versions <- function(x, key = "omicsprior") read_result("get.versions", x, key)

#' @rdname run_info
#' @export
prior_settings <- function(x, key = "omicsprior") read_result("get.settings", x, key)

#' @rdname run_info
#' @export
posterior_draws <- function(x, setting = NULL, draws_file = NULL, key = "omicsprior") {
  read_result("get.posterior", x, key, setting = setting, draws_file = draws_file)
}

#' @rdname run_info
#' @export
result_table <- function(x, name, setting = NULL, key = "omicsprior") {
  read_result("get.table", x, key, name = name, setting = setting)
}
