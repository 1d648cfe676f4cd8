# Times step_rebalance() beside themis's steps, on 100,000 rows of 10 columns of which 5% are rare.
# Run it with Rscript, where steelyard and themis are installed.

library(steelyard)

set.seed(1)
is_rare <- runif(1e5) < 0.05
rows <- data.frame(matrix(rnorm(1e6), ncol = 10) + 0.5 * is_rare, class = factor(is_rare))
recipe <- recipes::recipe(class ~ ., rows)

seconds <- function(recipe) {
  median(replicate(3, system.time(recipes::prep(recipe))[["elapsed"]]))
}

for (method in c("smote", "tomek")) {
  their_step <- getExportedValue("themis", paste0("step_", method))
  theirs <- seconds(their_step(recipe, class))
  ours <- seconds(step_rebalance(recipe, class, method = method, scale = "none"))
  cat(sprintf("%s: themis %.2f s, ours %.2f s, ratio %.1f\n", method, theirs, ours, theirs / ours))
}
