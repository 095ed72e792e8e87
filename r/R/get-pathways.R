#' The pathways behind each factor
#'
#' Which pathways are active, and which genes carry them.
#'
#' * `factor_pathways()`: `pathway`, `factor`, `probability`, `mcse`, `bayes_factor` and
#'   `direction` (up, down or mixed along the factor).
#' * `pathway_groups()`: overlapping pathways of which at least one is active.
#' * `leading_genes()`: the members that carry a pathway on a factor.
#' * `competing_pathways()`: pairs of which one tends to be off when the other is on.
#' * `pathway_membership()`: the prior and posterior probability that a feature belongs to a
#'   pathway.
#' * `pathway_annotation()`: the pathways as they were matched to the data.
#' * `pathway_enrichment()`: post-hoc enrichment, where a setting ignored the pathways; see
#'   [design_alternatives()].
#'
#' @inheritParams claims
#' @param setting The name of a prior setting; by default the reference.
#' @return A data frame.
#' @examplesIf has_omicsprior()
#' x <- example_analysis()
#' subset(factor_pathways(x), probability > 0.9, c(pathway, factor, direction))
#' head(leading_genes(x))
#' @export
factor_pathways <- function(x, setting = NULL, key = "omicsprior") {
  read_result("get.pathways", x, key, setting = setting)
}

#' @rdname factor_pathways
#' @export
pathway_groups <- function(x, setting = NULL, key = "omicsprior") {
  read_result("get.pathway_groups", x, key, setting = setting)
}

#' @rdname factor_pathways
#' @export
leading_genes <- function(x, setting = NULL, key = "omicsprior") {
  read_result("get.leading_genes", x, key, setting = setting)
}

#' @rdname factor_pathways
#' @export
competing_pathways <- function(x, key = "omicsprior") read_result("get.competing_pathways", x, key)

#' @rdname factor_pathways
#' @export
pathway_membership <- function(x, setting = NULL, key = "omicsprior") {
  read_result("get.membership", x, key, setting = setting)
}

#' @rdname factor_pathways
#' @export
pathway_annotation <- function(x, key = "omicsprior") read_result("get.annotation", x, key)

#' @rdname factor_pathways
#' @export
pathway_enrichment <- function(x, key = "omicsprior") read_result("get.enrichment", x, key)
