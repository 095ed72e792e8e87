#' Go further with a stored sensitivity analysis
#'
#' These reuse the finished fits, and refuse data that have changed since.
#'
#' * `add_settings()` fits more priors and judges the claims again.
#' * `tipping()` traces each pathway claim along enrichment and prior inclusion; see
#'   [tipping_ranges()].
#' * `compare_ranks()` refits with other numbers of factors; see [rank_comparison()].
#'
#' @inheritParams claims
#' @inheritParams fit
#' @param priors A named list of settings from [prior()].
#' @param enrichment,inclusion Enrichments to try, and multipliers of the odds of inclusion.
#' @param reweight Reweight the reference's draws, where that is accurate, in place of a refit.
#' @param ranks Numbers of factors; by default two fewer and two more.
#' @param ... `max_sweeps`, `n_jobs` and `checkpoint`, as for [fit()].
#' @return `x`, with more in `metadata(x)$omicsprior`.
#' @examplesIf has_omicsprior()
#' x <- add_settings(example_analysis(), list(`rare pathways` = prior(inclusion_multiplier = 0.2)))
#' prior_settings(x)[c("setting", "role")]
#' @export
add_settings <- function(x, priors, ..., progress = interactive(), key = "omicsprior") {
  refit("tl.add_settings", x, key, list(priors = priors, progress = progress, ...))
}

#' @rdname add_settings
#' @export
tipping <- function(x, enrichment = NULL, inclusion = NULL, reweight = TRUE, ...,
                    progress = interactive(), key = "omicsprior") {
  values <- function(numbers) if (!is.null(numbers)) I(unname(numbers))
  options <- list(enrichment = values(enrichment), inclusion = values(inclusion), ...)
  refit("tl.tipping", x, key, c(options, list(reweight = reweight, progress = progress)))
}

#' @rdname add_settings
#' @export
compare_ranks <- function(x, ranks = NULL, ..., progress = interactive(), key = "omicsprior") {
  refit("tl.compare_ranks", x, key, list(ranks = ranks, progress = progress, ...))
}

refit <- function(name, x, key, options) {
  x <- as_container(x)
  python_into(name, x, fitted_data(x, key), list(), c(options, key = key), key)
}

fitted_data <- function(x, key) {
  assays <- fitted_assays(x, key)
  data_to_python(x, names(assays), assays)
}

#' Judge a claim of your own
#'
#' The verdict comes from the stored fits; nothing is fitted or written.
#'
#' @inheritParams claims
#' @param factor A name such as `"Factor2"`, or its number.
#' @param feature The claim is that its loading is beyond `delta` or, with `direction`, has that
#'   sign.
#' @param view The feature's view, where several have a feature of that name.
#' @param pathway The claim is that this pathway, or one of several, is active on the factor or,
#'   with `direction`, that its members move that way.
#' @param delta By default, that of the analysis.
#' @param direction `"up"` or `"down"` along the factor.
#' @return A data frame of one row, with the columns of [claims()].
#' @examplesIf has_omicsprior()
#' check_claim(example_analysis(), factor = 1, pathway = "interferon")
#' @export
check_claim <- function(x, factor, feature = NULL, view = NULL, pathway = NULL, delta = NULL,
                        direction = NULL, key = "omicsprior") {
  read_result(
    "tl.check_claim", x, key,
    factor = factor, feature = unname(feature), view = view, pathway = unname(pathway),
    delta = delta, direction = direction
  )
}
