# Bioconductor's containers, and lists of matrices, as an AnnData or a MuData.

is_experiment <- function(x) methods::is(x, "SummarizedExperiment")
is_single_cell <- function(x) methods::is(x, "SingleCellExperiment")
is_multi_assay <- function(x) methods::is(x, "MultiAssayExperiment")

# A path becomes the object that it holds.
as_container <- function(x) {
  if (is_text(x)) return(read_h5(x))
  is_views <- is.list(x) && !is.data.frame(x) && length(x) > 0 && !is.null(names(x))
  if (!is_views && !is_experiment(x) && !is_multi_assay(x)) {
    refuse(
      "Expected a MultiAssayExperiment, a SummarizedExperiment, a named list of matrices or the ",
      "path of an h5mu or h5ad file, not a ", class(x)[[1]], ". Wrap a features x samples ",
      "matrix as `list(rna = x)`.",
      class = "omicsprior_type_error"
    )
  }
  x
}

views_of <- function(x) {
  if (is_experiment(x)) return(list(data = x))
  if (is_multi_assay(x)) as.list(MultiAssayExperiment::experiments(x)) else x[seq_along(x)]
}

# The sample that each column of a view belongs to.
samples_of <- function(x, name, view) {
  if (!is_multi_assay(x)) return(colnames(view))
  map <- MultiAssayExperiment::sampleMap(x)
  own <- as.character(map$assay) == name
  as.character(map$primary[own][match(colnames(view), map$colname[own])])
}

# Measurements are sent for the `views` alone: their default assay, or those named in `assays`
# (NA is the default one).
# With `whole`, every assay and matrix is sent, for saving; the default assay is sent as X, and
# under its own name too if a result names it.
data_to_python <- function(x, views = character(), assays = NULL, whole = FALSE) {
  if (is_text(x)) return(message_for_python("file", path = local_path(x)))
  x <- as_container(x)
  parts <- views_of(x)
  if (whole) assays <- assays_named_by_results(x)
  sent <- Map(function(view, name) {
    used <- whole || name %in% views
    samples <- samples_of(x, name, view)
    if (used) check_names(x, name, view, samples)
    measured <- if (used) assays_to_python(view, name, assays, whole)
    c(view_to_python(view, samples, whole), measured)
  }, parts, names(parts))
  uns <- results_to_python(stored_results(x))
  if (is_experiment(x)) return(do.call(message_for_python, c(sent[[1]], list(uns = uns))))
  message_for_python(
    "study",
    views = mapping_to_python(sent, convert = identity), uns = uns,
    obs = study_columns(x, unlist(lapply(sent, function(view) view$obs$index))),
    obsm = matrices_to_python(if (whole && is_multi_assay(x)) sample_matrices(x), "X_")
  )
}

# Refits, imputation and exports read a fitted assay again by its name.
assays_named_by_results <- function(x) {
  unlist(lapply(unname(stored_results(x)), function(result) {
    views <- result[["input_views"]]
    stats::setNames(as.character(views$layer), as.character(views$view))
  }))
}

check_names <- function(x, name, view, samples) {
  if (length(dim(view)) != 2) {
    refuse("View '", name, "' is a ", class(view)[[1]], ", not a features x samples matrix.")
  }
  labels <- list(rownames = rownames(view), colnames = colnames(view))
  for (side in names(labels)) {
    names <- labels[[side]]
    if (is.null(names) || anyNA(names)) {
      refuse("View '", name, "' lacks ", side, ". Results are matched by name, so set them all.")
    }
    if (anyDuplicated(names)) {
      refuse(
        "View '", name, "' has repeated ", side, " (", a_few(names[duplicated(names)]), "). ",
        "Merge or drop the repeats, or use `make.unique()`."
      )
    }
  }
  if (anyDuplicated(samples)) {
    refuse(
      "View '", name, "' has replicate columns for ", a_few(samples[duplicated(samples)]), ". ",
      "Combine them with `MultiAssayExperiment::mergeReplicates()`, keep one of each, or leave ",
      "the view out with `views`."
    )
  }
}

