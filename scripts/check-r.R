# Check the R package as a user would get it: lint it, build it, run R CMD check on the tarball
# outside the checkout, and run the example workflow with the copy that the check installed.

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

check_tarball <- function() {
  # Examples and the vignette would pass without running.
  stopifnot(omicsprior::has_omicsprior())
  run("R", "CMD", "build", file.path(checkout, "r"))
  # The build has just run the vignette, and the check for dependency cycles asks a repository.
  Sys.setenv(NOT_CRAN = "true")
  Sys.setenv(`_R_CHECK_TESTS_NLINES_` = "0", R_PROFILE_USER = file.path(scratch, "offline.R"))
  dir.create(file.path(scratch, "src", "contrib"), recursive = TRUE)
  file.create(file.path(scratch, "src", "contrib", "PACKAGES"))
  offline <- bquote(options(repos = c(CRAN = .(paste0("file://", scratch)))))
  writeLines(deparse(offline), "offline.R")
  run("R", "CMD", "check", "--no-manual", "--no-vignettes", "--run-donttest", Sys.glob("*.tar.gz"))
  status <- grep("^Status:", readLines("omicsprior.Rcheck/00check.log"), value = TRUE)
  if (grepl("WARNING|ERROR", status)) stop("R CMD check ended with ", status)
}

run_workflow <- function() {
  Sys.setenv(R_LIBS = file.path(scratch, "omicsprior.Rcheck"))
  run("Rscript", file.path(checkout, "examples", "workflow.R"), "output", "100")
  stopifnot(file.size(file.path("output", paste0("miniacc.", c("html", "rds", "h5mu")))) > 1e4)
}

setwd(scratch)
lint()
check_tarball()
run_workflow()
