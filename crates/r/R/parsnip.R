#' Steelyard's models in parsnip
#'
#' A model specification with the engine `"steelyard"`, which calls [fit_model()]. That function's
#' other arguments, such as `aim`, go to `parsnip::set_engine()`. The engine takes the rows as they
#' are given, with `trust = "all"`, since a recipe may have copied or made some. If that has evened
#' the classes, an aim needs `pos_label` too.
#' `model_choice()` and `method_choice()` are the parameters that tune tries.
#'
#' @inheritParams fit_model
#' @param object A specification.
#' @param parameters,fresh,... As for parsnip's own models.
#' @param values The specs to try.
#' @return A specification, or a parameter of dials.
#' @examplesIf requireNamespace("parsnip", quietly = TRUE)
#' rare_classifier(model = "additive") |>
#'   parsnip::set_engine("steelyard", aim = "recall=0.9", pos_label = "1") |>
#'   fit(factor(case) ~ age + induced + spontaneous, infert) |>
#'   predict(infert[1:3, ])
#' @export
rare_classifier <- function(model = NULL, method = NULL) {
  register_engine()
  parsnip::new_model_spec(
    "rare_classifier",
    args = list(model = rlang::enquo(model), method = rlang::enquo(method)),
    eng_args = NULL, mode = "classification", method = NULL, engine = "steelyard"
  )
}

#' @rdname rare_classifier
#' @export
update.rare_classifier <- function(object, parameters = NULL, model = NULL, method = NULL,
                                   fresh = FALSE, ...) {
  given <- list(model = rlang::enquo(model), method = rlang::enquo(method))
  parsnip::update_spec(object, parameters, given, fresh, "rare_classifier", ...)
}

#' @rdname rare_classifier
#' @export
model_choice <- function(values = c("blend", "additive", "boost", "logistic")) {
  dials::new_qual_param("character", values, label = c(model_choice = "Model"))
}

#' @rdname rare_classifier
#' @export
method_choice <- function(values = c("under", "over", "smote", "tomek")) {
  dials::new_qual_param("character", values, label = c(method_choice = "Method"))
}

# A parallel worker, or a saved workflow, needs the engine without calling rare_classifier().
.onLoad <- function(libname, pkgname) {
  setHook(packageEvent("parsnip", "onLoad"), function(...) register_engine())
  if (isNamespaceLoaded("parsnip")) {
    register_engine()
  }
}

register_engine <- function() {
  name <- "rare_classifier"
  if (name %in% parsnip::get_model_env()$models) {
    return(invisible())
  }
  mode <- "classification"
  parsnip::set_new_model(name)
  parsnip::set_model_mode(name, mode)
  parsnip::set_model_engine(name, mode, "steelyard")
  parsnip::set_dependency(name, "steelyard", "steelyard")
  for (argument in c("model", "method")) {
    parameter <- list(pkg = "steelyard", fun = paste0(argument, "_choice"))
    parsnip::set_model_arg(name, "steelyard", argument, argument, parameter, has_submodel = FALSE)
  }
  parsnip::set_fit(name, mode, "steelyard", list(
    interface = "data.frame",
    data = c(x = "x", y = "y", weights = "sample_weight"),
    protect = c("x", "y", "weights"),
    func = c(pkg = "steelyard", fun = "fit_model"),
    defaults = list(trust = "all")
  ))
  parsnip::set_encoding(name, mode, "steelyard", list(
    predictor_indicators = "none", compute_intercept = FALSE, remove_intercept = FALSE,
    allow_sparse_x = TRUE
  ))
  in_parsnips_form <- list(
    class = function(found, object) found$.pred_class,
    prob = function(found, object) stats::setNames(found, sub("^\\.pred_", "", names(found)))
  )
  for (type in names(in_parsnips_form)) {
    parsnip::set_pred(name, mode, "steelyard", type, list(
      pre = NULL, post = in_parsnips_form[[type]], func = c(fun = "predict"),
      args = list(object = quote(object$fit), new_data = quote(new_data), type = type)
    ))
  }
}