# A view that is not fitted may have replicates, or lack names: it is there for its annotation.
view_to_python <- function(view, samples, whole) {
  first <- !duplicated(samples)
  features <- make.unique(as.character(rownames(view)))
  if (!length(features)) features <- as.character(seq_len(NROW(view)))
  obs <- var <- obsm <- varm <- NULL
  if (is_experiment(view)) {
    obs <- SummarizedExperiment::colData(view)[first, , drop = FALSE]
    var <- SummarizedExperiment::rowData(view)
    if (whole) obsm <- sample_matrices(view)
    if (whole) varm <- Filter(is.matrix, as.list(var))
  }
  list(
    type = "view", obs = columns_to_python(obs, samples[first]),
    var = columns_to_python(var, features),
    obsm = matrices_to_python(obsm, "X_"), varm = matrices_to_python(varm)
  )
}

assays_to_python <- function(view, name, assays, whole) {
  if (!is_experiment(view)) return(list(X = assay_to_python(plain_assay(view), name)))
  known <- SummarizedExperiment::assayNames(view)
  named <- if (is.null(names(assays))) assays else assays[names(assays) == name]
  named <- as.character(unlist(named))
  needs_default <- whole || !length(named) || anyNA(named)
  named <- unique(named[!is.na(named)])
  if (!whole && length(absent <- setdiff(named, known))) {
    refuse("View '", name, "' has no assay ", a_few(absent), "; it has ", a_few(known, 20), ".")
  }
  send <- function(assay) {
    assay_to_python(SummarizedExperiment::assay(view, assay, withDimnames = FALSE), name)
  }
  default <- if (needs_default) default_assay(view, name, whole)
  if (whole) {
    only_as_x <- setdiff(if (is.numeric(default)) known[default] else default, named)
    named <- setdiff(known, only_as_x)
  }
  list(
    X = if (!is.null(default)) send(default),
    layers = mapping_to_python(stats::setNames(as.list(named), named), convert = send)
  )
}

plain_assay <- function(view) {
  if (methods::is(view, "ExpressionSet")) getExportedValue("Biobase", "exprs")(view) else view
}

# "X" is what read_h5() calls the main matrix of a file.
default_assay <- function(view, name, whole) {
  known <- SummarizedExperiment::assayNames(view)
  if ("X" %in% known) return("X")
  if (is_single_cell(view) && "logcounts" %in% known) return("logcounts")
  if (is_single_cell(view) && !whole) {
    refuse(
      "View '", name, "' has no 'logcounts'. Name one of its assays (", a_few(known, 20),
      ") in `assay`."
    )
  }
  1L
}

sample_matrices <- function(x) {
  columns <- Filter(is.matrix, as.list(SummarizedExperiment::colData(x)))
  if (!is_single_cell(x)) return(columns)
  c(columns, Filter(is.matrix, as.list(SingleCellExperiment::reducedDims(x))))
}

matrices_to_python <- function(matrices, prefix = "") {
  matrices <- Filter(is.numeric, as.list(matrices))
  names(matrices) <- paste0(prefix, sub("^X_", "", names(matrices)), recycle0 = TRUE)
  mapping_to_python(matrices, convert = array_to_python)
}

study_columns <- function(x, samples) {
  if (!is_multi_assay(x)) return(columns_to_python(NULL, unique(samples)))
  columns <- SummarizedExperiment::colData(x)
  columns_to_python(columns, rownames(columns))
}

# Nested tables, matrices and lists in colData or rowData cannot be covariates, and stay in R.
columns_to_python <- function(table, names) {
  columns <- lapply(as.list(table), function(column) {
    if (methods::is(column, "Rle")) S4Vectors::decode(column) else column
  })
  columns <- Filter(function(column) is.atomic(column) && length(dim(column)) < 2, columns)
  names(columns) <- make.unique(as.character(names(columns)))
  table_to_python(list2DF(columns, length(names)), as.character(names))
}
