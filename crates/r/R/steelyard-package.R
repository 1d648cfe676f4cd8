#' Classification when one class is rare
#'
#' [compare()] answers whether to rebalance, which model and cut to use, and how well they will do.
#' [fit()][fit.steelyard_comparison] then fits that model, which can
#' [predict][predict.steelyard_model], be [judged and explained][evaluate.steelyard_model], and be
#' [saved or exported][save_model]. `vignette("steelyard")` goes through the whole job.
#'
#' @section The positive class:
#' The positive class is the rarer of two, unless `pos_label` names one. Recall, precision, costs
#' and odds ratios all speak of it, whatever the order of a factor's levels. That differs from
#' [glm()], which models the second level, and from yardstick, whose event is the first unless
#' `event_level = "second"`. The columns of `predict(type = "prob")` are named by level, so they
#' suit both.
#'
#' @section Columns:
#' Factors and logicals are categories. `Date` and `POSIXct` are dates, the latter in UTC. A
#' character column is read as the `steelyard` command reads a file's: as categories, free text,
#' amounts or dates. `NA` is a gap. A column from haven is categories if all its values have labels,
#' and otherwise numbers. A `dgCMatrix` stays sparse.
#'
#' @section Conditions:
#' A refusal is an error of class `steelyard_error`. What was mended or noticed in the data is a
#' warning of class `steelyard_notice`.
#'
#' @useDynLib steelyard, .registration = TRUE, .fixes = "C_"
#' @importFrom stats predict update
#' @keywords internal
"_PACKAGE"

#' @importFrom generics fit
#' @export
generics::fit

#' @importFrom generics evaluate
#' @export
generics::evaluate

#' @importFrom generics explain
#' @export
generics::explain
