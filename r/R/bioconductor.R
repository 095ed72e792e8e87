# The one entry to the annotation look-ups. Python calls it through rpy2 or,
# when it runs inside R, through reticulate. The answer is written to `folder`
# as CSV tables, and a failure as failure.csv, so that neither bridge has to
# convert data frames or conditions.
bioconductor_export <- function(query, argument, folder) {
  failure <- function(kind) {
    function(error) {
      list(failure = data.frame(kind = kind, message = conditionMessage(error)))
    }
  }
  tables <- tryCatch(
    suppressMessages(bioconductor_query(query)(argument)),
    omicsprior_missing_package = failure("missing"),
    error = failure("error")
  )
  for (name in names(tables)) {
    bioconductor_write(tables[[name]], file.path(folder, paste0(name, ".csv")))
  }
  invisible(NULL)
}

bioconductor_query <- function(query) {
  switch(query,
    versions = bioconductor_versions,
    ids = bioconductor_ids,
    go = bioconductor_go,
    kegg = bioconductor_kegg,
    kegg_online = bioconductor_kegg_online,
    reactome = bioconductor_reactome,
    progeny = bioconductor_progeny,
    dorothea = bioconductor_dorothea,
    gene_sets = bioconductor_gene_sets,
    stop("Unknown look-up: ", query)
  )
}

# write.csv() would translate names to the session's locale, which may be ASCII.
bioconductor_write <- function(table, path) {
  table <- table[rowSums(is.na(table)) == 0, , drop = FALSE]
  quoted <- lapply(table, function(column) {
    text <- gsub('"', '""', as.character(column), fixed = TRUE)
    marked <- Encoding(text) == "latin1" | !validUTF8(text)
    text[marked] <- enc2utf8(text[marked])
    paste0('"', text, '"', recycle0 = TRUE)
  })
  rows <- do.call(paste, c(unname(quoted), sep = ","))
  writeLines(c(paste(names(table), collapse = ","), rows), path, useBytes = TRUE)
}

bioconductor_missing <- function(package) {
  stop(errorCondition(
    paste0(
      "The Bioconductor package ", package, " is not installed, or does not ",
      "load. In R, run: install.packages(\"BiocManager\"); ",
      "BiocManager::install(\"", package, "\")."
    ),
    class = "omicsprior_missing_package"
  ))
}

bioconductor_require <- function(package) {
  if (!suppressWarnings(requireNamespace(package, quietly = TRUE))) {
    bioconductor_missing(package)
  }
}

# The checksum of DESCRIPTION lets Python see an upgrade without starting R.
bioconductor_packages <- function(packages, date = "") {
  description <- vapply(packages, function(package) {
    path <- system.file("DESCRIPTION", package = package)
    if (nzchar(path)) path else bioconductor_missing(package)
  }, "")
  data.frame(
    package = packages,
    version = vapply(description, read.dcf, "", fields = "Version"),
    date = date,
    description = description,
    md5 = tools::md5sum(description)
  )
}

bioconductor_versions <- function(packages) {
  list(packages = bioconductor_packages(strsplit(packages, " ")[[1]]))
}

# A data set of a package that need not be loadable itself.
bioconductor_data <- function(name, package) {
  found <- new.env()
  utils::data(list = name, package = package, envir = found)
  as.data.frame(found[[name]])
}
