# Risk rises with age, in the north, and with smoking. About a tenth are ill.
patients <- function(rows = 400, seed = 1) {
  set.seed(seed)
  table <- data.frame(
    age = round(stats::runif(rows, 20, 90)),
    dose = round(stats::rnorm(rows), 3),
    region = factor(sample(c("south", "north", "west"), rows, replace = TRUE)),
    smokes = stats::runif(rows) < 0.3,
    seen = as.Date("2024-01-01") + sample(300, rows, replace = TRUE)
  )
  risk <- stats::plogis(0.06 * table$age + (table$region == "north") + table$smokes - 6.5)
  table$dose[sample(rows, rows / 20)] <- NA
  table$class <- factor(ifelse(stats::runif(rows) < risk, "ill", "well"), c("well", "ill"))
  table
}

risks <- function(model, rows) {
  predict(model, rows, type = "prob")$.pred_ill
}

expect_refusal <- function(code, words) {
  testthat::expect_error(code, words, class = "steelyard_error")
}
