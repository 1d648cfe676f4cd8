#' Rebalance the training rows in a recipe
#'
#' Applies any of Steelyard's methods that change rows, measuring distances on all the predictors.
#' They may be of any type, and may have gaps. A synthetic row takes its other columns from the row
#' that it grew from. As themis's steps are, it is skipped on new data.
#'
#' @inheritParams compare
#' @param recipe A recipe.
#' @param ... The one column of classes.
#' @param method A spec such as `"smote"`, `"under:ratio=2"`, `"tomek"` or `"smote+wilson"`. It can
#'   be tuned; see [method_choice()].
#' @param metric,scale How far apart rows are, and how numeric columns are scaled for that.
#' @param seed The root of its random choices.
#' @param skip Whether to leave new data as they are, which is nearly always right.
#' @param id What tells the step from others.
#' @return The recipe, with the step added.
#' @examplesIf requireNamespace("recipes", quietly = TRUE)
#' recipes::recipe(case ~ age + induced + spontaneous, infert) |>
#'   step_rebalance(case, method = "smote") |>
#'   recipes::prep() |>
#'   recipes::bake(new_data = NULL)
#' @export
step_rebalance <- function(recipe, ..., method = "smote", pos_label = NULL, metric = "euclidean",
                           scale = "auto", seed = sample.int(10^5, 1), skip = TRUE,
                           id = recipes::rand_id("rebalance")) {
  step <- recipes::step(
    subclass = "rebalance", terms = rlang::enquos(...), role = NA, trained = FALSE, column = NULL,
    predictors = NULL, method = method, pos_label = pos_label, metric = metric, scale = scale,
    seed = seed, skip = skip, id = id
  )
  recipes::add_step(recipe, step)
}

# nolint start: object_name_linter. lintr does not know the generics of suggested packages.

#' @exportS3Method recipes::prep
prep.step_rebalance <- function(x, training, info = NULL, ...) {
  column <- unname(recipes::recipes_eval_select(x$terms, training, info))
  if (length(column) != 1) {
    refuse("step_rebalance() needs just one column of classes")
  }
  x$column <- column
  x$predictors <- setdiff(info$variable[info$role %in% "predictor"], column)
  x$trained <- TRUE
  x
}

#' @exportS3Method recipes::bake
bake.step_rebalance <- function(object, new_data, ...) {
  rows <- list(x = new_data[object$predictors], y = new_data[[object$column]], is_matrix = FALSE)
  if (anyNA(rows$y)) {
    refuse("column '", object$column, "' has missing labels; leave those rows out first")
  }
  options <- c(object[c("method", "pos_label", "metric", "scale")], random_state = object$seed)
  arguments <- lay_out_training(rows, options)
  found <- native("resample", arguments)
  result <- new_data[c(found$rows, found$origins), , drop = FALSE]
  synthetic <- length(found$rows) + seq_along(found$origins)
  for (place in seq_along(object$predictors)[length(synthetic) > 0]) {
    name <- object$predictors[[place]]
    cells <- found$cells[[place]]
    if (!is.null(arguments$x$columns[[place]]$levels)) {
      # These are rows that hold the values.
      result[[name]][synthetic] <- new_data[[name]][cells]
    } else if (!is.object(result[[name]])) {
      result[[name]][synthetic] <- methods::as(cells, typeof(result[[name]]))
    }
  }
  result
}

#' @exportS3Method generics::tidy
tidy.step_rebalance <- function(x, ...) {
  terms <- if (x$trained) x$column else recipes::sel2char(x$terms)
  new_tibble(list(terms = terms, id = rep(x$id, length(terms))))
}

#' @exportS3Method generics::tunable
tunable.step_rebalance <- function(x, ...) {
  new_tibble(list(
    name = "method", call_info = list(list(pkg = "steelyard", fun = "method_choice")),
    source = "recipe", component = "step_rebalance", component_id = x$id
  ))
}

#' @exportS3Method generics::required_pkgs
required_pkgs.step_rebalance <- function(x, ...) {
  "steelyard"
}

# nolint end

#' @export
print.step_rebalance <- function(x, width = max(20, options()$width - 26), ...) {
  title <- paste0("Rebalancing (", format(x$method), ") based on ")
  recipes::print_step(x$column, x$terms, x$trained, title, width)
  invisible(x)
}
