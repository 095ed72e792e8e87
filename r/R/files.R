#' Read and write h5mu and h5ad files
#'
#' These are the files of Python's MuData and AnnData. Every result of omicsprior travels in them,
#' in both directions.
#'
#' A file keeps the assays, the plain columns of `colData` and `rowData`, their matrix columns, the
#' reduced dimensions and omicsprior's results. Other `metadata`, row ranges, and Python's graphs,
#' `raw` and other `uns` entries are not carried over, so write to a new file. The default assay is
#' saved as `X`, and under its own name too if it was fitted by that name. The columns of a
#' MultiAssayExperiment are saved under their primary names.
#'
#' @inheritParams fit
#' @param path A file ending in `.h5mu` for a MultiAssayExperiment or a list, and in `.h5ad` for a
#'   SummarizedExperiment.
#' @param overwrite Replace a file that exists.
#' @return `read_h5()` gives a MultiAssayExperiment for an h5mu file and a SingleCellExperiment for
#'   an h5ad file. `write_h5()` gives `path`, invisibly.
#' @examplesIf has_omicsprior()
#' path <- write_h5(example_analysis(), tempfile(fileext = ".h5mu"))
#' head(claims(path))
#' @export
read_h5 <- function(path) python("_from_r.files:read", list(local_path(path)))

#' @rdname read_h5
#' @export
write_h5 <- function(x, path, overwrite = FALSE) {
  data <- data_to_python(x, whole = TRUE)
  python("_from_r.files:write", list(data, local_path(path)), list(overwrite = overwrite))
  invisible(path)
}

view_from_python <- function(parts) {
  bioconductor_require("SingleCellExperiment")
  view <- SingleCellExperiment::SingleCellExperiment(
    parts$assays,
    colData = annotation_frame(parts$obs, parts$samples),
    rowData = annotation_frame(parts$var, parts$features),
    metadata = lapply(parts$uns, as_results)
  )
  fill_view(view, parts[c("obsm", "varm")], seq_len(ncol(view)), NULL)
}

study_from_python <- function(parts) {
  bioconductor_require("MultiAssayExperiment")
  study <- MultiAssayExperiment::MultiAssayExperiment(
    parts$views, annotation_frame(parts$obs, parts$samples),
    metadata = lapply(parts$uns, as_results)
  )
  rows <- match(rownames(SummarizedExperiment::colData(study)), parts$samples)
  fill_scores(study, parts$obsm, rows, NULL)
}

annotation_frame <- function(table, names) {
  frame <- S4Vectors::DataFrame(row.names = names)
  for (column in names(table)) frame[[column]] <- table[[column]]
  frame
}
