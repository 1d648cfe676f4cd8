logistic <- function(...) fit_model(..., model = "logistic")

test_that("factors and logicals give glm's probabilities", {
  rows <- patients(1000)
  formula <- class ~ age + region + smokes
  expected <- stats::fitted(stats::glm(formula, stats::binomial, rows))
  expect_equal(risks(logistic(formula, rows), rows), unname(expected), tolerance = 1e-5)
})

test_that("other forms of the same columns give the same model", {
  rows <- patients()
  expected <- risks(logistic(class ~ ., rows), rows)
  expect_same <- function(other) expect_equal(risks(logistic(class ~ ., other), other), expected)
  expect_same(transform(rows, region = as.character(region), class = as.character(class)))
  expect_same(transform(rows, seen = as.POSIXct(format(seen), tz = "UTC")))
  expect_same(transform(rows, seen = format(seen, "%d %b %Y"), age = paste0("$", age)))
  skip_if_not_installed("tibble")
  expect_same(tibble::as_tibble(rows))
})

test_that("haven's labels are categories, and its missing values gaps", {
  skip_if_not_installed("haven")
  rows <- patients()
  labelled <- rows
  labelled$region <- haven::labelled(as.integer(rows$region), c(north = 1L, south = 2L, west = 3L))
  labelled$class <- haven::labelled(as.integer(rows$class), c(well = 1L, ill = 2L))
  coded <- replace(rows$dose, is.na(rows$dose), 2.5)
  labelled$dose <- haven::labelled_spss(coded, c(unknown = 2.5), na_values = 2.5)
  model <- logistic(class ~ ., labelled)
  expected <- risks(logistic(class ~ ., rows), rows)
  expect_equal(risks(model, labelled), expected)
  expect_equal(risks(model, rows), expected)
})

test_that("a sparse matrix gives what its dense form does", {
  skip_if_not_installed("Matrix")
  set.seed(1)
  sparse <- Matrix::rsparsematrix(300, 20, density = 0.2)
  labels <- ifelse(sparse[, 1] + stats::rnorm(300) > 1.3, "ill", "well")
  ridge <- function(x) fit_model(x, labels, model = "logistic:l2=1")
  dense <- as.matrix(sparse)
  expect_equal(risks(ridge(sparse), sparse), risks(ridge(dense), dense), tolerance = 1e-5)
})

test_that("rows without a label are left out, and text keeps its encoding", {
  rows <- patients()
  rows$class <- ifelse(rows$class == "ill", iconv("malade \u00e9", "UTF-8", "latin1"), "well")
  rows$class[1:3] <- NA
  expect_warning(model <- logistic(class ~ age, rows), "without a", class = "steelyard_notice")
  expect_equal(model$classes, c("malade \u00e9", "well"))
  expect_equal(model$file, logistic(class ~ age, rows[-(1:3), ])$file)
})

test_that("a column of lists is refused by name", {
  rows <- patients()
  rows$notes <- as.list(rows$age)
  expect_refusal(logistic(class ~ ., rows), "'notes'")
})

test_that("a level for the gaps, an order of the classes and numbers for levels are kept", {
  rows <- patients()
  rows$region <- addNA(replace(rows$region, rows$region == "north", NA))
  rows$grade <- factor(rep(1:4, 100))
  rows$class <- as.ordered(rows$class)
  model <- logistic(class ~ region + grade, rows)
  expected <- stats::fitted(stats::glm(class ~ region + grade, stats::binomial, rows))
  expect_equal(risks(model, transform(rows, grade = 1:4)), unname(expected), tolerance = 1e-4)
  expect_s3_class(predict(model, rows)$.pred_class, "ordered")
})

test_that("a wild number is named by R's row", {
  rows <- patients()
  rows$dose[[10]] <- 1e12
  expect_refusal(logistic(class ~ ., rows), "on row 10,.* NA")
})
