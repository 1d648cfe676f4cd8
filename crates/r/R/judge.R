#' Judge, explain or update a fitted model
#'
#' `evaluate()` gives a model's figures, with intervals, on labelled rows that it was not fitted
#' on. `explain()` gives its coefficients or curves and, with labelled rows, each column's
#' importance; `summary()` does too, and `coef()` gives the coefficients alone.
#' `update()` calibrates it on such rows and sets its cut again, without a new fit.
#'
#' @inheritParams compare
#' @param x,object A fitted model.
#' @param data Rows with the model's columns.
#' @param y Their labels; by default the column of `data` that held them in training.
#' @param groups,sample_weight A column's name, or a value for each row. Groups widen the intervals.
#' @param by The same. It adds the figures of each of its values.
#' @param report Where to write an HTML page.
#' @param reference The levels that odds ratios are set against, such as `c(sex = "male")`.
#' @param aim A new aim, such as `"flag=0.05"`. By default, the model's own.
#' @param ... Not used.
#' @return `update()` gives a model. The others give a list with the keys of the command's JSON,
#'   which prints as the command's text.
#' @examples
#' later <- seq(1, nrow(infert), by = 3)
#' model <- fit_model(case ~ age + induced + spontaneous, infert[-later, ], model = "logistic")
#' evaluate(model, infert[later, ], by = "education")
#' explain(model)
#' update(model, infert[later, ], aim = "recall=0.9")
#' @export
evaluate.steelyard_model <- function(x, data, y = NULL, groups = NULL, sample_weight = NULL,
                                     cost = NULL, prevalence = NULL, by = NULL, report = NULL,
                                     ...) {
  refuse_dots(...)
  is_column <- is.character(by) && length(by) == 1
  subgroups <- if (is_column) column_named(by, as_rows(data, "data"), "by") else by
  if (!is.null(subgroups)) {
    subgroups <- without_labels(subgroups)
    subgroups <- ifelse(is.na(subgroups), "", spelled(subgroups))
  }
  arguments <- lay_out_for_model(x, data, y, mget(c("groups", "sample_weight")), subgroups)
  name <- if (is_column) by else if (!is.null(by)) "group"
  options <- list(cost = cost, prevalence = prevalence, by = name, report = as_path(report))
  findings(native("evaluate", c(arguments, options)))
}

#' @rdname evaluate.steelyard_model
#' @rawNamespace S3method(dplyr::explain, steelyard_model)
#' @export
explain.steelyard_model <- function(x, data = NULL, y = NULL, reference = NULL, random_state = 0,
                                    ...) {
  refuse_dots(...)
  arguments <- if (is.null(data)) list(file = x$file) else lay_out_for_model(x, data, y)
  options <- list(reference = as_pairs(reference), random_state = random_state)
  findings(native("explain", c(arguments, options)))
}

#' @export
summary.steelyard_model <- function(object, ...) {
  explain(object, ...)
}

#' @exportS3Method stats::coef
coef.steelyard_model <- function(object, ...) {
  found <- explain(object, ...)
  if (length(found$terms) == 0 || length(object$classes) > 2) {
    refuse("only a linear model of two classes has one coefficient for each term; use explain()")
  }
  name <- function(term) paste0(term$column, term$level)
  slopes <- vapply(found$terms, `[[`, numeric(1), "coefficient")
  c("(Intercept)" = found$intercept, stats::setNames(slopes, vapply(found$terms, name, "")))
}

#' @rdname evaluate.steelyard_model
#' @export
update.steelyard_model <- function(object, data, y = NULL, aim = NULL, cost = NULL,
                                   prevalence = NULL, sample_weight = NULL, ...) {
  refuse_dots(...)
  arguments <- lay_out_for_model(object, data, y, list(sample_weight = sample_weight))
  updated <- native("update", c(arguments, mget(c("aim", "cost", "prevalence"))))
  object[names(updated)] <- updated
  object
}
