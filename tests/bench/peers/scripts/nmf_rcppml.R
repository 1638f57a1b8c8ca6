# Least-squares NMF by RcppML. task.py describes the arguments.
suppressPackageStartupMessages({
  library(Matrix)
  library(RcppML)
})
task <- commandArgs(trailingOnly = TRUE)
start <- Sys.time()
goal <- as.numeric(task[4])
n_iterations <- as.integer(task[5])

x <- if (endsWith(task[1], ".mtx")) {
  as(readMM(task[1]), "CsparseMatrix")
} else {
  n_rows <- length(readLines(task[1]))
  matrix(scan(task[1], sep = ",", quiet = TRUE), n_rows, byrow = TRUE)
}

fit <- function(n) nmf(x, as.integer(task[2]), tol = 0, maxit = n, verbose = FALSE, seed = 1)
report <- function(more) {
  cat(sprintf('{%s, "work_seconds": %g}\n', more, as.numeric(Sys.time() - start, units = "secs")))
}

if (n_iterations > 0) {
  saveRDS(fit(n_iterations), "factors.rds", compress = FALSE)
  report(sprintf('"iterations": %d', n_iterations))
} else {
  before <- Inf
  for (n in round(4 * 1.4^(0:15))) {
    model <- fit(n)
    objective <- sum((as.matrix(x) - model$w %*% (model$d * model$h))^2) / 2
    if (objective <= goal || before - objective < 1e-6 * objective) break
    before <- objective
  }
  report(sprintf('"answer": %.9g, "needed_iterations": %d', objective, n))
}
