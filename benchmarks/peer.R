# R's side of run.py:  Rscript peer.R JOB DATA ROWS ANSWER [DETAIL ...]
arguments <- commandArgs(trailingOnly = TRUE)
x <- matrix(readBin(arguments[2], "double", file.size(arguments[2]) / 8), as.integer(arguments[3]))

best_of <- function(rounds, call) min(replicate(rounds, system.time(call())[["elapsed"]]))

answer <- if (arguments[1] == "hclust") {
  d <- dist(x)
  trees <- parallel::mclapply(strsplit(arguments[-(1:4)], ":"), function(job) {
    hclust(if (job[2] == "2") d^2 else d, job[1])[c("merge", "height")]
  }, mc.cores = if (.Platform$OS.type == "unix") 2 else 1)
  unlist(trees, use.names = FALSE)
} else if (arguments[1] == "fa") {
  fit <- function() suppressMessages(psych::fa(x, 5))
  c(best_of(9, fit), fit()$loadings)
} else if (arguments[1] == "polychoric") {
  fit <- function() psych::polychoric(x)
  c(best_of(2, fit), fit()$rho)
} else if (arguments[1] == "parallel") {
  on_cores <- function(cores) function() {
    options(mc.cores = if (.Platform$OS.type == "unix") cores else 1)
    set.seed(1)
    suppressWarnings(psych::fa.parallel(x, plot = FALSE))
  }
  c(best_of(3, on_cores(1)), best_of(3, on_cores(2)), unlist(on_cores(1)()[c("fa.sim", "fa.simr", "nfact")]))
} else {
  pdf(NULL)
  seconds <- system.time(nc <- NbClust::NbClust(x, method = "ward.D2"))[["elapsed"]]
  c(seconds, nc$Best.nc[1, ], nc$All.index)
}
writeBin(as.double(answer), arguments[4])
