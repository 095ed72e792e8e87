# Reading any OrgDb through AnnotationDbi's generic interface.

bioconductor_database <- function(package) {
  bioconductor_require(package)
  bioconductor_require("AnnotationDbi")
  getExportedValue(package, package)
}

bioconductor_metadata <- function(database, name) {
  entries <- AnnotationDbi::dbmeta(AnnotationDbi::dbconn(database), name)
  if (length(entries)) entries[[1]] else ""
}

bioconductor_date <- function(database, name) {
  tryCatch(bioconductor_metadata(database, name), error = function(error) "")
}

# Yeast, Arabidopsis and packages made by AnnotationForge are not keyed by
# Entrez id.
bioconductor_key <- function(database) {
  keys <- c("GID", "ORF", "TAIR", "ENTREZID")
  intersect(keys, AnnotationDbi::keytypes(database))[[1]]
}

bioconductor_select <- function(database, columns) {
  key <- bioconductor_key(database)
  absent <- setdiff(columns, AnnotationDbi::columns(database))
  if (length(absent)) {
    stop("This OrgDb has no ", paste(absent, collapse = " or "), " column.")
  }
  keys <- AnnotationDbi::keys(database, key)
  found <- AnnotationDbi::select(database, keys, columns, key)
  found$key <- found[[key]]
  found[!is.na(found[[columns[[1]]]]), , drop = FALSE]
}

# The official symbol of each key, or the key itself where there is none.
bioconductor_symbols <- function(database) {
  keys <- AnnotationDbi::keys(database, bioconductor_key(database))
  symbols <- stats::setNames(keys, keys)
  column <- intersect(c("SYMBOL", "GENENAME"), AnnotationDbi::columns(database))
  if (length(column)) {
    named <- bioconductor_select(database, column[[1]])
    named <- named[!duplicated(named$key), ]
    symbols[named$key] <- named[[column[[1]]]]
  }
  symbols
}

# Rows of `columns`, with the gene's symbol as `feature`.
bioconductor_by_symbol <- function(database, columns,
                                   symbols = bioconductor_symbols(database)) {
  found <- bioconductor_select(database, columns)
  found$feature <- unname(symbols[found$key])
  found
}

bioconductor_ids <- function(package) {
  database <- bioconductor_database(package)
  symbols <- bioconductor_symbols(database)
  key <- bioconductor_key(database)
  kinds <- c("ENTREZID", "ENSEMBL", "UNIPROT", "FLYBASE", "WORMBASE", "MGI", "ALIAS")
  kinds <- setdiff(intersect(kinds, AnnotationDbi::columns(database)), key)
  others <- lapply(kinds, function(kind) {
    found <- bioconductor_by_symbol(database, kind, symbols)
    data.frame(id = found[[kind]], kind = rep(kind, nrow(found)), symbol = found$feature)
  })
  own <- data.frame(
    id = c(unname(symbols), names(symbols)),
    kind = rep(c("SYMBOL", key), each = length(symbols)),
    symbol = unname(symbols)
  )
  date <- bioconductor_date(database, "EGSOURCEDATE")
  list(
    ids = do.call(rbind, c(list(own), others)),
    packages = bioconductor_packages(package, date)
  )
}
