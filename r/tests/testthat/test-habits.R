test_that("set.seed() fixes the result, and a given seed leaves R's generator alone", {
  seeded <- function(seed) withr::with_seed(seed, quick_fit(study$views, seed = NULL))
  expect_identical(factor_scores(seeded(3)), factor_scores(seeded(3)))
  expect_false(identical(factor_scores(seeded(3)), factor_scores(seeded(4))))
  withr::local_seed(1)
  before <- .Random.seed
  quick_fit(study$views)
  expect_identical(.Random.seed, before)
  expect_error(fit(study$views, checkpoint = tempfile()), "needs a `seed`")
})

test_that("factors, named vectors and length-one vectors mean what they mean in R", {
  sets <- lapply(study$pathways, function(genes) stats::setNames(factor(genes), toupper(genes)))
  same <- quick_fit(study$views, sets, views = factor(c(a = "rna", b = "protein")))
  expect_identical(factor_pathways(same), factor_pathways(list_fit()))
  expect_identical(pathways_table(list(one = "gene01"))$feature, "gene01")

  x <- as_experiment(study$views$rna)
  mask <- stats::setNames(seq_len(48) <= 30, rownames(x))
  expect_identical(rowData(quick_fit(x, features = mask))$omicsprior_used, unname(mask))
  one <- quick_fit(study$views, features = list(protein = I("gene05")))
  expect_identical(subset(fitted_features(one), view == "protein")$feature, "gene05")
})

test_that("columns of colData keep their kind and their NA", {
  x <- as_experiment(study$views$rna)
  x$batch <- factor(rep(c("b", "a"), each = 25), c("b", "a", "unused"))
  x$age <- S4Vectors::Rle(c(NA, 1:49))
  x$nested <- S4Vectors::DataFrame(a = 1:50)
  effects <- covariate_effects(quick_fit(x, covariates = "batch"))
  expect_length(setdiff(effects$effect, "intercept"), 1)
  expect_error(quick_fit(x, covariates = "age"), "`colData\\['age'\\]` is missing for 1 samples")
})

test_that("Python's errors are plain R conditions, and its notes are messages", {
  error <- expect_error(prior(enrichment = 0.5), "enrichment", class = "omicsprior_value_error")
  expect_identical(class(error)[-1], c("omicsprior_error", "error", "condition"))
  expect_error(quick_fit(study$views, n_factor_s = 2), class = "omicsprior_type_error")
  expect_error(fit(study$views, n_factors = 2.5), "whole number")
  expect_error(fit(study$views, n_factors = NA), "`n_factors` holds NA")
  expect_error(claims(study$views), "no result in metadata")
  note <- tryCatch(fit(study$views, study$pathways), message = conditionMessage)
  expect_match(note, "48 of 48 features")
})

test_that("the progress bar is shown on request", {
  bar <- function(...) capture.output(invisible(quick_fit(study$views, ...)), type = "message")
  expect_match(paste(bar(progress = TRUE), collapse = ""), "sweeps")
  expect_length(bar(progress = FALSE), 0)
})

test_that("Ctrl-C stops the chains and leaves the session usable", {
  skip_on_os("windows")
  list_fit()
  # Sends the signal once a chain is running. The chain is frozen, so the fit cannot finish first.
  watcher <- "
import contextlib, os, psutil, signal, threading
test_over = threading.Event()
def freeze_a_chain():
    for child in psutil.Process().children():
        with contextlib.suppress(psutil.Error):
            if 'method=sample' in child.cmdline():
                child.suspend()
                return True
def interrupt():
    while not test_over.wait(0.01):
        if freeze_a_chain():
            return os.kill(os.getpid(), signal.SIGINT)
threading.Thread(target=interrupt, daemon=True).start()"
  reticulate::py_run_string(watcher, local = FALSE)
  withr::defer(reticulate::py_run_string("test_over.set()"))
  counts <- list(rna = round(abs(study$views$rna)))
  outcome <- tryCatch(
    suppressMessages(fit(counts, n_factors = 8, chains = 8, likelihood = "counts", seed = 1)),
    interrupt = function(condition) "interrupted"
  )
  expect_identical(outcome, "interrupted")
  expect_length(ps::ps_children(), 0)
  expect_identical(factor_scores(quick_fit(study$views)), factor_scores(list_fit()))
})

test_that("priors are plain values that mean the same after a round trip", {
  inclusion <- matrix(1:4 / 10, 2, dimnames = list(c("a", "b"), NULL))
  setting <- prior(c(rna = 3), inclusion, df = Inf, leave_out = "a", jitter_seed = 2)
  expect_equal(setting$inclusion, list(a = c(0.1, 0.3), b = c(0.2, 0.4)))
  expect_identical(prior_from_json(prior_to_json(unserialize(serialize(setting, NULL)))), setting)
  expect_identical(update(prior(df = 3), scale = 2), prior(df = 3, scale = 2))
  expect_equal(prior_literal(tau_in = 1, tau_out = 0.1)$enrichment, 100)
  expect_length(design_factorial(enrichment = c(2, 15), df = c(3, Inf)), 4)
  expect_identical(design_one_at_a_time(df = Inf)[[1]], prior(df = Inf))
  expect_identical(design_leave_out(pathways = "a")[[1]]$leave_out, "a")
  expect_true(0.3 %in% lapply(design_annotation(min_confidence = 0.3), `[[`, "min_confidence"))
  expect_output(print(thresholds(claim = 0.99)), "claim +0.99")
})
