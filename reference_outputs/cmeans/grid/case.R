library(e1071)
case <- function(id, name, seed, ..., scaled = FALSE, show = NULL) {
  set.seed(seed)
  record(
    id, cmeans(numbers(name, scaled), ...),
    list(data = name, scaled = scaled, seed = seed, arguments = list(...)),
    function(fit) {
      fit$membership <- head(fit$membership, 6)
      c(lapply(fit[names(fit) != "call"], unname), list(next_draw = runif(1)))
    },
    show
  )
}
seed <- 0
for (name in names(Filter(Negate(anyNA), datasets[cluster_sets]))) {
  for (dist in c("euclidean", "manhattan")) for (method in c("cmeans", "ufcl")) {
    seed <- seed + 1
    case(
      label("fit", name, dist, method), name, seed, centers = 2 + seed %% 3, iter.max = 60, dist = dist,
      method = method, m = c(2, 1.3, 2, 1.5, 1.7)[1 + seed %% 5], scaled = seed %% 3 == 0,
      show = if (name %in% c("nutrient", "trees")) print
    )
  }
}
case("fit-weights-cmeans", "USArrests", 1, centers = 3, weights = 0:4)
case("fit-weights-ufcl", "USArrests", 1, centers = 3, weights = 0:4, method = "ufcl", rate.par = 0.9)
for (method in c("cmeans", "ufcl")) {
  case(label("fit-given", method), "USArrests", 1, centers = as.matrix(USArrests[c(1, 5, 9), ]), m = 3, method = method)
  case(
    label("verbose", method), "trees", 2, centers = 2, method = method, verbose = TRUE, scaled = TRUE,
    control = list(reltol = 1e-3), show = list(echo = writeLines)
  )
}
set.seed(1)
record("summary", summary(cmeans(trees, 2, m = 3)), keep = function(x) NULL, show = print)
set.seed(1)
record("empty", cmeans(c(1, 2, 3, 10, 11), cbind(c(2, 10, 500)), iter.max = 1, method = "ufcl")$size)
set.seed(1)
record(
  "uncorrected", cmeans(cbind(x = c(1, 2, 3, 10, 11)), cbind(x = c(2, 500, 10)), iter.max = 1, method = "ufcl"),
  keep = function(fit) lapply(fit[c("centers", "size", "cluster")], unname), show = print
)
