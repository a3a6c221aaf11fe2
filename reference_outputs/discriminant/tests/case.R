source(file.path(root, "discriminant", "models.R"), local = TRUE)
for (name in names(models)) {
  x <- cases(name)$x
  g <- cases(name)$g
  n <- nrow(x)
  fit <- lda(x, g)
  k <- length(fit$svd)

  # R has no such function, so each figure comes by another route than ours: canonical correlations.
  r <- cancor(x, model.matrix(~g)[, -1, drop = FALSE])$cor[1:k]
  lambda <- rev(cumprod(rev(1 - r^2)))
  chisq <- -(n - 1 - (ncol(x) + nlevels(g)) / 2) * log(lambda)
  df <- (ncol(x) - 1:k + 1) * (nlevels(g) - 1:k)
  scores <- predict(fit)$x
  within <- residuals(lm(x ~ g))
  record(label("wilks", name), list(
    tests = cbind(lambda, chisq, df, pchisq(chisq, df, lower.tail = FALSE)), eigenvalues = r^2 / (1 - r^2), canonical_correlations = r,
    standardized = fit$scaling * sqrt(colSums(within^2) / (n - nlevels(g))), structure = cor(within, residuals(lm(scores ~ g))),
    centroids = rowsum(scores, g) / c(table(g))
  ), about(name))

  record(label("greedy", name), true_greedy_wilks(`colnames<-`(x, make.names(colnames(x))), g), about(name), function(w) w$results, function(w) print(w$results))
  if (name %in% c("iris", "crabs", "pima", "biopsy", "mtcars", "airquality")) {
    record(label("box", name), as.data.frame(rstatix::box_m(x, g))[1:3], about(name))
  } else {
    few <- x[, 1:2]
    record(label("box", name), as.data.frame(rstatix::box_m(few, g))[1:3], about(name, columns = 2))
  }
  record(label("mahalanobis", name), mahalanobis(x, colMeans(x), cov(x))[1:20], about(name))

  train <- seq_len(n) %% 3 != 0
  half <- lda(x[train, ], g[train])
  record(label("classification", name), list(
    analysis = unclass(table(g[train], predict(half)$class)),
    `leave-one-out` = unclass(table(g[train], lda(x[train, ], g[train], CV = TRUE)$class)),
    holdout = unclass(table(g[!train], predict(half, x[!train, ])$class))
  ), about(name))
}
glass <- setNames(fgl, c(paste0(names(fgl)[1:9], "_content"), "type"))
record("stepwise_text", klaR::greedy.wilks(type ~ ., glass, niveau = 0.01), keep = function(w) w$results, show = function(w) {
  w$results$p.value.diff <- true_greedy_wilks(glass[1:9], glass$type, 0.01)$results$p.value.diff
  writeLines(grep("^<environment", capture.output(print(w)), value = TRUE, invert = TRUE))
})
# So many cases that every p-value of the first step is 0. With the best variable first, klaR is right.
many <- iris[rep(1:150, 20), ]
first_steps <- function(columns) as.character(klaR::greedy.wilks(many[columns], many$Species)$results$vars)
record("stepwise_of_many", list(uncorrected = first_steps(1:4), best_first = first_steps(c(3, 1, 2, 4))))
