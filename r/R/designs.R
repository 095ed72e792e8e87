#' Sets of priors to compare
#'
#' Each gives `priors` for [sensitivity()] or [add_settings()]. Join them with `c()`.
#'
#' * `design_one_at_a_time()` changes one field at a time, and `design_factorial()` all together.
#' * `design_annotation()` flattens, sharpens and perturbs the confidences, and drops doubtful
#'   members.
#' * `design_alternatives()` has no pathways, a hard constraint, and membership as a mixture.
#' * `design_leave_out()` leaves out each of some pathways in turn.
#'
#' @param prior The reference; by default `prior()`.
#' @param ... For fields of [prior()], the values to try.
#' @param min_confidence Members below this confidence are the doubtful ones.
#' @param jitter The standard deviation of the perturbation of log confidence.
#' @param pathways Names of pathways.
#' @return A named list of settings.
#' @examplesIf has_omicsprior()
#' names(c(design_one_at_a_time(enrichment = c(2, 15), df = Inf), design_alternatives()))
#' @export
design_one_at_a_time <- function(prior = NULL, ...) {
  python("designs.one_at_a_time", list(prior), list(...))
}

#' @rdname design_one_at_a_time
#' @export
design_factorial <- function(prior = NULL, ...) python("designs.factorial", list(prior), list(...))

#' @rdname design_one_at_a_time
#' @export
design_annotation <- function(prior = NULL, min_confidence = NULL, jitter = NULL) {
  python("designs.annotation", list(prior), list(min_confidence = min_confidence, jitter = jitter))
}

#' @rdname design_one_at_a_time
#' @export
design_alternatives <- function(prior = NULL) python("designs.alternatives", list(prior))

#' @rdname design_one_at_a_time
#' @export
design_leave_out <- function(prior = NULL, pathways) {
  python("designs.leave_out", list(prior), list(pathways = unname(pathways)))
}
