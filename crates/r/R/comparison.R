#' Look at a comparison
#'
#' `print()` gives the answer, and `summary()` all the evidence. `as.data.frame()` has a row for
#' each model and method, with each metric's mean and standard deviation over the splits. `plot()`
#' draws those for one metric. `report()` shows the whole report in the viewer or a browser, or
#' writes it as one HTML page. In an HTML document, knitr shows the report too.
#'
#' @param x,object What [compare()] gave.
#' @param metric A column of `as.data.frame(x)`, such as `"auc"`. By default, what was aimed at.
#' @param path Where to write the report, in place of showing it.
#' @param row.names,optional Not used.
#' @param ... For `plot()`, arguments of [graphics::dotchart()].
#' @return `as.data.frame()` gives a data frame, and `report()` the page's path.
#' @examples
#' comparison <- compare(case ~ age + induced + spontaneous, infert, models = "lda", repeats = 1)
#' summary(comparison)
#' as.data.frame(comparison)[c("model", "method", "auc", "auc_sd")]
#' plot(comparison)
#' report(comparison, tempfile(fileext = ".html"))
#' @export
print.steelyard_comparison <- function(x, ...) {
  cat(attr(x, "shown")$text)
  invisible(x)
}

#' @rdname print.steelyard_comparison
#' @export
summary.steelyard_comparison <- function(object, ...) {
  findings(list(details = object[names(object)], text = attr(object, "shown")$full_text))
}

#' @rdname print.steelyard_comparison
#' @export
as.data.frame.steelyard_comparison <- function(x, row.names = NULL, optional = FALSE, ...) { # nolint: object_name_linter, line_length_linter.
  of_arms <- function(path, absent) {
    find <- function(arm) c(Reduce(`[[`, path, arm), absent)[[1]]
    vapply(x$results, find, absent)
  }
  table <- sapply(c("model", "method", "status"), of_arms, NA_character_, simplify = FALSE)
  for (metric in unique(unlist(lapply(x$results, function(arm) names(arm$metrics))))) {
    table[[metric]] <- of_arms(c("metrics", metric, "mean"), NA_real_)
    table[[paste0(metric, "_sd")]] <- of_arms(c("metrics", metric, "sd"), NA_real_)
  }
  table$reason <- of_arms("reason", NA_character_)
  list2DF(table)
}

#' @rdname print.steelyard_comparison
#' @export
plot.steelyard_comparison <- function(x, metric = NULL, ...) {
  table <- as.data.frame(x)
  if (is.null(metric)) {
    metric <- c(intersect(x$recommendation$aim, names(table)), "auc")[[1]]
  }
  if (!is.numeric(table[[metric]])) {
    refuse("`metric` must be one of ", toString(names(x$results[[1]]$metrics)))
  }
  table <- table[order(table[[metric]], na.last = NA), ]
  mean <- table[[metric]]
  low <- mean - table[[paste0(metric, "_sd")]]
  high <- mean + table[[paste0(metric, "_sd")]]
  is_chosen <- table$model %in% x$recommendation$model & table$method %in% x$recommendation$method
  chart <- list(
    x = mean,
    labels = paste(table$model, table$method, sep = ", "),
    pch = ifelse(is_chosen, 19, 1),
    xlim = range(mean, low, high, na.rm = TRUE),
    xlab = paste(gsub("_", " ", metric), "(mean and SD; filled is recommended)")
  )
  do.call(graphics::dotchart, utils::modifyList(chart, list(...)))
  graphics::segments(low, seq_along(mean), high)
  invisible(x)
}

#' @rdname print.steelyard_comparison
#' @export
report <- function(x, path = NULL) {
  if (!inherits(x, "steelyard_comparison")) {
    refuse("`x` must be what compare() gave")
  }
  file <- if (is.null(path)) tempfile(fileext = ".html") else path
  native("write", list(path = as_path(file), text = attr(x, "shown")$html))
  if (is.null(path)) {
    getOption("viewer", utils::browseURL)(file)
  }
  invisible(file)
}

#' @exportS3Method knitr::knit_print
knit_print.steelyard_comparison <- function(x, ...) { # nolint: object_name_linter, object_length_linter, line_length_linter.
  if (!knitr::is_html_output(excludes = c("markdown", "gfm"))) {
    return(print(x))
  }
  page <- attr(x, "shown")$html
  escapes <- c("&" = "&amp;", "\"" = "&quot;", "<" = "&lt;", "\n" = "&#10;")
  for (character in names(escapes)) {
    page <- gsub(character, escapes[[character]], page, fixed = TRUE)
  }
  # A frame keeps the page's styles and the document's apart.
  knitr::raw_html(paste0(
    '<iframe sandbox title="Steelyard report" style="width:100%;height:45rem;border:0" srcdoc="',
    page, '"></iframe>'
  ))
}

# A list with the keys of the command's JSON, which prints as the command's text.
findings <- function(found) {
  structure(found$details, text = found$text, class = "steelyard_findings")
}

#' @export
print.steelyard_findings <- function(x, ...) {
  cat(attr(x, "text"))
  invisible(x)
}
