#' Find whether to rebalance, which model and cut to use, and how well they will do
#'
#' Runs every model with every method on the same splits. See [steelyard-package] for how columns
#' are read, and for how the positive class differs from that of `glm` and yardstick.
#'
#' @param x A formula such as `class ~ . - id`; a data frame, matrix or `dgCMatrix` of features; or
#'   a `dist` or square matrix of dissimilarities.
#' @param y The labels or, after a formula, the data. Rows without a label are left out.
#' @param data A data frame, for a formula.
#' @param models Specs such as `c("logistic", "knn:k=3")`. By default, those that suit the data.
#' @param methods Specs such as `c("none", "weight", "smote")`. By default, a list for each model.
#' @param pos_label The positive class; by default the rarer of two. All others then count as one.
#'   Without it, each of more than two classes is its own.
#' @param groups A column's name, or a value for each row. Rows with equal values, such as one
#'   patient's, stay on one side of every split.
#' @param time The same, of numbers or dates. Splits then train on the past.
#' @param gap With `time`, the least time between training and test rows, such as `"30d"`.
#' @param sample_weight The same, of the rows' own weights in fitting and in judging.
#' @param cv Your own splits: an rsample `rset`, or a list of pairs of training and test rows.
#' @param test Rows to judge on, after training on all the others: a data frame for a formula, or
#'   else `list(x, y)`.
#' @param folds,holdout,repeats The parts of each cross-validation; or the share of rows to test
#'   on; and how often the rows are divided afresh, by default 10 and fewer on large data.
#' @param metric `"euclidean"`, `"manhattan"`, `"chebyshev"`, `"cosine"`, `"gower"`, `"braycurtis"`,
#'   `"jaccard"` or `"precomputed"`. By default the last for a `dist` or a square matrix with zeros
#'   on its diagonal, and otherwise the first.
#' @param scale `"auto"`, `"zscore"`, `"minmax"` or `"none"`.
#' @param space What stands for an object: `"features"`, `"dissimilarity"` or `"direct"`.
#' @param prune Whether selectors remove `"rows"`, `"columns"` or `"both"`.
#' @param aim What the cut should achieve, such as `"f1"`, `"recall=0.9"` or `"flag=0.05"`. By
#'   default, balanced accuracy.
#' @param cost In place of `aim`, the false alarms that a missed positive is worth.
#' @param prevalence The population's share of positives, to which probabilities are moved.
#' @param monotone Columns with which the risk may only fall or rise: `c(income = "-", debt = "+")`.
#' @param trust Columns to take as they are, whatever the checks find in them; or `"all"`.
#' @param text Columns of free text. Those that hold sentences need not be named.
#' @param min_rows A model of a table holds no row, extreme or name of fewer rows than this.
#' @param random_state The root of every random choice. `set.seed()` has no effect.
#' @param n_jobs Threads; by default one for each core. Results do not depend on it.
#'
#' @return A [comparison][print.steelyard_comparison], with the elements of
#'   `steelyard compare --json`, among them `recommendation`, `results` and `verdicts`. It also
#'   holds the rows, for [fit()][fit.steelyard_comparison]; a fitted model does not.
#' @examples
#' comparison <- compare(case ~ age + spontaneous, infert, models = "logistic", repeats = 1)
#' comparison
#' comparison$recommendation$expected$auc
#'
#' compare(dist(iris[1:4]), iris$Species, pos_label = "virginica", models = "knn", repeats = 1)
#' @export
compare <- function(x, y = NULL, data = NULL, models = NULL, methods = NULL, pos_label = NULL,
                    groups = NULL, time = NULL, gap = NULL, sample_weight = NULL, cv = NULL,
                    test = NULL, folds = 5, holdout = NULL, repeats = NULL, metric = NULL,
                    scale = "auto", space = NULL, prune = "rows", aim = NULL, cost = NULL,
                    prevalence = NULL, monotone = NULL, trust = NULL, text = NULL, min_rows = 5,
                    random_state = 0, n_jobs = NULL) {
  given <- names(Filter(Negate(is.null), mget(c("cv", "test", "holdout", "repeats"))))
  if (length(given) > 1 && given[[1]] %in% c("cv", "test")) {
    refuse("`", given[[1]], "` sets the splits by itself; leave out `", given[[2]], "`")
  }
  by_row <- mget(by_row_arguments)
  rows <- training_rows(x, y, data, by_row, metric)
  options <- mget(fitting_options)
  plan <- c(mget(c("models", "methods", "folds", "holdout", "repeats")), call = shown(match.call()))
  compared <- rows
  if (!is.null(cv)) {
    plan$cv <- lay_out_splits(cv, rows$x)
  }
  if (!is.null(test)) {
    compared <- with_test_rows(rows, test_rows(test, list(x, y), by_row))
    plan$test_rows <- length(compared$y) - length(rows$y)
  }
  found <- native("compare", c(lay_out_training(compared, options), plan))
  structure(
    found$details,
    shown = found[c("text", "full_text", "html")],
    training = list(rows = rows, options = options),
    class = "steelyard_comparison"
  )
}

