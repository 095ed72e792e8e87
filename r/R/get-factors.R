#' Scores, loadings and variance explained
#'
#' Posterior summaries of the factors. Intervals are 95% ones.
#'
#' * `factor_scores()`: posterior means, with samples as row names and a column for each factor.
#' * `score_intervals()`: `sample`, `factor`, `mean`, `sd`, `lower` and `upper`.
#' * `factor_loadings()`: `view`, `feature`, `factor`, `mean`, `sd`, `lower`, `upper`,
#'   `p_positive`, and `p_relevant`, the probability of lying beyond `delta`.
#' * `variance_explained()`: each factor's share of each view's variance.
#' * `variance_by_group()`: those shares within each `group` of the fit.
#' * `covariate_effects()`: each covariate's effect on each feature.
#' * `fitted_features()`: each feature's likelihood, centre, spread and residual variance.
#'
#' @inheritParams claims
#' @param setting The name of a prior setting; by default the reference.
#' @param delta The size beyond which a loading is relevant; by default that of the fit.
#' @return A data frame.
#' @examplesIf has_omicsprior()
#' x <- example_analysis()
#' head(factor_scores(x))
#' head(subset(factor_loadings(x), p_relevant > 0.95))
#' variance_explained(x)
#' @export
factor_scores <- function(x, setting = NULL, key = "omicsprior") {
  read_result("get.scores", x, key, setting = setting)
}

#' @rdname factor_scores
#' @export
score_intervals <- function(x, setting = NULL, key = "omicsprior") {
  read_result("get.score_intervals", x, key, setting = setting)
}

#' @rdname factor_scores
#' @export
factor_loadings <- function(x, setting = NULL, delta = NULL, key = "omicsprior") {
  read_result("get.loadings", x, key, setting = setting, delta = delta)
}

#' @rdname factor_scores
#' @export
variance_explained <- function(x, setting = NULL, key = "omicsprior") {
  read_result("get.variance_explained", x, key, setting = setting)
}

#' @rdname factor_scores
#' @export
variance_by_group <- function(x, key = "omicsprior") read_result("get.variance_by_group", x, key)

#' @rdname factor_scores
#' @export
covariate_effects <- function(x, key = "omicsprior") read_result("get.effects", x, key)

#' @rdname factor_scores
#' @export
fitted_features <- function(x, key = "omicsprior") read_result("get.features", x, key)
