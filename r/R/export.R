#' A report, and results for other tools
#'
#' * `report()` writes one self-contained HTML page with the verdicts, plots and methods.
#' * `methods_paragraph()` gives that report's text for the methods section of a paper.
#' * `export_csv()` writes every table to a folder.
#' * `export_mofa_hdf5()` writes the reference fit as a MOFA model file.
#' * `export_mofa_slots()` is [write_h5()] with the reference fit also in the slots that the MOFA
#'   plots of Python's muon read.
#'
#' @inheritParams claims
#' @param path The file to write.
#' @param folder The folder to write into; it is made if need be.
#' @param with_data Include the measurements as they were fitted.
#' @param overwrite Replace files that exist.
#' @param by Columns of `colData` against which the scores are shown.
#' @param title The heading of the page.
#' @return The paths written, invisibly; for `methods_paragraph()`, text.
#' @examplesIf has_omicsprior()
#' basename(export_csv(example_analysis(), tempfile()))
#' \donttest{
#' report(example_analysis(), tempfile(fileext = ".html"))
#' }
#' @export
report <- function(x, path, by = NULL, title = NULL, key = "omicsprior") {
  options <- list(by = unname(by), title = title, key = key)
  invisible(python("report", list(data_to_python(x), local_path(path)), options))
}

#' @rdname report
#' @export
methods_paragraph <- function(x, key = "omicsprior") read_result("methods", x, key)

#' @rdname report
#' @export
export_csv <- function(x, folder, overwrite = FALSE, key = "omicsprior") {
  options <- list(overwrite = overwrite, key = key)
  invisible(python("export.csv", list(data_to_python(x), local_path(folder)), options))
}

#' @rdname report
#' @export
export_mofa_hdf5 <- function(x, path, with_data = TRUE, overwrite = FALSE, key = "omicsprior") {
  data <- if (isTRUE(with_data)) fitted_data(x, key) else data_to_python(x)
  options <- list(with_data = with_data, overwrite = overwrite, key = key)
  invisible(python("export.mofa_hdf5", list(data, local_path(path)), options))
}

#' @rdname report
#' @export
export_mofa_slots <- function(x, path, overwrite = FALSE, key = "omicsprior") {
  arguments <- list(data_to_python(as_container(x), whole = TRUE), local_path(path))
  python("_from_r.files:write", arguments, list(overwrite = overwrite, mofa_key = key))
  invisible(path)
}
