# Data frames, matrices and their columns, laid out for src/rust/rows.rs.

is_sparse <- function(x) {
  isS4(x) && methods::is(x, "sparseMatrix")
}

count_rows <- function(x) {
  if (inherits(x, "dist")) attr(x, "Size") else nrow(x)
}

take_rows <- function(x, rows, is_matrix) {
  if (is_matrix) as.matrix(x)[rows, rows, drop = FALSE] else x[rows, , drop = FALSE]
}

# `x` as a plain data frame, unless it is a matrix or a `dist`.
as_rows <- function(x, argument) {
  if (is.data.frame(x)) {
    return(as.data.frame(x))
  }
  if (!is.matrix(x) && !is_sparse(x) && !inherits(x, "dist")) {
    refuse("`", argument, "` must be a data frame, a matrix or a dist")
  }
  x
}

holds_dissimilarities <- function(x, metric) {
  is_square <- is.matrix(x) && is.numeric(x) && nrow(x) == ncol(x)
  if (identical(metric, "precomputed") && !is_square && !inherits(x, "dist")) {
    refuse("`metric = \"precomputed\"` needs a dist or a square numeric matrix")
  }
  inherits(x, "dist") || identical(metric, "precomputed") ||
    (is.null(metric) && is_square && isTRUE(all(diag(x) == 0)))
}

lay_out_dissimilarities <- function(x) {
  list(dissimilarities = as.double(x), is_dist = inherits(x, "dist"))
}

# `categorical` are the places of a fitted model's columns that have levels, and NULL in training.
lay_out_table <- function(x, categorical = NULL) {
  names <- if (is.null(colnames(x))) paste0("x", seq_len(ncol(x))) else colnames(x)
  if (is_sparse(x)) {
    by_row <- Matrix::t(x)
    for (class in c("CsparseMatrix", "generalMatrix", "dMatrix")) {
      by_row <- methods::as(by_row, class)
    }
    return(list(names = names, sparse = list(p = by_row@p, i = by_row@i, x = by_row@x)))
  }
  columns <- lapply(seq_len(ncol(x)), function(place) {
    column <- if (is.matrix(x)) x[, place] else x[[place]]
    is_categorical <- if (!is.null(categorical)) place %in% categorical
    column <- without_labels(column, is_categorical)
    if (isTRUE(is_categorical) && is.numeric(column)) {
      return(lay_out_levels(column))
    }
    lay_out_column(column, names[[place]])
  })
  factors <- which(vapply(columns, function(column) isTRUE(column$is_factor), logical(1)))
  list(names = names, rows = nrow(x), columns = columns, factors = factors)
}

# A column from haven as a factor of its labels, or as its bare values.
without_labels <- function(column, is_categorical = NULL) {
  if (!inherits(column, "haven_labelled")) {
    return(column)
  }
  values <- as.vector(unclass(column))
  # SPSS lets values stand for gaps.
  range <- attr(column, "na_range")
  is_in_range <- if (is.null(range)) FALSE else values >= range[[1]] & values <= range[[2]]
  values[values %in% attr(column, "na_values") | is_in_range] <- NA
  labels <- attr(column, "labels")
  named <- names(labels)[match(values, labels)]
  if (is.null(is_categorical)) {
    is_categorical <- !anyNA(named[!is.na(values)])
  }
  if (!is_categorical || is.null(labels)) {
    return(values)
  }
  factor(ifelse(is.na(values), NA, ifelse(is.na(named), spelled(values), named)))
}

lay_out_column <- function(column, name) {
  if (inherits(column, "POSIXlt")) {
    column <- as.POSIXct(column)
  }
  if (!is.atomic(column) || NCOL(column) > 1 || is.complex(column) || is.raw(column)) {
    refuse("column '", name, "' must hold numbers, factors, text, logicals or dates; leave it out")
  }
  if (inherits(column, "difftime")) {
    column <- as.double(column, units = "secs")
  }
  if (is.numeric(column)) list(values = as.double(column)) else lay_out_levels(column)
}

# The values that occur, as text, and each row's place among them.
lay_out_levels <- function(column) {
  levels <- unique(column[!is.na(column)])
  spellings <- if (inherits(levels, "POSIXct")) {
    format(levels, "%Y-%m-%d %H:%M:%S", tz = "UTC")
  } else {
    spelled(levels)
  }
  # addNA() makes a category of the gaps.
  spellings[is.na(spellings)] <- "(missing)"
  distinct <- unique(spellings)
  values <- match(spellings, distinct)[match(unclass(column), unclass(levels))]
  list(values = values, levels = distinct, is_factor = is.factor(column))
}

# New rows, with just the columns of a fitted model in its order.
lay_out_new_rows <- function(model, x, argument) {
  x <- as_rows(x, argument)
  if (length(model$prototypes) > 0) {
    return(lay_out_new_objects(model, as.matrix(x), argument))
  }
  if (is.null(colnames(x)) && identical(ncol(x), length(model$columns))) {
    return(lay_out_table(x, model$categorical))
  }
  places <- match(model$columns, make.unique(as.character(colnames(x))))
  if (anyNA(places)) {
    absent <- toString(utils::head(model$columns[is.na(places)], 10))
    refuse("`", argument, "` lacks the model's columns: ", absent)
  }
  lay_out_table(x[, places, drop = FALSE], model$categorical)
}

lay_out_new_objects <- function(model, x, argument) {
  if (!is.null(model$ids) && all(model$ids %in% colnames(x))) {
    x <- x[, model$ids, drop = FALSE]
  } else if (ncol(x) == model$objects) {
    x <- x[, model$prototypes, drop = FALSE]
  }
  if (!is.numeric(x) || ncol(x) != length(model$prototypes)) {
    refuse(
      "`", argument, "` must be dissimilarities to the ", model$objects, " training objects, ",
      "or to the ", length(model$prototypes), " prototypes"
    )
  }
  list(dissimilarities = as.double(t(x)), rows = nrow(x))
}
