#' Pathways from Bioconductor
#'
#' The look-ups run in this R session, and their answers are cached with the packages' versions. If
#' a package is missing, the error names it.
#'
#' * `pathways_go()`: Gene Ontology terms, propagated up the ontology. A member's confidence comes
#'   from its best evidence code.
#' * `pathways_kegg()`: KEGG maps. The OrgDb's copy is from 2011.
#' * `pathways_progeny()`: the genes that respond to 14 signalling pathways, with confidences from
#'   their p-values.
#' * `pathways_reactome()`: Reactome, from reactome.db.
#' * `pathways_regulons()`: regulons graded from A to E, from `table` or the dorothea package.
#' * `gene_ids()`: the identifiers and aliases by which features are matched to genes.
#'
#' @param ontology `"BP"`, `"MF"` or `"CC"`.
#' @param organism A common name, a Latin name, or the name of any OrgDb package.
#' @param evidence Confidences named by evidence code, such as `c(IEA = 0)`.
#' @param confidence The confidence of every member. For PROGENy, a function from p-values to
#'   confidences.
#' @param online Ask KEGG itself, through KEGGREST.
#' @param top How many genes each pathway keeps.
#' @param table A data frame or file with the columns `tf`, `target`, `confidence` and `mor`.
#' @param grades Confidences named by grade.
#' @param refresh Look up again, whatever the cache holds.
#' @return A data frame with the columns `pathway`, `feature` and `confidence`, and their origin.
#' @seealso [pathways_read()] for your own sets.
#' @examplesIf has_omicsprior() && nzchar(system.file(package = "progeny"))
#' head(pathways_progeny(top = 100))
#' @export
pathways_go <- function(ontology = "BP", organism = "human", evidence = NULL, refresh = FALSE) {
  source_table("pathways.go", list(ontology), organism, evidence = evidence, refresh = refresh)
}

#' @rdname pathways_go
#' @export
pathways_kegg <- function(organism = "human", confidence = NULL, online = FALSE, refresh = FALSE) {
  source_table(
    "pathways.kegg", list(), organism,
    confidence = confidence, online = online, refresh = refresh
  )
}

#' @rdname pathways_go
#' @export
pathways_progeny <- function(organism = "human", top = NULL, confidence = NULL, refresh = FALSE) {
  source_table(
    "pathways.progeny", list(), organism,
    top = top, confidence = confidence, refresh = refresh
  )
}

#' @rdname pathways_go
#' @export
pathways_reactome <- function(organism = "human", confidence = NULL, refresh = FALSE) {
  source_table("pathways.reactome", list(), organism, confidence = confidence, refresh = refresh)
}

#' @rdname pathways_go
#' @export
pathways_regulons <- function(table = NULL, organism = "human", grades = NULL, refresh = FALSE) {
  table <- pathways_to_python(table)
  source_table("pathways.regulons", list(table), organism, grades = grades, refresh = refresh)
}

#' @rdname pathways_go
#' @export
gene_ids <- function(organism = "human", refresh = FALSE) {
  source_table("pathways.gene_ids", list(), organism, refresh = refresh)
}

#' Pathways of your own
#'
#' * `pathways_read()` reads a GMT, CSV, TSV or xlsx file.
#' * `pathways_table()` checks pathways, and brings them to the table that every source returns.
#' * `pathways_gene_sets()` takes GSEABase's classes.
#' * `pathways_merge()` joins sources; pathways of the same name become one.
#'
#' @param path A file.
#' @param pathways A named list of gene vectors (or of confidences named by gene), or a data frame
#'   with the columns `pathway` (or `source`), `feature` (or `gene`, `target`) and optionally
#'   `confidence`, from 0 to 1 or a grade from A to E.
#' @param collection A GeneSetCollection or GeneSet, or the path of an RDS or MSigDB XML file.
#' @param confidence The confidence of every member.
#' @param ... Anything that `pathways_table()` takes.
#' @param rule The confidence of a member that several sources have: `"max"`, `"mean"` or
#'   `"noisy_or"`.
#' @return A data frame with the columns `pathway`, `feature` and `confidence`.
#' @examplesIf has_omicsprior()
#' mine <- pathways_table(list(interferon = c(ISG15 = 1, MX1 = 0.6)))
#' pathways_merge(mine, list(interferon = c("MX1", "OAS1")))
#' @export
pathways_read <- function(path) source_table("pathways.read", list(local_path(path)))

#' @rdname pathways_read
#' @export
pathways_table <- function(pathways) {
  source_table("pathways.table", list(pathways_to_python(pathways)))
}

#' @rdname pathways_read
#' @export
pathways_gene_sets <- function(collection, confidence = NULL) {
  path <- collection
  if (!is_text(collection)) {
    path <- tempfile(fileext = ".rds")
    on.exit(unlink(path))
    saveRDS(collection, path, compress = FALSE)
  }
  source_table("pathways.gene_sets", list(local_path(path)), confidence = confidence)
}

#' @rdname pathways_read
#' @export
pathways_merge <- function(..., rule = "max") {
  source_table("pathways.merge", lapply(list(...), pathways_to_python), rule = rule)
}

source_table <- function(name, arguments, organism = NULL, ...) {
  for_user(python(name, arguments, list(organism = organism, ...)))
}

pathways_to_python <- function(pathways) {
  if (methods::is(pathways, "GeneSetCollection") || methods::is(pathways, "GeneSet")) {
    return(pathways_gene_sets(pathways))
  }
  if (is_text(pathways)) return(local_path(pathways))
  if (length(dim(pathways)) == 2) return(pathways)
  if (methods::is(pathways, "List")) pathways <- as.list(pathways)
  if (is.list(pathways)) lapply(pathways, members_to_python) else pathways
}

# mapIds() names each gene after the key it was looked up by; only numbers are named by gene.
members_to_python <- function(members) {
  if (is.character(members) || is.factor(members)) unname(members) else pathways_to_python(members)
}
