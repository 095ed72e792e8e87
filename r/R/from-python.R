# From the messages of omicsprior/_from_r/outgoing.py to R values.

from_python <- function(value) {
  if (!is.list(value)) return(value)
  switch(value$type,
    sequence = sequence_from_python(value),
    mapping = mapping_from_python(value),
    record = as_record(mapping_from_python(value), value$class),
    array = array_from_python(value),
    labelled = labelled_from_python(value),
    flags = as.logical(value$values),
    text = text_from_python(value),
    table = table_from_python(value),
    dense = value$values,
    sparse = Matrix::sparseMatrix(
      i = as.vector(value$indices), p = as.vector(value$pointers), x = as.vector(value$values),
      dims = unlist(value$shape), index1 = FALSE
    ),
    view = view_from_python(parts_from_python(value)),
    study = study_from_python(parts_from_python(value)),
    parts_from_python(value)
  )
}

parts_from_python <- function(message) {
  lapply(message, function(part) if (length(part)) from_python(part) else character())
}

sequence_from_python <- function(message) {
  items <- lapply(message$values, from_python)
  if (length(items) && all(lengths(items) == 1) && all(vapply(items, is.atomic, TRUE))) {
    return(unlist(items))
  }
  items
}

mapping_from_python <- function(message) {
  stats::setNames(lapply(message$values, from_python), as.character(message$keys))
}

array_from_python <- function(message) {
  values <- message$values
  if (anyNA(values)) values[is.na(values)] <- NA
  if (length(dim(values)) < 2) return(as.vector(values))
  structure(values, dtype = message$dtype)
}

labelled_from_python <- function(message) {
  array(message$values, dim(message$values), stats::setNames(message$names, message$dimensions))
}

text_from_python <- function(message) {
  codes <- as.vector(message$codes)
  codes[codes == 0L] <- NA
  levels <- as.character(message$levels)
  if (!message$factor) return(levels[codes])
  structure(codes, levels = levels, class = c(if (message$ordered) "ordered", "factor"))
}

table_from_python <- function(message) {
  table <- list2DF(mapping_from_python(message), message$n_rows)
  if (length(message$index)) rownames(table) <- message$index
  dtypes <- lapply(message$values, function(column) column$dtype)
  structure(table, dtypes = stats::setNames(dtypes, names(table)))
}

# Tables for users hold text, not factors: `x[table$feature, ]` would index by a factor's codes.
for_user <- function(value) {
  if (is.data.frame(value)) {
    value[] <- lapply(value, function(column) if (is.factor(column)) as.vector(column) else column)
    attr(value, "dtypes") <- NULL
  } else if (is.list(value) && !is.object(value)) {
    value[] <- lapply(value, for_user)
  }
  value
}
