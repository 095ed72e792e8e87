#' A prior setting
#'
#' A loading's prior variance is `scale^2`, times `enrichment` while one of the feature's pathways
#' is active on the factor. Each pathway is active with probability `inclusion`.
#'
#' `prior_literal()` is the variance-interpolation prior, with normal tails and fixed scales.
#' `update()` changes some fields of a setting.
#'
#' @param enrichment How many times larger a member's prior variance is when its pathway is active:
#'   5 by default. One number, or numbers named by view.
#' @param inclusion,pi A probability, one for each factor, probabilities named by pathway, or a
#'   pathways x factors matrix. By default one or two pathways are active on a factor.
#' @param scale The scale of the loadings or, with `learn_scale`, of its hyperprior: 0.5 by default.
#'   One number, or numbers named by view.
#' @param learn_scale Learn the scale for each view and factor, as is the default.
#' @param df Degrees of freedom of the loadings: 4 by default, and `Inf` for normal tails. With
#'   `learn_scale`, Gaussian views can learn heavier tails or sparsity, unless `learn_df = FALSE`.
#' @param ... Other fields: `inclusion_multiplier` (on the odds); `weights` and `share_weights`;
#'   `expression_level`; `membership` (`"graded"`, `"mixture"`, `"hard"` or `"none"`); and the
#'   changes to the annotation `min_confidence`, `confidence_power`, `confidence_jitter`,
#'   `jitter_seed` and `leave_out`.
#' @param tau_in,tau_out The standard deviations of members and of other features.
#' @param w Weights named by pathway, which sum to at most 1; by default equal.
#' @param object A setting.
#' @param text A setting as [prior_settings()] and `prior_to_json()` give it.
#' @return A checked setting: a list of its fields, of class `omicsprior_prior`.
#' @examplesIf has_omicsprior()
#' strong <- prior(enrichment = 15, scale = c(rna = 0.5, protein = 1))
#' update(strong, df = Inf)
#' prior_literal(tau_in = 1, tau_out = 0.1, pi = 0.2)
#' @export
prior <- function(enrichment = NULL, inclusion = NULL, scale = NULL, learn_scale = NULL, df = NULL,
                  ...) {
  python("Prior", options = list(
    enrichment = enrichment, inclusion = inclusion, scale = scale, learn_scale = learn_scale,
    df = df, ...
  ))
}

#' @rdname prior
#' @export
prior_literal <- function(tau_in, tau_out, w = NULL, pi = NULL) {
  python("Prior.literal", options = list(tau_in = tau_in, tau_out = tau_out, w = w, pi = pi))
}

#' @rdname prior
#' @importFrom stats update
#' @export
update.omicsprior_prior <- function(object, ...) {
  changes <- list(...)
  do.call(prior, c(unclass(object)[setdiff(names(object), names(changes))], changes))
}

#' @rdname prior
#' @export
prior_to_json <- function(object) python("Prior.to_json", list(object))

#' @rdname prior
#' @export
prior_from_json <- function(text) python("Prior.from_json", list(text))

#' The rules of the verdicts
#'
#' They are fixed before fitting, and stored with the results.
#'
#' @param ... Rules to change. The main ones are `claim`, the probability that makes a claim in the
#'   reference fit; `hold`, above which it holds in another; `mc_errors`, the Monte Carlo errors
#'   around a threshold within which nothing is decided; and `same_factor`, the similarity at which
#'   two factors are the same. `thresholds()` shows them all.
#' @return A checked list of rules, for [sensitivity()].
#' @examplesIf has_omicsprior()
#' thresholds(claim = 0.99)
#' @export
thresholds <- function(...) python("Thresholds", options = list(...))

as_record <- function(fields, python_class) {
  class <- c(paste0("omicsprior_", tolower(python_class)), "omicsprior_record")
  structure(fields, python_class = python_class, class = class)
}

#' @export
print.omicsprior_record <- function(x, ...) {
  cat("omicsprior ", tolower(attr(x, "python_class")), "\n", sep = "")
  fields <- Filter(length, unclass(x))
  values <- vapply(fields, function(value) toString(deparse1(value), width = 70), "")
  writeLines(paste0("  ", format(names(fields)), "  ", values))
  invisible(x)
}
