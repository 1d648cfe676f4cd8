quick <- function(..., methods = c("none", "threshold"), repeats = 1) {
  steelyard::compare(..., models = "logistic", methods = methods, repeats = repeats)
}

test_that("a formula, x and y, and a pipe give one result", {
  rows <- patients()
  found <- quick(class ~ . - seen, rows)
  expect_equal(quick(rows[1:4], rows$class)$recommendation, found$recommendation)
  expect_equal(quick(rows, class ~ age + dose + region + smokes)$results, found$results)
  expect_equal(quick(class ~ . - seen, data = rows, n_jobs = 1)$results, found$results)
  expect_equal(found$data$positive, "ill")
  expect_equal(quick(class ~ ., rows, pos_label = "well")$data$positive, "well")
})

test_that("the AUC on test rows is that of glm", {
  old <- patients()
  new <- patients(seed = 2)
  found <- quick(class ~ age + region, old, test = new, repeats = NULL)
  risk <- predict(stats::glm(class ~ age + region, stats::binomial, old), new)
  is_ill <- new$class == "ill"
  wins <- stats::wilcox.test(risk[is_ill], risk[!is_ill], exact = FALSE)$statistic[[1]]
  expect_equal(as.data.frame(found)$auc[[1]], wins / sum(is_ill) / sum(!is_ill))

  split <- list(list(1:400, 401:800))
  by_cv <- quick(class ~ age + region, rbind(old, new), cv = split, repeats = NULL)
  expect_equal(as.data.frame(by_cv)$auc, as.data.frame(found)$auc)
})

test_that("a comparison prints, plots and reports", {
  found <- quick(class ~ ., patients())
  expect_output(print(found), "Of 1,000 new rows")
  expect_output(print(summary(found)), "threshold")
  expect_equal(as.data.frame(found)$method, c("none", "threshold"))
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  expect_identical(plot(found, metric = "auc"), found)
  expect_refusal(plot(found, metric = "speed"), "`metric`")

  viewed <- NULL
  old <- options(viewer = function(page) viewed <<- readLines(page, warn = FALSE))
  on.exit(options(old), add = TRUE)
  report(found)
  expect_match(paste(viewed, collapse = ""), "<svg")
})

test_that("groups and times may be named, and are then no features", {
  rows <- cbind(patients(), ward = rep(1:200, each = 2), day = 1:400)
  found <- quick(class ~ age + ward + day, rows, groups = "ward", time = "day", repeats = NULL)
  expect_equal(found$data$features, 1)
  expect_equal(found$validation, "time")
})

test_that("a dist and its square matrix give one result, and predict by name", {
  rows <- patients(150)
  points <- cbind(rows$age / 20, stats::rnorm(150))
  rownames(points) <- paste0("p", 1:150)
  distances <- dist(points)
  run <- function(x) steelyard::compare(x, rows$class, models = "knn", repeats = 1)
  square <- as.matrix(distances)
  expect_equal(run(distances)$results, run(square)$results)

  model <- fit_model(
    distances, rows$class, model = "fisher", method = "kcentres:n=5", prune = "columns"
  )
  score <- function(x) predict(model, x, type = "raw")$score
  expect_equal(score(square[, 150:1]), score(square))
  expect_equal(score(unname(square[, model$prototypes])), score(square))
  expect_refusal(score(unname(square[, 1:2])), "dissimilarities to the 150")
})

test_that("errors are conditions that name R's arguments", {
  rows <- patients()
  expect_refusal(quick(class ~ ., rows, pos_label = "dead"), "pos_label names 'dead'")
  expect_refusal(quick(class ~ ., rows, folds = 2.5), "`folds` must be a whole number")
  expect_refusal(quick(class ~ ., rows, folds = 1), "folds")
  expect_refusal(quick(class ~ ., rows, aim = 3), "`aim` must be one string")
  expect_refusal(quick(class ~ log(age), rows), "log\\(age\\)")
  expect_refusal(quick(class ~ height, rows), "'height'")
  expect_refusal(quick(rows[1:2], rows$class[-1]), "`y` must have one value for each")
  rows$outcome <- rows$class == "ill"
  expect_refusal(quick(class ~ ., rows), "trust=c\\(\"outcome\"\\)")
})

test_that("an interrupt stops a long run, and the next one works", {
  skip_on_os("windows")
  rows <- patients(2000)
  system(sprintf("(sleep 1; kill -INT %d)", Sys.getpid()), wait = FALSE)
  ended <- tryCatch(
    steelyard::compare(class ~ ., rows, models = "boost:trees=10000", repeats = 100),
    interrupt = function(condition) "interrupted"
  )
  expect_equal(ended, "interrupted")
  expect_s3_class(quick(class ~ ., patients()), "steelyard_comparison")
})

test_that("an rset must divide the rows that are compared", {
  skip_if_not_installed("rsample")
  rows <- patients()
  folds <- rsample::vfold_cv(rows, 3)
  found <- quick(class ~ ., rows, cv = folds, repeats = NULL)
  expect_equal(found$results[[1]]$metrics$auc$splits, 3)
  expect_refusal(quick(class ~ ., rows[400:1, ], cv = folds, repeats = NULL), "same order")
})
