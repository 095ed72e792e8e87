# Check the R package as a user would get it: lint it, build it, run R CMD check on the tarball
# outside the checkout, and run its tests and the example workflow with that tarball installed.

checkout <- getwd()
scratch <- tempfile("check-r")
dir.create(scratch)

run <- function(program, ...) {
  if (system2(file.path(R.home("bin"), program), shQuote(c(...))) != 0) {
    stop("Failed: ", paste(program, ...), call. = FALSE)
  }
}

lint <- function(checkout) {
  # lintr sees the functions of other files only in a loaded package.
  pkgload::load_all(file.path(checkout, "r"), helpers = FALSE, quiet = TRUE)
  options(lintr.linter_file = file.path(checkout, "r", ".lintr"))
  folders <- c("r/R", "r/tests", "r/vignettes", "examples", "benchmarks", "scripts")
  folders <- file.path(checkout, folders)
  lints <- Filter(length, lapply(folders, lintr::lint_dir, relative_path = FALSE))
  unlist(lapply(lints, function(found) utils::capture.output(print(found))))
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
  stopifnot(system2(Sys.getenv("RETICULATE_PYTHON"), c("-c", shQuote("import omicsprior"))) == 0)
  run("R", "CMD", "build", file.path(checkout, "r"))
  Sys.glob("*.tar.gz")
}

check <- function(tarball) {
  use_empty_repository()
  # The build has just run the vignette, and the tests are running already.
  run("R", "CMD", "check", "--no-manual", "--no-vignettes", "--no-tests", "--run-donttest", tarball)
  status <- grep("^Status:", readLines("omicsprior.Rcheck/00check.log"), value = TRUE)
  if (grepl("WARNING|ERROR", status)) stop("R CMD check ended with ", status)
}

install <- function(tarball) {
  dir.create("library")
  run("R", "CMD", "INSTALL", "--library=library", tarball)
  .libPaths(c("library", .libPaths()))
  share_libraries()
}

# The tests take longer than all else together, so they get a process of their own.
start_tests <- function(tarball) {
  utils::untar(tarball, "omicsprior/tests")
  callr::rscript_process$new(callr::rscript_process_options(
    script = "testthat.R", wd = "omicsprior/tests", stdout = file.path(scratch, "tests.log"),
    stderr = "2>&1"
  ))
}

finish_tests <- function(tests) {
  tests$wait()
  writeLines(readLines("tests.log"))
  if (tests$get_exit_status() != 0) stop("Tests failed.")
}

run_workflow <- function() {
  run("Rscript", file.path(checkout, "examples", "workflow.R"), "output", "100")
  stopifnot(file.size(file.path("output", paste0("miniacc.", c("html", "rds", "h5mu")))) > 1e4)
}

setwd(scratch)
share_libraries()
linting <- callr::r_bg(lint, list(checkout), stdout = NULL, stderr = NULL)
tarball <- build()
linting$wait()
if (length(lints <- linting$get_result())) {
  writeLines(lints)
  stop("lintr found the above.")
}
install(tarball)
tests <- start_tests(tarball)
check(tarball)
run_workflow()
finish_tests(tests)
