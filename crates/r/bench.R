# Times step_rebalance() beside themis's steps, on 100,000 rows of 10 columns of which 5% are rare.
# Run it with Rscript, where steelyard and themis are installed.

library(steelyard)

set.seed(1)
is_rare <- runif(1e5) < 0.05
rows <- data.frame(matrix(rnorm(1e6), ncol = 10) + 0.5 * is_rare, class = factor(is_rare))
recipe <- recipes::recipe(class ~ ., rows)

# The best of five runs, or of as many as start within ten seconds, as in `cargo xtask bench`.
seconds <- function(recipe) {
  times <- numeric()
  while (length(times) < 5 && sum(times) < 10) {
    times <- c(times, system.time(recipes::prep(recipe))[["elapsed"]])
  }
  min(times)
}

for (method in c("smote", "tomek")) {
  their_step <- getExportedValue("themis", paste0("step_", method))
  theirs <- seconds(their_step(recipe, class))
  ours <- seconds(step_rebalance(recipe, class, method = method, scale = "none"))
  cat(sprintf("%s: themis %.2f s, ours %.2f s, ratio %.1f\n", method, theirs, ours, theirs / ours))
}
