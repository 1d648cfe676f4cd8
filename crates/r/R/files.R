#' Save, load or export a model
#'
#' `save_model()` and `load_model()` use the model files of the `steelyard` command and of Python.
#' `export_model()` gives a model as one SQL query, or as an ONNX graph. A failure leaves any old
#' file whole.
#'
#' @param model A fitted model.
#' @param path The file.
#' @param format `"sql"` or `"onnx"`; by default the first, unless `path` ends in `.onnx`.
#' @param table The table that the query scores.
#' @param dialect `"duckdb"`, `"sqlite"`, `"postgres"` or `"spark"`.
#' @param keep Columns that the query carries into its result.
#' @return `load_model()` gives a model. `export_model()` gives the query as a string, or the graph
#'   as a raw vector.
#' @examples
#' model <- fit_model(case ~ age + spontaneous, infert, model = "logistic")
#' path <- tempfile(fileext = ".json")
#' save_model(model, path)
#' load_model(path)
#' cat(export_model(model, "sql", table = "patients", dialect = "sqlite"))
#' @export
save_model <- function(model, path) {
  native("save", list(file = file_of(model), path = as_path(path)))
  invisible(model)
}

#' @rdname save_model
#' @export
load_model <- function(path) {
  new_model(native("load", list(path = as_path(path))))
}

#' @rdname save_model
#' @export
export_model <- function(model, format = NULL, table = NULL, dialect = "duckdb", keep = NULL,
                         path = NULL) {
  if (is.null(format)) {
    format <- if (any(grepl("\\.onnx$", path, ignore.case = TRUE))) "onnx" else "sql"
  }
  options <- list(format = format, table = table, dialect = dialect, keep = keep)
  bytes <- native("export", c(list(file = file_of(model), path = as_path(path)), options))$bytes
  exported <- if (format == "sql") `Encoding<-`(rawToChar(bytes), "UTF-8") else bytes
  if (is.null(path)) exported else invisible(exported)
}

file_of <- function(model) {
  if (!inherits(model, "steelyard_model")) {
    refuse("`model` must be what fit() or fit_model() gave")
  }
  model$file
}
