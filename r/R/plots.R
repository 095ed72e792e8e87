#' Plots of a stored result
#'
#' The plots are the same as in Python and in the report. Printing one draws it on the current
#' device. For a figure to publish, `save` a PDF or SVG file; to restyle one, use the accessors.
#'
#' * `plot_claims()`: how many of each factor's claims are robust, sensitive and unresolved.
#' * `plot_fates()`: what became of each factor under each prior.
#' * `plot_alignment()`: each reference factor's similarity to each factor of another setting.
#' * `plot_tipping()`: after [tipping()], a factor's pathway claims as the prior changes.
#' * `plot_overview()`: which samples each view holds, and how complete they are.
#' * `plot_variance_explained()`: the share of variance that each factor explains.
#' * `plot_scores()`: each sample's score with its interval.
#' * `plot_loadings()`: a factor's largest loadings, and which are members of its pathways.
#' * `plot_loadings_across_settings()`: those loadings under each prior.
#' * `plot_pathways()`: the probability and direction of each pathway on each factor.
#' * `plot_prior_posterior()`: the spread of the loadings under the prior and the posterior.
#' * `plot_covariance()`: fitted against observed correlations.
#' * `plot_traces()`: traces and rank histograms of the chains.
#'
#' @inheritParams claims
#' @param factor,factors Names such as `"Factor1"`, or numbers.
#' @param kind Count only these kinds of claim, such as `"pathway"`.
#' @param setting,settings Names of prior settings; by default the reference, and all.
#' @param measure `"loading_cosine"` (the default) or `"score_correlation"`.
#' @param parameter `"enrichment"` or `"inclusion"`; by default a panel for each.
#' @param by_group Show each `group` of the fit.
#' @param by A column of `colData` that splits, orders or colours the samples.
#' @param versus A second factor, for the horizontal axis.
#' @param view A view, or several; by default the one in which the factor explains most.
#' @param n_top How many features or pathways to show.
#' @param pathway The pathways whose members are marked.
#' @param gene_symbols The column of `rowData` with readable names.
#' @param min_probability Leave out pathways that never reach this.
#' @param save A file to write, such as `"figure.pdf"`.
#' @return A plot, invisibly if it was saved. It holds the picture, `png`, and its `inches`.
#' @examplesIf has_omicsprior()
#' plot_loadings(example_analysis(), factor = 1)
#' @name plots
NULL

#' @rdname plots
#' @export
plot_claims <- function(x, kind = NULL, save = NULL, key = "omicsprior") {
  draw("claims", x, key, save, kind = kind)
}

#' @rdname plots
#' @export
plot_fates <- function(x, save = NULL, key = "omicsprior") {
  draw("fates", x, key, save)
}

#' @rdname plots
#' @export
plot_alignment <- function(x, setting, measure = NULL, save = NULL, key = "omicsprior") {
  draw("alignment", x, key, save, setting = setting, measure = measure)
}

#' @rdname plots
#' @export
plot_tipping <- function(x, factor, parameter = NULL, save = NULL, key = "omicsprior") {
  draw("tipping", x, key, save, factor = factor, parameter = parameter)
}

#' @rdname plots
#' @export
plot_overview <- function(x, save = NULL, key = "omicsprior") {
  draw("overview", x, key, save)
}

#' @rdname plots
#' @export
plot_variance_explained <- function(x, by_group = FALSE, setting = NULL, save = NULL,
                                    key = "omicsprior") {
  draw("variance_explained", x, key, save, by_group = by_group, setting = setting)
}

#' @rdname plots
#' @export
plot_scores <- function(x, factor, by = NULL, versus = NULL, setting = NULL, save = NULL,
                        key = "omicsprior") {
  draw("scores", x, key, save, factor = factor, by = by, versus = versus, setting = setting)
}

#' @rdname plots
#' @export
plot_loadings <- function(x, factor, view = NULL, n_top = NULL, pathway = NULL,
                          gene_symbols = NULL, setting = NULL, save = NULL, key = "omicsprior") {
  draw(
    "loadings", x, key, save, factor = factor, view = view, n_top = n_top, pathway = pathway,
    gene_symbols = gene_symbols, setting = setting
  )
}

#' @rdname plots
#' @export
plot_loadings_across_settings <- function(x, factor, view = NULL, n_top = NULL, settings = NULL,
                                          gene_symbols = NULL, save = NULL, key = "omicsprior") {
  draw(
    "loadings_across_settings", x, key, save, factor = factor, view = view, n_top = n_top,
    settings = settings, gene_symbols = gene_symbols
  )
}

#' @rdname plots
#' @export
plot_pathways <- function(x, factors = NULL, n_top = NULL, min_probability = NULL,
                          setting = NULL, save = NULL, key = "omicsprior") {
  draw(
    "pathways", x, key, save, factors = factors, n_top = n_top,
    min_probability = min_probability, setting = setting
  )
}

#' @rdname plots
#' @export
plot_prior_posterior <- function(x, factor, view = NULL, save = NULL, key = "omicsprior") {
  draw("prior_posterior", x, key, save, factor = factor, view = view)
}

#' @rdname plots
#' @export
plot_covariance <- function(x, save = NULL, key = "omicsprior") {
  draw("covariance", x, key, save)
}

#' @rdname plots
#' @export
plot_traces <- function(x, factor, save = NULL, key = "omicsprior") {
  draw("traces", x, key, save, factor = factor)
}

draw <- function(.name, x, key, save, ...) {
  if (!is.null(save)) save <- local_path(save)
  options <- c(lapply(list(...), unname), list(key = key, save = save))
  drawn <- python("_from_r.figures:draw", list(.name, data_to_python(x)), options)
  plot <- structure(list(png = as.raw(drawn$png), inches = drawn$inches), class = "omicsprior_plot")
  if (is.null(save)) plot else invisible(plot)
}

#' @export
print.omicsprior_plot <- function(x, ...) {
  grid::grid.newpage()
  grid::grid.raster(png::readPNG(x$png, native = TRUE))
  invisible(x)
}

#' @export
plot.omicsprior_plot <- function(x, ...) print(x)
