test_that("the package carries what pip needs to build the Python library", {
  needed <- c("pyproject.toml", "README.md", "LICENSE", "omicsprior/tl", "stan/gibbs.stan")
  expect_true(all(file.exists(file.path(bundled_source(), needed))))
})

test_that("the installer takes the bundled sources, and a failed one is never used", {
  withr::local_envvar(R_USER_DATA_DIR = withr::local_tempdir(pattern = "with space"))
  steps <- list()
  works <- FALSE
  local_mocked_bindings(run = function(command, arguments) {
    steps[[length(steps) + 1]] <<- arguments
    dir.create(file.path(python_home(), "bin"), recursive = TRUE, showWarnings = FALSE)
    file.create(file.path(python_home(), "bin", "python"))
    if ("pip" %in% arguments && !works) stop("no network")
  })
  expect_error(install_omicsprior(python = "python3"), "no network")
  expect_null(installed_python())
  works <- TRUE
  expect_message(python <- install_omicsprior(python = "python3"), "is ready")
  expect_identical(installed_python(), python)
  expect_identical(utils::tail(steps[[4]], 1), bundled_source())
})

test_that("an old Python is refused before it makes an environment", {
  skip_on_os("windows")
  withr::local_envvar(R_USER_DATA_DIR = withr::local_tempdir())
  site <- withr::local_tempdir()
  writeLines("import sys; sys.version_info = (3, 13)", file.path(site, "sitecustomize.py"))
  real <- reticulate::py_exe()
  withr::local_envvar(PYTHONPATH = site)
  expect_error(install_omicsprior(python = real), "3, 14", class = "omicsprior_not_installed")
  expect_false(dir.exists(python_home()))
})

test_that("a failing step, and a Python without the library, say what to do", {
  rscript <- file.path(R.home("bin"), "Rscript")
  expect_error(run(rscript, c("-e", "quit(status = 1)")), class = "omicsprior_not_installed")
  withr::local_envvar(R_USER_DATA_DIR = withr::local_tempdir())
  local_mocked_bindings(import = function(...) stop("No module named"), .package = "reticulate")
  expect_error(start_python(), "install_omicsprior\\(\\)", class = "omicsprior_not_installed")
})
