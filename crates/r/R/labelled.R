# Labelled rows, from a formula with its data or from `x` and `y`.

# The features `x`, the labels `y` with the `label` that names them, and the `by_row` arguments,
# each of which is a column's name or a value for each row.
labelled_rows <- function(x, y, data, by_row = list()) {
  formula <- Find(function(one) inherits(one, "formula"), list(x, y))
  if (is.null(formula)) {
    data <- as_rows(x, "x")
    rows <- list(x = data, y = y)
  } else {
    if (is.null(data)) {
      data <- if (inherits(x, "formula")) y else x
    }
    data <- as_rows(data, "data")
    rows <- from_formula(formula, data)
  }
  for (argument in names(by_row)) {
    given <- by_row[[argument]]
    if (is.character(given) && length(given) == 1) {
      rows[[argument]] <- column_named(given, data, argument)
      # As in the command, the date that orders the rows is a feature too.
      if (argument != "time" || is.numeric(rows[[argument]])) {
        rows$x <- rows$x[, colnames(rows$x) != given, drop = FALSE]
      }
    } else {
      rows[[argument]] <- given
    }
  }
  for (argument in c("y", intersect(names(by_row), names(rows)))) {
    if (!is.atomic(rows[[argument]]) || length(rows[[argument]]) != count_rows(data)) {
      refuse("`", argument, "` must have one value for each of the ", count_rows(data), " rows")
    }
  }
  rows$y <- without_labels(rows$y, is_categorical = TRUE)
  if (is.factor(rows$y)) {
    rows$y <- factor(rows$y, levels(rows$y), exclude = NA)
  }
  rows
}

column_named <- function(name, data, argument) {
  if (!name %in% colnames(data)) {
    refuse("`", argument, "` names the column '", name, "', which the data lack")
  }
  data[, name]
}

from_formula <- function(formula, data) {
  if (length(formula) != 3 || !is.data.frame(data)) {
    refuse("a formula needs the outcome on its left, as in class ~ ., and a data frame as `data`")
  }
  names(data) <- make.unique(names(data))
  outcome <- formula[[2]]
  if (is.name(outcome)) {
    column_named(as.character(outcome), data, "formula")
  }
  features <- columns_in(formula[[3]], data, dot = setdiff(names(data), all.vars(outcome)))
  list(
    x = data[intersect(names(data), features)],
    y = eval(outcome, data, environment(formula)),
    label = if (is.name(outcome)) as.character(outcome)
  )
}

# A model file knows its columns by name, and so could not carry a transformation.
columns_in <- function(term, data, dot) {
  if (identical(term, quote(.))) {
    return(dot)
  }
  if (is.name(term)) {
    column_named(as.character(term), data, "formula")
    return(as.character(term))
  }
  operator <- if (is.call(term)) deparse1(term[[1]]) else ""
  if (!(operator == "(" || (operator %in% c("+", "-") && length(term) == 3))) {
    refuse(
      "the formula may only add and subtract columns, and not ", deparse1(term),
      "; make that column first, or use a recipe"
    )
  }
  parts <- lapply(as.list(term)[-1], columns_in, data = data, dot = dot)
  if (operator == "-") setdiff(parts[[1]], parts[[2]]) else unique(unlist(parts))
}

by_row_arguments <- c("groups", "time", "sample_weight")

without_unlabelled <- function(rows, is_matrix = FALSE) {
  kept <- which(!is.na(rows$y))
  if (length(kept) == length(rows$y)) {
    return(rows)
  }
  notify("rows without a label are left out: ", length(rows$y) - length(kept))
  rows$x <- take_rows(rows$x, kept, is_matrix)
  for (name in intersect(c("y", "subgroups", by_row_arguments), names(rows))) {
    rows[[name]] <- rows[[name]][kept]
  }
  rows
}

# The labels, and whatever else is known of each row.
lay_out_target <- function(rows) {
  for (argument in by_row_arguments) {
    if (anyNA(rows[[argument]])) {
      refuse("`", argument, "` has missing values; leave those rows out")
    }
  }
  list(
    y = lay_out_levels(rows$y),
    label = rows$label,
    groups = if (!is.null(rows$groups)) match(rows$groups, unique(rows$groups)),
    time = in_days(rows$time),
    sample_weight = if (!is.factor(rows$sample_weight)) unclass(rows$sample_weight) else "a factor"
  )
}

in_days <- function(time) {
  if (is.character(time) || is.factor(time)) {
    refuse("`time` must be numbers or dates; convert text with as.Date()")
  }
  if (inherits(time, "POSIXct")) as.double(time) / 86400 else unclass(time)
}

# The arguments of a job that learns from `rows`.
lay_out_training <- function(rows, options) {
  options$pos_label <- as_text(options$pos_label)
  options$gap <- as_text(options$gap)
  options$monotone <- as_pairs(options$monotone)
  x <- if (rows$is_matrix) lay_out_dissimilarities(rows$x) else lay_out_table(rows$x)
  c(list(x = x), lay_out_target(rows), options)
}

training_rows <- function(x, y, data, by_row, metric) {
  rows <- labelled_rows(x, y, data, by_row)
  rows$is_matrix <- holds_dissimilarities(rows$x, metric)
  without_unlabelled(rows, rows$is_matrix)
}

# The arguments of a job that gives a fitted model labelled rows.
lay_out_for_model <- function(model, data, y, by_row = list(), subgroups = NULL) {
  data <- as_rows(data, "data")
  if (is.null(y)) {
    if (!isTRUE(model$label %in% colnames(data))) {
      refuse("`data` lacks the column of labels; give them as `y`")
    }
    y <- data[, model$label]
  }
  rows <- labelled_rows(data, y, NULL, by_row)
  rows$x <- data
  rows$subgroups <- subgroups
  rows <- without_unlabelled(rows)
  x <- lay_out_new_rows(model, rows$x, "data")
  c(list(file = model$file, x = x, subgroups = rows$subgroups), lay_out_target(rows))
}
