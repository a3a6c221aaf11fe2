# R's side of everyday.py. It runs each line that it is sent, and answers with a number or an error.
# psych repeats its random numbers only on one core, so answers are made on one, and timed on two.
options(warn = -1, mc.cores = 1)
pdf(NULL)

# As seconds_per_call() in harness.py.
seconds_per_call <- function(call) {
  usual <- options(mc.cores = if (.Platform$OS.type == "unix") 2 else 1)
  on.exit(options(usual))
  batch <- function(times) {
    started <- Sys.time()
    for (i in seq_len(times)) call()
    as.numeric(Sys.time() - started, units = "secs") / times
  }
  once <- batch(1)
  if (once > 0.5) return(once)
  min(replicate(3, batch(min(ceiling(0.02 / once), 2000))))
}

drawn <- function(picture) {
  png("r.png", 640, 480)
  on.exit(dev.off())
  if (inherits(picture, "ggplot")) print(picture)
  NULL
}

local({
  lines <- file("stdin", "r")
  while (length(line <- readLines(lines, 1))) {
    sink(nullfile())
    answer <- tryCatch(eval(str2lang(line), globalenv()), error = conditionMessage)
    sink()
    cat("\nanswer:", gsub("\n", " ", answer), "\n")
  }
})
