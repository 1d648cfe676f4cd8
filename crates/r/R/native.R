# Runs a job in Rust, and signals its notices.
native <- function(job, arguments) {
  force(arguments)
  result <- tryCatch(
    .Call(C_steelyard_call, job, in_utf8(arguments)), # nolint: object_usage_linter.
    error = function(error) refuse(in_r_syntax(conditionMessage(error)))
  )
  for (notice in result$notices) {
    notify(in_r_syntax(notice))
  }
  result$notices <- NULL
  result
}

refuse <- function(...) {
  stop(errorCondition(paste0(...), class = "steelyard_error"))
}

notify <- function(...) {
  warning(warningCondition(paste0(...), class = "steelyard_notice"))
}

# Rust writes rows, gaps and lists of columns as Python does.
in_r_syntax <- function(message) {
  rows <- gregexpr("(?<= on row )[0-9]+", message, perl = TRUE)
  regmatches(message, rows) <- list(spelled(as.numeric(regmatches(message, rows)[[1]]) + 1))
  message <- gsub("(make it|with) NaN", "\\1 NA", message)
  gsub("trust=\\[(\".*?\")\\]", "trust=c(\\1)", message, perl = TRUE)
}

in_utf8 <- function(value) {
  if (is.list(value)) {
    return(lapply(value, in_utf8))
  }
  if (!is.character(value)) {
    return(value)
  }
  value <- enc2utf8(value)
  if (!all(validUTF8(value))) {
    refuse("some text is not in the encoding that R takes it to have; convert it with iconv()")
  }
  value
}

# A method of a generic must have dots, where a misspelled argument would be lost.
refuse_dots <- function(...) {
  if (...length() > 0) {
    refuse("there is no argument ", toString(sprintf("`%s`", c(...names(), "...")[[1]])))
  }
}

as_text <- function(value) {
  if (!is.null(value)) spelled(value)
}

# As a file would have them: 100000, and not 1e+05.
spelled <- function(values) {
  if (is.numeric(values)) sprintf("%.15g", as.double(values)) else as.character(values)
}

as_path <- function(path) {
  if (is.character(path)) path.expand(path) else path
}

as_pairs <- function(named) {
  if (!is.null(named)) list(names = names(named), values = spelled(unlist(named)))
}

new_tibble <- function(columns) {
  structure(list2DF(columns), class = c("tbl_df", "tbl", "data.frame"))
}
