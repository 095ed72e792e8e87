name: omicsprior
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - pip
  - cmdstan>=2.39
  - cxx-compiler
  - make
  - r-base=4.5
  - r-reticulate
  - r-matrix
  - r-testthat
  - r-lintr
  - r-knitr
  - r-rmarkdown
  - r-roxygen2
  - r-hdf5r
  - r-biocmanager
  - qpdf
  # pip links rpy2 against R, and so against this.
  - liblzma-devel
  # Compiled packages that Bioconductor's annotation packages load.
  - r-rsqlite
  - r-dbi
  - r-httr
  - r-png
  - r-rcurl
  - r-xml
  - zlib
