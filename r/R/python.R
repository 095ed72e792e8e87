# Starting Python, and running one call in it.

session <- new.env(parent = emptyenv())

bridge <- function() {
  if (is.null(session$bridge)) session$bridge <- start_python()
  session$bridge
}

start_python <- function() {
  own <- installed_python()
  chosen <- nzchar(Sys.getenv("RETICULATE_PYTHON")) || reticulate::py_available()
  if (!chosen && length(own)) reticulate::use_python(own, required = TRUE)
  # Else reticulate would download a Python of its own, which could not hold omicsprior.
  if (!nzchar(Sys.getenv("RETICULATE_USE_MANAGED_VENV"))) {
    Sys.setenv(RETICULATE_USE_MANAGED_VENV = "no")
    on.exit(Sys.unsetenv("RETICULATE_USE_MANAGED_VENV"))
  }
  tryCatch(reticulate::import("omicsprior._from_r"), error = function(error) {
    cure <- if (chosen && length(own)) {
      paste0("Another Python was chosen first. Restart R with RETICULATE_PYTHON=", own, ".")
    } else {
      "Run `omicsprior::install_omicsprior()` once, then restart R."
    }
    refuse(
      "The Python side of omicsprior did not load. ", cure, "\n", conditionMessage(error),
      class = "omicsprior_not_installed"
    )
  })
}

refuse <- function(..., class = "omicsprior_value_error") {
  stop(errorCondition(paste0(...), class = c(class, "omicsprior_error")))
}

# Call the Python function `name`. `arguments` are positional, and NULL `options` are left out.
# With `writes`, the answer is what the call wrote under that key into its first argument.
python <- function(name, arguments = list(), options = list(), writes = NULL) {
  request <- list(
    name = name, arguments = lapply(unname(arguments), to_python),
    options = options_to_python(options), writes = writes
  )
  job <- bridge()$Job(request, bioconductor_export)
  on.exit(suspendInterrupts(job$close()))
  job$start()
  next_event <- job$next_event
  repeat {
    # An interrupt inside reticulate can come out as an error, so R takes it between two waits.
    event <- suspendInterrupts(next_event())
    Sys.sleep(0)
    if (is.null(event)) next
    switch(event$kind,
      value = return(from_python(event$value)),
      console = cat(event$text, file = stderr()),
      message = message(in_r_words(event$text)),
      warning = warning(in_r_words(event$text), call. = FALSE),
      error = refuse(in_r_words(event$text), class = error_class(event$class))
    )
  }
}

error_class <- function(python_class) {
  switch(python_class,
    ValueError = "omicsprior_value_error",
    TypeError = "omicsprior_type_error",
    SamplingError = "omicsprior_sampling_error",
    BioconductorUnavailable = "omicsprior_missing_package",
    character()
  )
}

# Messages name slots and calls as Python has them. Only what marks code is reworded, so that the
# names of the user's views and features are left alone.
in_r_words <- function(text) {
  words <- c(
    "`obs`" = "`colData`", "`obs[" = "`colData[", "`var`" = "`rowData`", "`var[" = "`rowData[",
    "`obs_names`" = "`colnames`", "`var_names`" = "`rownames`", " uns[" = " metadata[",
    "`layer`" = "`assay`", " has no layer " = " has no assay ", "=True" = "=TRUE",
    "=False" = "=FALSE", "True or False" = "TRUE or FALSE", "True and False" = "TRUE and FALSE",
    "math.inf" = "Inf", "`op.Prior`" = "`prior()`", "`op.get.table(data" = "`result_table(x",
    "`op.get.modes" = "`factor_modes", "`op.get." = "`", "`op.tl." = "`", "`op.pl." = "`plot_",
    "`op.pathways." = "`pathways_", "`op.designs." = "`design_",
    "Pass --overwrite" = "Pass `overwrite = TRUE`",
    "`omicsprior doctor`" = "`check_omicsprior()`",
    " The result of a MuData is in the MuData, not in its modalities." = ""
  )
  for (word in names(words)) text <- gsub(word, words[[word]], text, fixed = TRUE)
  sub("^uns\\[", "metadata[", text)
}
