# Prepare the R of .conda/: point reticulate at the Python beside it, and make the Bioconductor
# packages named on the command line load, from Debian's library if it has them.

profile <- file.path(R.home("etc"), "Rprofile.site")
writeLines(deparse(quote(local({
  # Last, so that conda's builds of compiled packages come first. Absent folders are ignored.
  .libPaths(c(.libPaths(), "/usr/lib/R/site-library"))
  if (!nzchar(Sys.getenv("RETICULATE_PYTHON"))) {
    Sys.setenv(RETICULATE_PYTHON = file.path(dirname(dirname(R.home())), "bin", "python"))
  }
}))), profile)
source(profile)

not_loading <- function(packages) {
  loads <- function(package) suppressWarnings(requireNamespace(package, quietly = TRUE))
  Filter(Negate(loads), packages)
}

wanted <- not_loading(commandArgs(trailingOnly = TRUE))
if (length(wanted)) {
  .libPaths(.Library, include.site = FALSE)
  options(repos = c(CRAN = "https://cloud.r-project.org"), timeout = 3600)
  BiocManager::install(wanted, lib = .Library, update = FALSE, ask = FALSE, force = TRUE)
  source(profile)
  failed <- not_loading(wanted)
  if (length(failed)) stop("Could not install ", toString(failed), ".")
}
