#' @details Run [install_omicsprior()] once. Then [sensitivity()] analyses a study, [claims()] gives
#'   the verdicts, and [report()] writes them up.
#'
#' Every error is a plain R condition of class `omicsprior_error`. Bad input also has the class
#' `omicsprior_value_error` or `omicsprior_type_error`, a failed chain `omicsprior_sampling_error`,
#' and missing software `omicsprior_missing_package` or `omicsprior_not_installed`.
#' @keywords internal
"_PACKAGE"
