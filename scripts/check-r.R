# Check the R package as a user would get it: lint it, build it, run R CMD check on the tarball
# outside the checkout, and run the example workflow with the same tarball installed.

checkout <- getwd()
scratch <- tempfile("check-r")
dir.create(scratch)

run <- function(program, ...) {
  if (system2(file.path(R.home("bin"), program), shQuote(c(...))) != 0) {
    stop("Failed: ", paste(program, ...), call. = FALSE)
  }
}

lint <- function() {
  # lintr sees the functions of other files only in a loaded package.
  pkgload::load_all(file.path(checkout, "r"), helpers = FALSE, quiet = TRUE)
  options(lintr.linter_file = file.path(checkout, "r", ".lintr"))
  folders <- c("r/R", "r/tests", "r/vignettes", "examples", "benchmarks", "scripts")
  folders <- file.path(checkout, folders)
  lints <- Filter(length, lapply(folders, lintr::lint_dir, relative_path = FALSE))
  for (found in lints) print(found)
  if (length(lints)) stop("lintr found the above.")
}

# Tests run with --vanilla, which skips the site profile and the libraries that it adds.
share_libraries <- function() {
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
}

# The check for cycles among dependencies would ask CRAN.
use_empty_repository <- function() {
  dir.create(file.path(scratch, "src", "contrib"), recursive = TRUE)
  file.create(file.path(scratch, "src", "contrib", "PACKAGES"))
  writeLines(deparse(bquote(options(repos = c(CRAN = .(paste0("file://", scratch)))))), "offline.R")
  Sys.setenv(R_PROFILE_USER = file.path(scratch, "offline.R"))
}

build <- function() {
  # Examples and the vignette would pass without running.
  stopifnot(omicsprior::has_omicsprior())
  run("R", "CMD", "build", file.path(checkout, "r"))
  Sys.glob("*.tar.gz")
}

check <- function(tarball) {
  use_empty_repository()
  Sys.setenv(`_R_CHECK_TESTS_NLINES_` = "0")
  # The build has just run the vignette.
  run("R", "CMD", "check", "--no-manual", "--no-vignettes", "--run-donttest", tarball)
  status <- grep("^Status:", readLines("omicsprior.Rcheck/00check.log"), value = TRUE)
  if (grepl("WARNING|ERROR", status)) stop("R CMD check ended with ", status)
  writeLines(grep("FAIL", readLines("omicsprior.Rcheck/tests/testthat.Rout"), value = TRUE))
}

# It runs beside the check, which leaves a core idle.
start_workflow <- function(tarball) {
  dir.create("library")
  run("R", "CMD", "INSTALL", "--library=library", tarball)
  callr::rscript_process$new(callr::rscript_process_options(
    script = file.path(checkout, "examples", "workflow.R"), cmdargs = c("output", "100"),
    libpath = c(file.path(scratch, "library"), .libPaths()),
    stdout = "workflow.log", stderr = "2>&1"
  ))
}

finish_workflow <- function(workflow) {
  workflow$wait()
  if (workflow$get_exit_status() != 0) stop(paste(readLines("workflow.log"), collapse = "\n"))
  stopifnot(file.size(file.path("output", paste0("miniacc.", c("html", "rds", "h5mu")))) > 1e4)
  message("examples/workflow.R ran.")
}

setwd(scratch)
lint()
share_libraries()
tarball <- build()
workflow <- start_workflow(tarball)
check(tarball)
finish_workflow(workflow)
