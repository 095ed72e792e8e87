# Each source's raw evidence. Python turns it into confidences, so a changed
# rule needs no new look-up.

bioconductor_go <- function(package) {
  database <- bioconductor_database(package)
  ontology <- bioconductor_database("GO.db")
  direct <- bioconductor_by_symbol(database, c("GO", "EVIDENCE"))
  terms <- AnnotationDbi::select(
    ontology, AnnotationDbi::keys(ontology), c("TERM", "ONTOLOGY")
  )
  maps <- list(GO.db::GOBPANCESTOR, GO.db::GOMFANCESTOR, GO.db::GOCCANCESTOR)
  lineage <- do.call(rbind, lapply(maps, function(map) {
    ancestors <- AnnotationDbi::as.list(map)
    data.frame(
      term = c(names(ancestors), rep(names(ancestors), lengths(ancestors))),
      id = c(names(ancestors), unlist(ancestors, use.names = FALSE))
    )
  }))
  list(
    members = data.frame(term = direct$GO, feature = direct$feature, evidence = direct$EVIDENCE),
    lineage = lineage[lineage$term %in% direct$GO, ],
    terms = data.frame(id = terms$GOID, pathway = terms$TERM, ontology = terms$ONTOLOGY),
    packages = bioconductor_packages(
      c(package, "GO.db"), bioconductor_date(ontology, "GOSOURCEDATE")
    )
  )
}

bioconductor_kegg <- function(package) {
  database <- bioconductor_database(package)
  found <- bioconductor_by_symbol(database, "PATH")
  list(
    members = data.frame(
      pathway = paste0("KEGG map", found$PATH),
      feature = found$feature,
      id = paste0("map", found$PATH)
    ),
    packages = bioconductor_packages(package, bioconductor_date(database, "KEGGSOURCEDATE"))
  )
}

bioconductor_kegg_online <- function(package) {
  database <- bioconductor_database(package)
  bioconductor_require("KEGGREST")
  species <- AnnotationDbi::species(database)
  organisms <- KEGGREST::keggList("organism")
  code <- organisms[startsWith(organisms[, "species"], species), "organism"]
  if (!length(code)) stop("KEGG has no organism named ", species, ".")
  links <- KEGGREST::keggLink("pathway", code[[1]])
  titles <- KEGGREST::keggList("pathway", code[[1]])
  entrez <- KEGGREST::keggConv("ncbi-geneid", code[[1]])
  bare <- function(id) sub("^[^:]*:", "", unname(id))
  genes <- bioconductor_entrez_symbols(database)
  title <- unname(titles[match(bare(links), bare(names(titles)))])
  list(
    members = data.frame(
      pathway = sub(paste0(" - ", species, ".*"), "", title),
      feature = unname(genes[bare(entrez[names(links)])]),
      id = bare(links)
    ),
    packages = bioconductor_packages(c(package, "KEGGREST"), format(Sys.Date()))
  )
}

bioconductor_entrez_symbols <- function(database) {
  symbols <- bioconductor_symbols(database)
  if (bioconductor_key(database) == "ENTREZID") {
    return(symbols)
  }
  found <- bioconductor_by_symbol(database, "ENTREZID", symbols)
  stats::setNames(found$feature, found$ENTREZID)
}

bioconductor_reactome <- function(package) {
  reactome <- bioconductor_database("reactome.db")
  genes <- bioconductor_entrez_symbols(bioconductor_database(package))
  keys <- intersect(names(genes), AnnotationDbi::keys(reactome, "ENTREZID"))
  if (!length(keys)) stop("reactome.db has no gene of ", package, ".")
  found <- AnnotationDbi::select(reactome, keys, c("PATHID", "PATHNAME"), "ENTREZID")
  list(
    members = data.frame(
      # Titles start with the species, as in "Homo sapiens: Apoptosis".
      pathway = sub("^[A-Z][a-z]+ [a-z]+\r?: ", "", found$PATHNAME),
      feature = unname(genes[found$ENTREZID]),
      id = found$PATHID
    ),
    packages = bioconductor_packages(
      c("reactome.db", package), bioconductor_date(reactome, "SOURCEDATE")
    )
  )
}

# Packages that hold their own data are dated by their release.
bioconductor_release <- function(package) {
  packages <- bioconductor_packages(package)
  dates <- read.dcf(packages$description, c("Date/Publication", "Packaged", "Date"))
  packages$date <- substr(c(dates[!is.na(dates)], "")[[1]], 1, 10)
  packages
}

bioconductor_progeny <- function(organism) {
  packages <- bioconductor_release("progeny")
  model <- bioconductor_data(paste0("model_", organism, "_full"), "progeny")
  members <- data.frame(
    pathway = model$pathway, feature = model$gene,
    sign = sign(model$weight), p_value = model$p.value
  )
  list(members = members, packages = packages)
}

bioconductor_dorothea <- function(organism) {
  packages <- bioconductor_release("dorothea")
  name <- c(human = "dorothea_hs", mouse = "dorothea_mm")[[organism]]
  regulons <- bioconductor_data(name, "dorothea")
  list(members = regulons[c("tf", "target", "confidence", "mor")], packages = packages)
}

bioconductor_gene_set_table <- function(collection) {
  bioconductor_require("GSEABase")
  if (methods::is(collection, "GeneSet")) {
    collection <- GSEABase::GeneSetCollection(collection)
  }
  if (!methods::is(collection, "GeneSetCollection")) {
    stop("Expected a GeneSetCollection, not a ", class(collection)[[1]], ".")
  }
  genes <- GSEABase::geneIds(collection)
  data.frame(
    pathway = rep(names(genes), lengths(genes)),
    feature = as.character(unlist(genes, use.names = FALSE))
  )
}

bioconductor_gene_sets <- function(path) {
  bioconductor_require("GSEABase")
  is_xml <- endsWith(tolower(path), ".xml")
  collection <- if (is_xml) GSEABase::getBroadSets(path) else readRDS(path)
  list(
    members = bioconductor_gene_set_table(collection),
    packages = bioconductor_packages("GSEABase")
  )
}
