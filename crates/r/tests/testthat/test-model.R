old <- patients(800)
new <- patients(600, seed = 2)
model <- fit_model(class ~ age + region + smokes, old, model = "logistic", aim = "recall=0.8")

test_that("predictions follow tidymodels", {
  expect_named(predict(model, new), ".pred_class")
  expect_equal(levels(predict(model, new[1, ])$.pred_class), c("well", "ill"))
  chances <- predict(model, rev(new), type = "prob")
  expect_named(chances, c(".pred_well", ".pred_ill"))
  expect_equal(predict(model, new)$.pred_class == "ill", chances$.pred_ill >= model$cut)
  expect_equal(nrow(predict(model, new[0, ])), 0)
  expect_refusal(predict(model, new["age"]), "region, smokes")
  expect_refusal(predict(model, newdata = new), "`new_data`")
  expect_refusal(predict(model, new, type = "response"), "`type`")
})

test_that("many classes each get a probability", {
  flowers <- fit_model(Species ~ ., iris, model = "lda")
  chances <- predict(flowers, iris, type = "prob")
  expect_named(chances, paste0(".pred_", levels(iris$Species)))
  expect_equal(unname(rowSums(chances)), rep(1, 150))
  # Fisher's discriminant misplaces three of his flowers.
  expect_equal(which(predict(flowers, iris)$.pred_class != iris$Species), c(71, 84, 134))
})

test_that("the top rows come with reasons that sum to the score", {
  top <- predict(model, new, top = 5, reasons = "all")
  expect_equal(top$row, order(-predict(model, new, type = "raw")$score)[1:5])
  expect_equal(Reduce(`+`, top[startsWith(names(top), "contribution_")], top$base), top$score)
})

test_that("evaluate, explain and update work on later rows", {
  found <- evaluate(model, new, by = "region")
  is_flagged <- predict(model, new)$.pred_class == "ill"
  expect_equal(found$tpr, mean(is_flagged[new$class == "ill"]))
  expect_equal(vapply(found$by, `[[`, "", "value"), c("north", "south", "west"))
  expect_warning(evaluate(model, old), "fitted on", class = "steelyard_notice")
  expect_output(print(explain(model, new, reference = c(region = "west"))), "north")

  updated <- update(model, new, aim = "flag=0.1")
  expect_equal(mean(predict(updated, new)$.pred_class == "ill"), 0.1, tolerance = 0.2)
  expect_equal(mean(risks(updated, new)), mean(new$class == "ill"), tolerance = 0.05)
})

test_that("a model survives its file, saveRDS and a parallel worker", {
  path <- tempfile()
  save_model(model, path)
  expect_equal(risks(load_model(path), new), risks(model, new))
  saveRDS(model, path)
  expect_identical(predict(readRDS(path), new), predict(model, new))
  expect_refusal(load_model(path), basename(path))

  workers <- parallel::makePSOCKcluster(1)
  on.exit(parallel::stopCluster(workers))
  parallel::clusterCall(workers, loadNamespace, "steelyard")
  expect_identical(parallel::clusterCall(workers, predict, model, new)[[1]], predict(model, new))
  skip_on_os("windows")
  forked <- parallel::mclapply(1:2, function(copy) predict(model, new), mc.cores = 2)
  expect_identical(forked[[2]], predict(model, new))
})

test_that("a damaged model is an error", {
  model$file <- model$file[1:200]
  expect_refusal(predict(model, new), "model")
})

test_that("a model is exported", {
  expect_match(export_model(model, table = "visits", keep = "id"), "FROM \"visits\"")
  path <- tempfile()
  expect_equal(export_model(model, "onnx", path = path), readBin(path, "raw", 1e6))
  expect_refusal(export_model(model), "`table`")
})

test_that("the coefficients are glm's, and dplyr's explain finds the method", {
  plain <- fit_model(class ~ age + smokes, old, model = "logistic")
  expected <- coef(stats::glm(class ~ age + smokes, stats::binomial, old))
  expect_equal(coef(plain), expected, tolerance = 1e-4)
  skip_if_not_installed("dplyr")
  expect_equal(dplyr::explain(plain), explain(plain))
})
