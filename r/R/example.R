#' A small simulated study
#'
#' Two factors drive 48 genes and 12 proteins in 50 samples. One acts through the `interferon`
#' pathway and follows the treatment, the other acts through `cell cycle`, and two pathways are
#' idle. Five samples have no proteins.
#'
#' @return `example_study()` gives a list of `views`, `samples` and `pathways`, the same on every
#'   call. `example_analysis()` gives those views after [sensitivity()] with one other prior, and
#'   runs it once in a session.
#' @examples
#' str(example_study(), max.level = 2)
#' @export
example_study <- function() {
  withr::local_seed(1, .rng_kind = "default", .rng_normal_kind = "default")
  samples <- sprintf("sample%02d", 1:50)
  genes <- sprintf("gene%02d", 1:48)
  names <- c("interferon", "cell cycle", "hypoxia", "apoptosis")
  pathways <- split(genes, factor(rep(names, each = 12), names))
  treated <- rep(c(FALSE, TRUE), 25)
  scores <- rbind(stats::rnorm(50, 1.6 * treated - 0.8, 0.6), stats::rnorm(50))
  loadings <- cbind(1.5 * (genes %in% pathways$interferon), genes %in% pathways$`cell cycle`)
  measure <- function(rows, columns) {
    values <- loadings[rows, ] %*% scores[, columns]
    dimnames(values) <- list(genes[rows], samples[columns])
    values + stats::rnorm(length(values))
  }
  list(
    views = list(rna = measure(1:48, 1:50), protein = measure(seq(1, 48, 4), 6:50)),
    samples = data.frame(treatment = ifelse(treated, "treated", "control"), row.names = samples),
    pathways = pathways
  )
}

#' @rdname example_study
#' @export
example_analysis <- function() {
  if (is.null(session$example)) {
    study <- example_study()
    session$example <- sensitivity(
      study$views, study$pathways,
      n_factors = 2, priors = list(`normal tails` = prior(df = Inf)), seed = 1
    )
  }
  session$example
}
