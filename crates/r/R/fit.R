#' Fit the recommended model, or one that you name
#'
#' `fit()` fits a comparison's recommendation on all the rows that were compared. `fit_model()` fits
#' any model with any method. With an `aim` or a `cost`, it also sets the cut for that.
#'
#' @inheritParams compare
#' @param object What [compare()] gave.
#' @param model A spec such as `"blend"`, `"additive"` or `"logistic:l2=auto"`.
#' @param method A spec such as `"none"`, `"threshold"` or `"smote+tomek"`.
#' @param ... Not used.
#' @return A model, to [predict][predict.steelyard_model] with, to
#'   [judge][evaluate.steelyard_model] and to [save][save_model]. It is plain data, so it survives
#'   [saveRDS()] and can be sent to a parallel worker.
#' @examples
#' fit(compare(case ~ age + induced + spontaneous, infert, models = "logistic", repeats = 1))
#' fit_model(case ~ age + induced + spontaneous, infert, model = "additive", aim = "recall=0.9")
#' @export
fit.steelyard_comparison <- function(object, ...) {
  refuse_dots(...)
  chosen <- object$recommendation
  if (is.null(chosen)) {
    refuse("this comparison recommends nothing; choose other models or methods")
  }
  training <- attr(object, "training")
  # The comparison has told what it noticed in the data.
  options <- c(training$options, chosen[c("model", "method", "expected")], is_checked = TRUE)
  fit_rows(training$rows, options)
}

#' @rdname fit.steelyard_comparison
#' @export
fit_model <- function(x, y = NULL, data = NULL, model = "blend", method = "none", pos_label = NULL,
                      groups = NULL, time = NULL, gap = NULL, sample_weight = NULL, metric = NULL,
                      scale = "auto", space = NULL, prune = "rows", aim = NULL, cost = NULL,
                      prevalence = NULL, monotone = NULL, trust = NULL, text = NULL, min_rows = 5,
                      random_state = 0, n_jobs = NULL) {
  rows <- training_rows(x, y, data, mget(by_row_arguments), metric)
  fit_rows(rows, mget(c("model", "method", fitting_options)))
}

fit_rows <- function(rows, options) {
  model <- new_model(native("fit", lay_out_training(rows, options)))
  # tidymodels expects the outcome's own levels, in their order, even those without rows.
  if (all(model$classes %in% levels(rows$y))) {
    model$levels <- levels(rows$y)
    model$is_ordered <- is.ordered(rows$y)
  }
  ids <- if (inherits(rows$x, "dist")) attr(rows$x, "Labels") else colnames(rows$x)
  if (rows$is_matrix && !anyDuplicated(ids)) {
    model$ids <- ids[model$prototypes]
  }
  model
}

new_model <- function(described) {
  described$levels <- sort(described$classes, method = "radix")
  structure(described, class = "steelyard_model")
}

#' @export
print.steelyard_model <- function(x, ...) {
  cat("A Steelyard model: ", x$model, ", with the method ", x$method, "\n", sep = "")
  cat("Classes: ", toString(x$classes, width = 80), "\n", sep = "")
  if (length(x$cut) == 1) {
    cat("It predicts '", x$classes[[1]], "' from a risk of ", signif(x$cut, 3), "\n", sep = "")
  }
  if (length(x$prototypes) > 0) {
    cat("Prototypes: ", length(x$prototypes), " of ", x$objects, " objects\n", sep = "")
  } else {
    cat("Columns: ", toString(x$columns, width = 80), "\n", sep = "")
  }
  invisible(x)
}
