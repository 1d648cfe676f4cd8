#' Predict new rows
#'
#' @param object A fitted model.
#' @param new_data Rows with the model's columns, in any order. For a model of dissimilarities,
#'   a matrix with a column for each training object, or for each of `object$prototypes`.
#' @param type `"class"` gives `.pred_class`, at the model's own cut. `"prob"` gives a `.pred_LEVEL`
#'   for each class. `"raw"` gives the columns of `steelyard predict`, and is the default with
#'   `reasons` or `top`.
#' @param reasons So many of the columns that raise a row's score most; or `"all"`, for what every
#'   column adds.
#' @param top Keeps only so many rows of the highest score, each with its `row` in `new_data`.
#' @param n_jobs Threads; by default one for each core.
#' @param ... Not used.
#' @return A tibble.
#' @examples
#' model <- fit_model(case ~ age + induced + spontaneous, infert, model = "logistic")
#' predict(model, infert[1:3, ], type = "prob")
#' predict(model, infert, top = 3, reasons = 2)
#' @export
predict.steelyard_model <- function(object, new_data, type = NULL, reasons = NULL, top = NULL,
                                    n_jobs = NULL, ...) {
  if (missing(new_data)) {
    refuse("give the rows to predict as `new_data`")
  }
  refuse_dots(...)
  types <- if (is.null(c(reasons, top))) c("class", "prob", "raw") else "raw"
  type <- c(type, types)[[1]]
  if (!type %in% types) {
    refuse("`type` must be one of: ", toString(dQuote(types, FALSE)))
  }
  x <- lay_out_new_rows(object, new_data, "new_data")
  arguments <- list(
    file = object$file, x = x, reasons = as_text(reasons), top = top, n_jobs = n_jobs
  )
  if (type == "raw") {
    return(new_tibble(native("list", arguments)$columns))
  }
  found <- native("predict", arguments)
  if (type == "class") {
    classes <- object$classes[found$classes]
    classes <- factor(classes, object$levels, ordered = isTRUE(object$is_ordered))
    return(new_tibble(list(.pred_class = classes)))
  }
  if (is.null(found$probabilities)) {
    refuse(object$model, " has no probabilities; use type = \"raw\", or the method \"calibrate\"")
  }
  by_class <- matrix(found$probabilities, nrow = length(object$classes))
  of_level <- function(level) colSums(by_class[object$classes == level, , drop = FALSE])
  new_tibble(stats::setNames(lapply(object$levels, of_level), paste0(".pred_", object$levels)))
}
