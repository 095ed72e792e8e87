#' Convergence and other checks of a fit
#'
#' Start with `findings()`, which puts the others into words.
#'
#' * `diagnostics()`: `rhat`, `ess` and `converged` for each setting and factor.
#' * `findings()`: every diagnostic as a `message` with `advice`.
#' * `factor_modes()`: the versions of a factor that different chains found.
#' * `loading_scales()`: the prior and posterior of each view's loading scale.
#' * `technical_factors()`: how closely each factor follows depth, missingness or a few samples.
#' * `prior_influence()`: how much of the loadings' precision comes from the prior.
#' * `prior_driven()`: loadings that are relevant only because a pathway widens their prior.
#' * `prior_posterior()`: quantiles of the loadings under the prior and the posterior.
#' * `covariance_check()`: observed and fitted correlations between features.
#' * `residual_check()`: the strongest pattern left in each view, beside what noise would give.
#'
#' @inheritParams claims
#' @param setting The name of a prior setting. By default `diagnostics()` and `findings()` give
#'   every setting, and the others the reference.
#' @return A data frame.
#' @examplesIf has_omicsprior()
#' x <- example_analysis()
#' diagnostics(x)[c("setting", "factor", "rhat", "ess", "converged")]
#' findings(x)$message
#' @export
diagnostics <- function(x, setting = NULL, key = "omicsprior") {
  read_result("get.diagnostics", x, key, setting = setting)
}

#' @rdname diagnostics
#' @export
findings <- function(x, setting = NULL, key = "omicsprior") {
  read_result("get.findings", x, key, setting = setting)
}

#' @rdname diagnostics
#' @export
factor_modes <- function(x, setting = NULL, key = "omicsprior") {
  read_result("get.modes", x, key, setting = setting)
}

#' @rdname diagnostics
#' @export
loading_scales <- function(x, setting = NULL, key = "omicsprior") {
  read_result("get.scales", x, key, setting = setting)
}

#' @rdname diagnostics
#' @export
technical_factors <- function(x, key = "omicsprior") read_result("get.technical", x, key)

#' @rdname diagnostics
#' @export
prior_influence <- function(x, key = "omicsprior") read_result("get.prior_influence", x, key)

#' @rdname diagnostics
#' @export
prior_driven <- function(x, key = "omicsprior") read_result("get.prior_driven", x, key)

#' @rdname diagnostics
#' @export
prior_posterior <- function(x, key = "omicsprior") read_result("get.prior_posterior", x, key)

#' @rdname diagnostics
#' @export
covariance_check <- function(x, key = "omicsprior") read_result("get.covariance", x, key)

#' @rdname diagnostics
#' @export
residual_check <- function(x, key = "omicsprior") read_result("get.residuals", x, key)
