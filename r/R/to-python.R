# From R values to the messages that omicsprior/_from_r/incoming.py reads.

# A finished message, which to_python() passes on as it is.
message_for_python <- function(type, ...) {
  structure(list(list(type = type, ...)), class = "omicsprior_message")
}

to_python <- function(value) {
  if (inherits(value, "omicsprior_message")) return(value[[1]])
  if (is.null(value) || is.function(value) || reticulate::is_py_object(value)) return(value)
  if (inherits(value, "omicsprior_record")) {
    return(c(mapping_to_python(unclass(value), "record"), class = attr(value, "python_class")))
  }
  if (is.matrix(value)) value <- as.data.frame(value)
  if (length(dim(value)) == 2) return(table_to_python(as.data.frame(value, optional = TRUE)))
  if (methods::is(value, "List")) value <- as.list(value)
  if (!is.list(value) && !is.atomic(value)) {
    refuse("Cannot use a ", class(value)[[1]], " here.", class = "omicsprior_type_error")
  }
  if (is.null(names(value))) sequence_to_python(value) else mapping_to_python(value)
}

sequence_to_python <- function(value) {
  if (is.list(value)) return(lapply(value, to_python))
  several <- length(value) != 1 || inherits(value, "AsIs")
  value <- if (is.character(value) || is.factor(value)) as_utf8(value) else as.vector(value)
  items <- as.list(value)
  items[is.na(value)] <- list(NULL)
  if (several) items else items[[1]]
}

mapping_to_python <- function(values, type = "mapping", convert = to_python) {
  keys <- as_utf8(names(values))
  if (length(keys) < length(values) || anyNA(keys) || !all(nzchar(keys))) {
    refuse("Name every element of a list or vector, or none: got ", a_few(keys), ".")
  }
  if (anyDuplicated(keys)) refuse("A name is repeated: ", a_few(keys[duplicated(keys)]), ".")
  list(type = type, keys = as.list(keys), values = lapply(unname(as.list(values)), convert))
}

options_to_python <- function(options) {
  options <- Filter(Negate(is.null), options)
  for (name in names(options)) {
    value <- options[[name]]
    if (is.atomic(value) && is.null(names(value)) && anyNA(value)) {
      refuse("`", name, "` holds NA. Leave it out to get the default.")
    }
  }
  # Functions such as sapply() and mapIds() leave names on vectors that are only lists of values.
  lists <- intersect(names(options), c("views", "covariates", "leave_out", "ranks", "factors"))
  options[lists] <- lapply(options[lists], unname)
  paths <- intersect(names(options), c("checkpoint", "draws_file"))
  options[paths] <- lapply(options[paths], local_path)
  mapping_to_python(options)
}

# R and Python differ on where "~" is under Windows.
local_path <- function(path) {
  if (!is_text(path)) refuse("Expected one path.", class = "omicsprior_type_error")
  path.expand(unname(path))
}

is_text <- function(value) is.character(value) && length(value) == 1 && !is.na(value)

# In a C locale, as on many clusters, R does not know that the text it has read is UTF-8.
as_utf8 <- function(text) {
  text <- as.character(text)
  if (!l10n_info()[["UTF-8"]]) {
    unmarked <- Encoding(text) == "unknown" & validUTF8(text)
    if (any(unmarked)) Encoding(text)[unmarked] <- "UTF-8"
  }
  enc2utf8(text)
}

a_few <- function(names, n = 5) {
  names <- unique(names)
  paste0(toString(sQuote(utils::head(names, n), FALSE)), if (length(names) > n) ", ...")
}

table_to_python <- function(table, index = NULL) {
  if (is.null(index) && is.data.frame(table) && is.character(attr(table, "row.names"))) {
    index <- rownames(table)
  }
  dtypes <- attr(table, "dtypes")
  columns <- Map(
    function(column, name) column_to_python(column, dtypes[[name]]), as.list(table), names(table)
  )
  c(
    mapping_to_python(columns, "table", identity),
    list(index = if (!is.null(index)) as.list(as_utf8(index)), n_rows = nrow(table))
  )
}

column_to_python <- function(column, dtype = NULL) {
  if (is.logical(column) && anyNA(column)) {
    return(list(type = "flags", values = as.array(as.double(with_nan(column)))))
  }
  if (is.numeric(column) || is.logical(column)) {
    plain <- if (inherits(column, "integer64")) as.double(column) else as.vector(column)
    return(array_to_python(as.array(plain), dtype))
  }
  text <- if (is.factor(column)) levels(column) else as.character(column)
  levels <- unique(text[!is.na(text)])
  codes <- match(text, levels)
  if (is.factor(column)) codes <- codes[as.integer(column)]
  codes[is.na(codes)] <- 0L
  list(
    type = "text", codes = as.array(codes - 1L), levels = as.list(as_utf8(levels)),
    ordered = is.ordered(column), sort = !is.factor(column)
  )
}

array_to_python <- function(values, dtype = attr(values, "dtype")) {
  list(type = "array", values = with_nan(values), dtype = dtype)
}

# Python has no missing integer, and NumPy warns when it computes with the bits of R's NA.
with_nan <- function(values) {
  if (anyNA(values)) values[is.na(values)] <- NaN
  values
}

# Python reads R's own memory, and a sparse matrix is never made dense.
assay_to_python <- function(values, view) {
  if (methods::is(values, "DelayedMatrix") && is_sparse_delayed(values)) {
    values <- methods::as(values, "dgCMatrix")
  }
  if (methods::is(values, "sparseMatrix") || methods::is(values, "SparseArray")) {
    for (class in c("CsparseMatrix", "generalMatrix", "dMatrix")) {
      values <- methods::as(values, class)
    }
    return(list(
      type = "sparse", values = as.array(with_nan(values@x)), indices = as.array(values@i),
      pointers = as.array(values@p), shape = as.list(dim(values))
    ))
  }
  values <- as.matrix(values)
  if (!is.numeric(values) && !is.logical(values)) {
    refuse(
      "View '", view, "' holds values of type ", typeof(values), ". Convert them to numbers, ",
      "with NA for missing cells, or leave it out with `views`.",
      class = "omicsprior_type_error"
    )
  }
  list(type = "dense", values = with_nan(unclass(values)))
}

is_sparse_delayed <- function(values) getExportedValue("DelayedArray", "is_sparse")(values)

results_to_python <- function(results) {
  entry_to_python <- function(value) {
    if (is.matrix(value)) return(array_to_python(value))
    if (is.list(value) && !is.data.frame(value)) return(results_to_python(value))
    to_python(value)
  }
  mapping_to_python(unclass(results), convert = entry_to_python)
}
