name: omicsprior
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - cmdstan>=2.37
  - cxx-compiler
  - make
  - rpy2>=3.6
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
  # Compiled packages that Bioconductor's annotation packages load.
  - r-rsqlite
  - r-dbi
  - r-httr
  - r-png
  - r-rcurl
  - r-xml
  - zlib
