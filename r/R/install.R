#' Install and check the Python side
#'
#' Run `install_omicsprior()` once. It makes a private environment with the Python library that this
#' package carries, CmdStan and the compiled sampler, and needs no root. Later sessions find it by
#' themselves, unless `RETICULATE_PYTHON` names another Python or one is already running.
#'
#' The environment is under `tools::R_user_dir("omicsprior")`, which `R_USER_DATA_DIR` moves.
#'
#' @param method `"conda"` takes Python, CmdStan and a compiler from conda-forge, with micromamba,
#'   mamba or conda. `"venv"` needs Python 3.14 or later and a C++ compiler, and builds CmdStan
#'   unless the `CMDSTAN` environment variable names one. `"auto"` is conda where there is one.
#' @param source Another copy of the Python library: a folder, a wheel, or a `git+https://` address.
#' @param python For `"venv"`, the Python to start from; by default one is looked for.
#' @return `install_omicsprior()` gives the path of the new Python, invisibly. `has_omicsprior()`
#'   says whether the Python side loads. `check_omicsprior()` reports on CmdStan, the compiler, the
#'   cache and the annotation packages, and gives `TRUE` if fits can run, invisibly.
#' @examples
#' has_omicsprior()
#' \dontrun{
#' install_omicsprior()
#' }
#' @export
install_omicsprior <- function(method = c("auto", "conda", "venv"), source = NULL, python = NULL) {
  method <- match.arg(method)
  conda <- if (method != "venv" && is.null(python)) find_conda()
  if (method == "conda" && is.null(conda)) {
    refuse("`method = \"conda\"` needs micromamba, mamba or conda, and no `python`.")
  }
  source <- if (is.null(source)) bundled_source() else local_path(source)
  home <- python_home()
  if (!length(python_in(home))) {
    if (is.null(conda)) create_venv(home, python) else create_conda(home, conda)
  }
  python <- python_in(home)
  # The user's other Python packages must neither satisfy a requirement nor be changed.
  withr::local_envvar(PYTHONPATH = NA, PYTHONNOUSERSITE = "1")
  run(python, c("-m", "pip", "install", "--quiet", source))
  run(python, c("-m", "omicsprior._from_r.set_up"))
  file.create(file.path(home, "ready"))
  message("omicsprior is ready in ", home, ".", restart_advice(python))
  invisible(python)
}

#' @rdname install_omicsprior
#' @export
has_omicsprior <- function() {
  tryCatch(!is.null(bridge()), omicsprior_not_installed = function(error) FALSE)
}

#' @rdname install_omicsprior
#' @export
check_omicsprior <- function() invisible(python("_from_r.set_up:doctor"))

# Each version has its own, so an upgraded package never runs with the old library.
python_home <- function() {
  file.path(tools::R_user_dir("omicsprior"), getNamespaceVersion("omicsprior")[[1]])
}

python_in <- function(home) {
  candidates <- file.path(home, c("bin/python", "python.exe", "Scripts/python.exe"))
  utils::head(candidates[file.exists(candidates)], 1)
}

installed_python <- function() {
  if (file.exists(file.path(python_home(), "ready"))) python_in(python_home())
}

restart_advice <- function(python) {
  if (nzchar(Sys.getenv("RETICULATE_PYTHON"))) {
    return(" To use it, unset RETICULATE_PYTHON and restart R.")
  }
  if (reticulate::py_available()) " Restart R to use it."
}

# The library is never installed by name: a package of that name on PyPI would be someone else's.
bundled_source <- function() {
  bundled <- system.file("python", package = "omicsprior")
  if (!dir.exists(file.path(bundled, "omicsprior"))) {
    refuse("This copy of the package lacks the Python sources. Name their folder in `source`.")
  }
  bundled
}

find_conda <- function() {
  found <- Sys.which(c("micromamba", "mamba", "conda"))
  if (any(nzchar(found))) return(found[nzchar(found)][[1]])
  tryCatch(reticulate::conda_binary(), error = function(error) NULL)
}

create_conda <- function(home, conda) {
  run(conda, c(
    "create", "--yes", "--quiet", "--prefix", home, "--override-channels", "--channel",
    "conda-forge", "python=3.14", "pip", "cmdstan>=2.39", "cxx-compiler", "make"
  ))
}

create_venv <- function(home, python) {
  if (is.null(python)) python <- reticulate::virtualenv_starter(">=3.14")
  if (is.null(python)) {
    refuse(
      "Neither conda nor Python 3.14 or later was found. Run `reticulate::install_miniconda()`, ",
      "which needs no root, and try again; or name a Python in `python`."
    )
  }
  # An environment made from an older one would be reused, and fail, at every later try.
  too_old <- "import sys; sys.exit(sys.version_info < (3, 14) and 'Python 3.14 is needed.' or 0)"
  run(local_path(python), c("-c", too_old))
  run(local_path(python), c("-m", "venv", home))
}

run <- function(command, arguments) {
  if (system2(command, shQuote(arguments)) != 0) {
    refuse(
      "This step failed; its output is above: ", paste(c(command, arguments), collapse = " "),
      class = "omicsprior_not_installed"
    )
  }
}
