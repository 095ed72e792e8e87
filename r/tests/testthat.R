testthat::test_check("omicsprior")
