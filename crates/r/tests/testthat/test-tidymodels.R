skip_if_not_installed("recipes")

rebalanced <- function(rows, ...) {
  recipes::prep(step_rebalance(recipes::recipe(class ~ ., rows), class, ..., seed = 1))
}

test_that("the step evens the classes, keeps each column's type, and skips new data", {
  rows <- patients()
  recipe <- rebalanced(rows, method = "smote")
  baked <- recipes::bake(recipe, new_data = NULL)
  expect_equal(as.vector(table(baked$class)), rep(sum(rows$class == "well"), 2))
  expect_equal(as.data.frame(baked[1:400, ]), rows)
  made <- baked[-(1:400), ]
  ill <- rows[rows$class == "ill", ]
  expect_true(all(made$age >= min(ill$age) & made$age <= max(ill$age) & made$seen %in% ill$seen))
  expect_false(all(made$dose %in% ill$dose))
  expect_equal(nrow(recipes::bake(recipe, rows)), 400)
  expect_equal(generics::tidy(recipe, 1)$terms, "class")
})

test_that("the step removes the negative of each Tomek link", {
  rows <- data.frame(x = c(0, 1, 2.1, 2.2, 5, 6, 9), class = factor(c(0, 0, 0, 1, 0, 0, 1)))
  expect_equal(recipes::bake(rebalanced(rows, method = "tomek"), NULL)$x, c(0, 1, 2.2, 5, 6, 9))
})

test_that("the engine predicts as fit_model does, with case weights", {
  skip_if_not_installed("parsnip")
  rows <- patients()
  weights <- rep(1:2, 200)
  fitted <- fit(
    parsnip::set_engine(rare_classifier("logistic"), "steelyard", aim = "f1"),
    class ~ age + region, rows, case_weights = parsnip::frequency_weights(weights)
  )
  own <- fit_model(
    class ~ age + region, rows, model = "logistic", aim = "f1", sample_weight = weights
  )
  expect_equal(predict(fitted, rows, type = "prob"), predict(own, rows, type = "prob"))
  expect_equal(predict(fitted, rows), predict(own, rows))
})

test_that("after rebalancing, an aim needs the positive class to be named", {
  skip_if_not_installed("parsnip")
  even <- recipes::bake(rebalanced(patients(), method = "over"), NULL)
  engine <- function(...) parsnip::set_engine(rare_classifier("lda"), "steelyard", aim = "f1", ...)
  expect_refusal(fit(engine(), class ~ age, even), "`pos_label`")
  expect_equal(fit(engine(pos_label = "ill"), class ~ age, even)$fit$classes, c("ill", "well"))
})

test_that("the step and the engine are tuned in a workflow", {
  skip_if_not_installed("tune")
  rows <- patients()
  recipe <- step_rebalance(recipes::recipe(class ~ ., rows), class, method = tune::tune("step"))
  flow <- workflows::workflow(recipe, rare_classifier(model = tune::tune()))
  grid <- data.frame(step = c("under", "smote"), model = rep(c("lda", "boost:trees=20"), each = 2))
  folds <- rsample::vfold_cv(rows, 2, strata = class)
  auc <- yardstick::metric_set(yardstick::roc_auc)
  tuned <- tune::tune_grid(flow, folds, grid = grid, metrics = auc)
  aucs <- tune::collect_metrics(tuned)$mean
  expect_length(unique(aucs), 4)
  expect_true(all(aucs > 0.65))
  final <- fit(tune::finalize_workflow(flow, tune::select_best(tuned, metric = "roc_auc")), rows)
  expect_named(predict(final, rows, type = "prob"), c(".pred_well", ".pred_ill"))
})
