#' What holds, what does not, and under which prior
#'
#' The verdicts of [sensitivity()], and the comparisons behind them.
#'
#' * `claims()`: what a paper could say, by `kind`, `factor`, `view` and `subject`, with its
#'   `verdict` (robust, sensitive or unresolved), the `setting` that breaks it worst, and the
#'   `reason`.
#' * `claim_evidence()`: the `value`, `mcse` and `outcome` of each claim under each setting.
#' * `factor_sensitivity()`: the `fate` of each factor under each setting, with
#'   `score_correlation`, `score_rmsd`, `loading_cosine` and `magnitude_ratio`.
#' * `view_sensitivity()`: how each factor's loadings change in each view.
#' * `factor_alignment()`: the similarity of every reference factor to every factor of each
#'   setting.
#' * `new_factors()`: factors that appear only under another setting.
#' * `delta_curves()`: the probability that a top feature lies beyond each `delta`.
#' * `verdict_thresholds()`: the rules of the verdicts, as fixed before fitting.
#' * `tipping_curves()`: after [tipping()], each pathway claim's probability as the prior changes.
#' * `tipping_ranges()`: the range over which each of those claims holds.
#' * `power_scaling()`: after [tipping()], the power-scaling diagnostic of the hyperpriors.
#' * `rank_comparison()`: after [compare_ranks()], what becomes of each factor at other ranks.
#' * `rank_pathways()`, `rank_new_factors()`: the claimed pathways at those ranks, and the factors
#'   that appear only there.
#' * `associations()`: after [associate()], how the factors relate to columns of `colData`.
#' * `association_evidence()`: each association under each setting.
#'
#' @param x An object that holds a result, or the path of an h5mu or h5ad file.
#' @param key The `key_added` of the analysis.
#' @return A data frame.
#' @examplesIf has_omicsprior()
#' x <- example_analysis()
#' head(claims(x)[c("factor", "statement", "verdict")])
#' factor_sensitivity(x)[c("setting", "factor", "fate", "loading_cosine")]
#' @export
claims <- function(x, key = "omicsprior") read_result("get.claims", x, key)

#' @rdname claims
#' @export
claim_evidence <- function(x, key = "omicsprior") read_result("get.claim_evidence", x, key)

#' @rdname claims
#' @export
factor_sensitivity <- function(x, key = "omicsprior") read_result("get.factor_sensitivity", x, key)

#' @rdname claims
#' @export
view_sensitivity <- function(x, key = "omicsprior") read_result("get.view_sensitivity", x, key)

#' @rdname claims
#' @export
factor_alignment <- function(x, key = "omicsprior") read_result("get.alignment", x, key)

#' @rdname claims
#' @export
new_factors <- function(x, key = "omicsprior") read_result("get.new_factors", x, key)

#' @rdname claims
#' @export
delta_curves <- function(x, key = "omicsprior") read_result("get.delta_curves", x, key)

#' @rdname claims
#' @export
verdict_thresholds <- function(x, key = "omicsprior") read_result("get.thresholds", x, key)

#' @rdname claims
#' @export
tipping_curves <- function(x, key = "omicsprior") read_result("get.tipping", x, key)

#' @rdname claims
#' @export
tipping_ranges <- function(x, key = "omicsprior") read_result("get.tipping_ranges", x, key)

#' @rdname claims
#' @export
power_scaling <- function(x, key = "omicsprior") read_result("get.power_scaling", x, key)

#' @rdname claims
#' @export
rank_comparison <- function(x, key = "omicsprior") read_result("get.ranks", x, key)

#' @rdname claims
#' @export
rank_pathways <- function(x, key = "omicsprior") read_result("get.rank_pathways", x, key)

#' @rdname claims
#' @export
rank_new_factors <- function(x, key = "omicsprior") read_result("get.rank_new_factors", x, key)

#' @rdname claims
#' @export
associations <- function(x, key = "omicsprior") read_result("get.associations", x, key)

#' @rdname claims
#' @export
association_evidence <- function(x, key = "omicsprior") {
  read_result("get.association_evidence", x, key)
}

read_result <- function(.name, x, key, ...) {
  for_user(python(.name, list(data_to_python(x)), list(key = key, ...)))
}