fitting_options <- c(
  "pos_label", "gap", "metric", "scale", "space", "prune", "aim", "cost", "prevalence", "monotone",
  "trust", "text", "min_rows", "random_state", "n_jobs"
)

# The call, for the report. Under do.call() it holds the data themselves, which must not be shown.
shown <- function(call) {
  is_brief <- function(one) is.language(one) || (is.atomic(one) && length(one) < 10)
  arguments <- lapply(as.list(call)[-1], function(one) if (is_brief(one)) one else quote(...))
  deparse1(as.call(c(quote(compare), arguments)))
}

lay_out_splits <- function(cv, x) {
  if (inherits(cv, "rset")) {
    divided <- cv$splits[[1]]$data
    is_same <- function(name) {
      isTRUE(all.equal(divided[[name]], x[, name], check.attributes = FALSE))
    }
    shared <- intersect(names(divided), colnames(x))
    if (nrow(divided) != count_rows(x) || !all(vapply(shared, is_same, logical(1)))) {
      refuse("`cv` divides other rows; make it from the rows that have a label, in the same order")
    }
    cv <- lapply(cv$splits, function(split) list(split$in_id, rsample::complement(split)))
  }
  if (!is.list(cv) || length(cv) == 0 || any(lengths(cv) != 2)) {
    refuse("`cv` must be an rset, or a list of pairs of rows; for a number of parts, use `folds`")
  }
  lapply(cv, function(split) list(train = split[[1]], test = split[[2]]))
}

test_rows <- function(test, inputs, by_row) {
  if (any(lengths(by_row) > 1)) {
    refuse("with `test`, give `groups`, `time` and `sample_weight` as the names of columns")
  }
  formula <- Find(function(one) inherits(one, "formula"), inputs)
  if (!is.null(formula)) {
    if (!all(all.vars(formula[[2]]) %in% colnames(test))) {
      refuse("`test` must be a data frame that has the outcome, ", deparse1(formula[[2]]))
    }
    return(without_unlabelled(labelled_rows(formula, test, NULL, by_row)))
  }
  if (!is.list(test) || is.data.frame(test) || length(test) != 2) {
    refuse("without a formula, `test` must be list(x, y)")
  }
  without_unlabelled(labelled_rows(test[[1]], test[[2]], NULL, by_row))
}

with_test_rows <- function(rows, test) {
  if (rows$is_matrix) {
    refuse("for dissimilarities, give the whole matrix, and name the test objects in `cv`")
  }
  if (!all(colnames(rows$x) %in% colnames(test$x))) {
    refuse("`test` lacks the columns ", toString(setdiff(colnames(rows$x), colnames(test$x))))
  }
  later <- if (is.null(colnames(rows$x))) test$x else test$x[, colnames(rows$x), drop = FALSE]
  rows$x <- rbind(rows$x, later)
  labels <- c(spelled(rows$y), spelled(test$y))
  rows$y <- if (is.factor(rows$y)) factor(labels) else labels
  for (argument in intersect(by_row_arguments, names(rows))) {
    rows[[argument]] <- c(rows[[argument]], test[[argument]])
  }
  rows
}
