exported <- mget(getNamespaceExports("omicsprior"), asNamespace("omicsprior"))

texts_in <- function(code) {
  if (is.character(code)) code else if (is.call(code)) unlist(lapply(as.list(code), texts_in))
}

# The Python function that each exported function names.
wrapped <- lapply(exported, function(wrapper) texts_in(body(wrapper)))
plots <- startsWith(names(wrapped), "plot_")
wrapped[plots] <- lapply(wrapped[plots], function(name) paste0("pl.", name))
wrapped$export_mofa_slots <- "export.mofa_slots"

python_signatures <- function() {
  stopifnot(has_omicsprior())
  reticulate::py_run_string("
import inspect, omicsprior
def signatures(module, prefix=''):
    for name in module.__all__:
        value = getattr(module, name)
        if inspect.ismodule(value):
            yield from signatures(value, name + '.')
        elif callable(value) and not (inspect.isclass(value) and issubclass(value, Exception)):
            parameters = inspect.signature(value).parameters.values()
            yield prefix + name, [p.name for p in parameters if p.kind is p.KEYWORD_ONLY]
found = dict(signatures(omicsprior))")$found
}

test_that("every public Python function has an R wrapper that takes its options", {
  signatures <- python_signatures()
  expect_gt(length(signatures), 70)
  expect_identical(setdiff(names(signatures), unlist(wrapped)), character())
  # R always copies, has no matplotlib axes, and calls a layer an assay.
  only_in_python <- c("copy", "ax", "show", "layer")
  for (wrapper in names(exported)) {
    taken <- c(names(formals(exported[[wrapper]])), only_in_python)
    options <- as.character(unlist(signatures[intersect(wrapped[[wrapper]], names(signatures))]))
    if (!"..." %in% taken) expect_identical(setdiff(options, taken), character(), info = wrapper)
  }
})

test_that("nothing in base R or in Bioconductor's containers is masked", {
  attached <- setdiff(grep("^package:", search(), value = TRUE), "package:omicsprior")
  expect_identical(intersect(names(exported), unlist(lapply(attached, ls))), character())
})

extended <- once(function() {
  x <- tipping(analysis(), enrichment = 8, inclusion = 0.5, max_sweeps = 200)
  associate(compare_ranks(x, ranks = 3, max_sweeps = 200), "treatment")
})

test_that("every accessor gives a plain table", {
  accessors <- names(Filter(function(names) any(startsWith(c(names, ""), "get.")), wrapped))
  for (name in setdiff(accessors, c("run_info", "posterior_draws", "result_table"))) {
    table <- exported[[name]](extended())
    expect_identical(class(table), "data.frame", info = name)
    expect_true(all(sapply(table, is.vector)) && ncol(table) > 0, info = name)
  }
  expect_identical(claims(extended()), claims(analysis()))
  expect_identical(extended()$omicsprior, analysis()$omicsprior)
  expect_identical(unique(rank_comparison(extended())$n_factors), 3L)
  expect_identical(sum(associations(extended())$verdict == "robust"), 1L)
})

test_that("draws have named dimensions that agree with the summaries", {
  scores <- posterior_draws(analysis())$posterior$scores
  expect_named(dimnames(scores), c("chain", "draw", "sample_name", "factor"))
  means <- as.matrix(factor_scores(analysis()))[dimnames(scores)$sample_name, ]
  expect_lt(max(abs(apply(scores, 3:4, mean) - means)), 0.1)
})

test_that("a claim of one's own is judged", {
  verdicts <- sapply(1:2, function(k) check_claim(analysis(), k, pathway = "interferon")$verdict)
  expect_setequal(verdicts, c("robust", "unsupported"))
})

test_that("new samples are projected and missing views imputed", {
  new <- SingleCellExperiment(list(logcounts = study$views$rna[, 5:1]))
  new <- suppressMessages(project(new, analysis(), view = "rna"))
  scores <- reducedDim(new, "omicsprior")
  expect_lt(max(abs(scores - as.matrix(factor_scores(analysis()))[colnames(new), ])), 0.1)
  expect_true(all(reducedDim(new, "omicsprior_lower") < scores))
  refitted <- quick_fit(project(as_experiment(study$views$rna), analysis(), view = "rna"))
  expect_named(colData(refitted), "omicsprior")

  protein <- impute(analysis(), views = "protein")[["protein"]]
  observed <- study$views$protein
  expect_equal(assay(protein, "X")[, colnames(observed)], observed)
  expect_setequal(names(which(colSums(assay(protein, "imputed")) > 0)), sprintf("sample%02d", 1:5))
})

test_that("every plot is drawn on R's device, and can be saved", {
  withr::local_pdf(NULL)
  for (name in names(wrapped)[plots]) {
    needed <- names(Filter(is.name, formals(exported[[name]])))
    given <- list(x = extended(), factor = 1, setting = "normal tails")[needed]
    plot <- print(do.call(exported[[name]], given))
    expect_gt(sd(png::readPNG(plot$png)), 0.02)
  }
  expect_length(grid::grid.ls(print = FALSE)$name, 1)
  path <- tempfile(fileext = ".svg")
  expect_invisible(plot_scores(analysis(), "Factor1", by = "treatment", save = path))
  expect_match(paste(readLines(path), collapse = ""), "control")
})

test_that("exports are written", {
  files <- export_csv(analysis(), tempfile())
  written <- read.csv(files[basename(files) == "claims.csv"], fileEncoding = "UTF-8-BOM")
  expect_identical(written$verdict, claims(analysis())$verdict)
  holds <- function(path, name) {
    file <- hdf5r::H5File$new(path, "r")
    on.exit(file$close_all())
    file$path_valid(name)
  }
  expect_true(holds(export_mofa_hdf5(analysis(), tempfile(fileext = ".hdf5")), "data/protein"))
  expect_true(holds(export_mofa_slots(analysis(), tempfile(fileext = ".h5mu")), "varm/LFs"))
  expect_match(methods_paragraph(analysis()), "50 samples")
})
