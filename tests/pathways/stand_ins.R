# Small invented packages that answer as reactome.db, org.Mm.eg.db, an OrgDb made by
# AnnotationForge, and dorothea do.

database_code <- quote(
  .onLoad <- function(library, package) {
    where <- globalenv()
    loadNamespace("AnnotationDbi")
    methods::setClass("StandIn", list(rows = "data.frame"), where = where)
    answers <- list(
      keytypes = function(x) names(x@rows),
      columns = function(x) names(x@rows),
      keys = function(x, keytype, ...) unique(x@rows[[keytype]]),
      select = function(x, keys, columns, keytype, ...) {
        unique(x@rows[x@rows[[keytype]] %in% keys, union(keytype, columns)])
      }
    )
    for (name in names(answers)) {
      generic <- getExportedValue("AnnotationDbi", name)
      methods::setMethod(generic, "StandIn", answers[[name]], where = where)
    }
    assign(package, methods::new("StandIn", rows = rows), envir = topenv())
  }
)

new_package <- function(folder, name, subfolder) {
  dir.create(file.path(folder, name, subfolder), recursive = TRUE)
  write.dcf(
    list(Package = name, Version = "1.0", Encoding = "UTF-8"),
    file.path(folder, name, "DESCRIPTION")
  )
  file.path(folder, name)
}

database_package <- function(folder, name, rows) {
  path <- new_package(folder, name, "R")
  writeLines(sprintf("export(%s)", name), file.path(path, "NAMESPACE"))
  writeLines(c("rows <-", deparse(rows), deparse(database_code)), file.path(path, "R", "db.R"))
  path
}

install_stand_ins <- function(library) {
  folder <- tempfile()
  mouse <- data.frame(
    ENTREZID = c("11", "12", "13"), SYMBOL = c("Aaa1", "Bbb2", "NA"),
    ENSEMBL = c("ENSMUSG00000000011", "ENSMUSG00000000012", NA), ALIAS = c("Old1", "Bbb2", "NA")
  )
  forged <- data.frame(GID = c("g1", "g2"), GO = "GO:0006915", EVIDENCE = c("IDA", "IEA"))
  reactome <- data.frame(
    ENTREZID = c("11", "13", "99"), PATHID = c("R-MMU-1", "R-MMU-1", "R-HSA-2"),
    PATHNAME = c(rep("Mus musculus: Step 1: \"a\", b", 2), "Homo sapiens: Other")
  )
  regulons <- new_package(folder, "dorothea", "data")
  dorothea_mm <- data.frame(tf = "Myc", confidence = c("A", "D"), target = c("Aaa1", "Bbb2"))
  dorothea_mm$mor <- c(1, -1)
  save(dorothea_mm, file = file.path(regulons, "data", "dorothea_mm.rda"))
  paths <- c(
    database_package(folder, "org.Mm.eg.db", mouse),
    database_package(folder, "org.Forged.eg.db", forged),
    database_package(folder, "reactome.db", reactome),
    regulons
  )
  options <- c("--no-test-load", "--no-byte-compile", "--no-docs", "-l", shQuote(library))
  stopifnot(tools::Rcmd(c("INSTALL", options, shQuote(paths)), stdout = FALSE) == 0)
  .libPaths(c(library, .libPaths()))
}
