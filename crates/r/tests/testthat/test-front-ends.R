# STEELYARD names the command, and STEELYARD_PYTHON a Python that has the package.

test_that("one table gives the same answer from the command, Python and R", {
  skip_if(Sys.getenv("STEELYARD") == "" || Sys.getenv("STEELYARD_PYTHON") == "")
  folder <- tempfile()
  dir.create(folder)
  path <- function(name) file.path(folder, name)
  run <- function(program, ...) {
    system2(Sys.getenv(program), shQuote(c(...)), stdout = TRUE, stderr = path("said.txt"))
  }
  table_from <- function(...) utils::read.csv(text = run(...))
  old <- cbind(patient = sprintf("P%04d", 1:400), patients())
  new <- cbind(patient = sprintf("Q%04d", 1:100), patients(100, seed = 2))
  utils::write.csv(old, path("old.csv"), row.names = FALSE)
  utils::write.csv(new, path("new.csv"), row.names = FALSE)

  expect_warning(
    comparison <- compare(class ~ ., old, aim = "recall=0.8", repeats = 1),
    "patient",
    class = "steelyard_notice"
  )
  model <- fit(comparison)
  chosen <- comparison$recommendation
  in_r <- predict(model, new, type = "raw")

  printed <- run(
    "STEELYARD", "compare", path("old.csv"), "--label", "class", "--aim", "recall=0.8",
    "--repeats", "1", "--save", path("command.json")
  )
  expect_equal(printed[1:6], capture.output(print(comparison))[1:6])
  saved <- load_model(path("command.json"))
  expect_equal(saved[c("model", "method")], chosen[c("model", "method")])
  by_command <- table_from("STEELYARD", "predict", path("command.json"), path("new.csv"))
  expect_equal(in_r$probability, by_command$probability, tolerance = 1e-9)
  expect_equal(in_r$class, by_command$class)
  expect_equal(risks(saved, new), by_command$probability, tolerance = 1e-9)

  save_model(model, path("r.json"))
  of_r_file <- table_from("STEELYARD", "predict", path("r.json"), path("new.csv"))
  expect_equal(of_r_file$probability, by_command$probability, tolerance = 1e-9)

  script <- "
import sys, pandas, steelyard
old, new = map(pandas.read_csv, sys.argv[1:])
found = steelyard.compare(old.drop(columns='class'), old['class'], aim='recall=0.8', repeats=1)
listed = steelyard.predict(found.fit(), new.drop(columns='class'))
print(listed.assign(**{key: found.recommendation[key] for key in ['model', 'method']}).to_csv())
"
  by_python <- table_from("STEELYARD_PYTHON", "-c", script, path("old.csv"), path("new.csv"))
  expect_equal(as.list(by_python[1, c("model", "method")]), chosen[c("model", "method")])
  expect_equal(in_r$probability, by_python$probability, tolerance = 1e-9)
  expect_equal(in_r$class, by_python$class)
})
