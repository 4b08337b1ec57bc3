# Follows each sentence of `methods()` in R: once on our replicates, and once on R's own.
# Usage: Rscript make_recipes.R ../../data ours.json recipes.json, after recipes.py has written ours.json.
# Needs jsonlite, boot, PropCIs, DescTools, estimatr, sandwich and survey.
suppressPackageStartupMessages({ library(jsonlite); library(boot) })
args <- commandArgs(trailingOnly = TRUE)
if (length(args) != 3) stop("give the folder of CSV files, ours.json, and the file to write")
rd <- function(name) read.csv(file.path(args[1], paste0(name, ".csv")))
ours <- fromJSON(args[2])
set.seed(1)
B <- 40000
B_OURS <- 10000
entries <- list()

# The numbers that stand in the sentence where the pattern has #. The last place that fits counts.
numbers <- function(name, pattern) {
  pattern <- gsub("#", "(-?[0-9][0-9,]*[.]?[0-9]*(?:e-?[0-9]+)?)", pattern, fixed = TRUE)
  found <- regmatches(ours[[name]]$sentence, gregexec(pattern, ours[[name]]$sentence, perl = TRUE))[[1]]
  as.numeric(gsub(",", "", found[-1, ncol(found)]))
}

# `by_recipe` should match our limits to rounding, and `own` within `spread`, its Monte Carlo error.
store <- function(name, by_recipe, own, spread = c(0, 0)) {
  rounding <- diff(by_recipe) / 500
  keys <- c("recipe_low", "recipe_high", "own_low", "own_high")
  entries[[name]] <<- list(id = paste0("recipe_", name), sentence = ours[[name]]$sentence,
    values = as.list(setNames(signif(c(by_recipe, own), 7), keys)),
    tolerance = as.list(setNames(signif(rounding + c(0, 0, 5 * spread), 2), keys)))
}

# `follow` turns replicates, or t values, into limits.
resampled <- function(name, follow, from_ours, own) {
  runs <- replicate(200, follow(sample(own, B_OURS, TRUE)))
  store(name, follow(from_ours), follow(own), apply(runs, 1, sd) * sqrt(1 + B_OURS / length(own)))
}
by_percentiles <- function(name, own) {
  shares <- numbers(name, "the #% and #% percentiles") / 100
  resampled(name, function(r) unname(quantile(r, shares, na.rm = TRUE)), ours[[name]]$replicates, own)
}
by_t_values <- function(name, own, convert = identity) {
  n <- numbers(name, "# − t\\* × #,")
  rank <- numbers(name, "number # from the top")
  follow <- function(t) {
    k <- rank * length(t) / B_OURS
    convert(n[1] - n[2] * c(sort(t, decreasing = TRUE)[k], sort(t)[k]))
  }
  resampled(name, follow, ours[[name]]$t, own)
}
by_t_formula <- function(name, own, convert = identity, spread = c(0, 0)) {
  n <- numbers(name, "# ± t × #, with # degrees")
  store(name, convert(n[1] + qt(c(.025, .975), n[3]) * n[2]), as.vector(own), spread)
}
by_counts <- function(name, pattern, interval, own_counts) {
  store(name, as.vector(interval(numbers(name, pattern))), as.vector(interval(own_counts)))
}
draw <- function(x) sample(x, replace = TRUE)

births <- rd("low_birth_weight")
x <- model.matrix(~ hypertension + smoker + uterine_irritability + mother_weight_lb, births)
odds_ratio <- function(y, i) exp(suppressWarnings(glm.fit(x[i, ], y[i], family = binomial()))$coefficients[2])
by_percentiles("odds_ratio", boot(births$low_birth_weight, odds_ratio, B)$t[, 1])

mice <- with(rd("mouse_survival"), split(survival_days, group))
by_percentiles("two_groups", replicate(B, mean(draw(mice[[1]])) - mean(draw(mice[[2]]))))
hormone <- rd("luteinizing_hormone")$hormone_level
by_percentiles("blocks", tsboot(hormone, mean, B, l = numbers("blocks", "block length #"), sim = "fixed")$t[, 1])
law <- rd("law_school")
by_percentiles("slope", boot(law, function(d, i) cov(d$lsat[i], d$gpa[i]) / var(d$lsat[i]), B)$t[, 1])
hours <- rd("aircondit")$interval_hours
gini <- function(v) mean(abs(outer(v, v, "-"))) / (2 * mean(v))
by_percentiles("gini", replicate(B, gini(draw(hours))))
by_percentiles("bayesian", replicate(B, weighted.mean(hours, rexp(length(hours)))))

t_of_mean <- function(v, centre) (mean(v) - centre) / (sd(v) / sqrt(length(v)))
by_t_values("mean", replicate(B, t_of_mean(draw(hours), mean(hours))))
squares <- function(v) (v - mean(v))^2
by_t_values("sd", replicate(B, t_of_mean(squares(draw(hormone)), mean(squares(hormone)))),
  function(v) numbers("sd", "turned into # × √x") * sqrt(v))

# Every child has four visits, so a survey's standard error comes from the children's means.
teeth <- rd("dental_growth")
by_sex <- lapply(split(teeth, teeth$sex), function(d) as.vector(tapply(d$distance_mm, d$child, mean)))
survey_error <- function(s) sqrt(sum(lengths(s) * sapply(s, var))) / sum(lengths(s))
design <- survey::svydesign(~child, strata = ~sex, weights = ~1, data = teeth)
stopifnot(abs(survey::SE(survey::svymean(~distance_mm, design)) - numbers("clustered_mean", "t\\* × #,")) < 1e-5)
by_t_values("clustered_mean", replicate(B, {
  s <- lapply(by_sex, draw)
  (mean(unlist(s)) - mean(teeth$distance_mm)) / survey_error(s)
}))

fit <- lm(gpa ~ lsat, law)
wild_t <- replicate(B_OURS, {
  signs <- sample(c(-1, 1), nrow(law), TRUE)
  again <- lm(fitted(fit) + signs * resid(fit) / sqrt(1 - hatvalues(fit)) ~ lsat, law)
  (coef(again)[2] - coef(fit)[2]) / sqrt(sandwich::vcovHC(again, "HC3")[2, 2])
})
n <- numbers("wild", "# ± t\\* × #,")
rank <- numbers("wild", "number # from the top")
resampled("wild", function(t) n[1] + c(-1, 1) * n[2] * sort(abs(t), decreasing = TRUE)[rank], ours$wild$t, wild_t)

by_t_formula("five_values", t.test(hormone[1:5])$conf.int)
three <- lapply(mice, head, 3)
by_t_formula("tiny_groups", t.test(three[[1]], three[[2]])$conf.int)
parts <- sapply(three, function(v) 2 / 3 * sum(squares(sapply(1:3, function(i) log(mean(v[-i]))))))
by_t_formula("tiny_ratio", convert = exp, mean(three[[1]]) / mean(three[[2]]) *
  exp(qt(c(.025, .975), numbers("tiny_ratio", "with # degrees")) * sqrt(sum(parts))))
strata <- split(hormone[5:12], rep(1:4, each = 2))
margins <- qt(c(.025, .975), sum(sapply(strata, var))^2 / sum(sapply(strata, var)^2)) * survey_error(strata)
by_t_formula("tiny_strata", mean(hormone[5:12]) + margins, spread = abs(margins) / sqrt(2 * B_OURS))
children <- lapply(split(teeth$child, teeth$sex), unique)
few <- teeth[teeth$child %in% c(children[[1]][1:2], children[[2]][1:3]), ]
by_t_formula("few_clusters", confint(estimatr::lm_robust(distance_mm ~ sex, few, clusters = child, se_type = "CR2"))[2, ])

wilson <- function(k) DescTools::BinomCI(k[1], k[2], method = "wilson")[2:3]
two <- "# of # against # of #"
by_counts("proportion", ": # of #", wilson, c(3, 40))
by_counts("risk_difference", two, function(k) DescTools::BinomDiffCI(k[1], k[2], k[3], k[4], method = "score")[2:3], c(6, 40, 2, 55))
by_counts("risk_ratio", two, function(k) PropCIs::riskscoreci(k[1], k[2], k[3], k[4], .95)$conf.int, c(6, 40, 2, 55))
by_counts("paired_difference", "# and # discordant pairs among #", function(k) PropCIs::scoreci.mp(k[2], k[1], k[3], .95)$conf.int, c(5, 2, 34))

# These two have no package here, so they come from their definitions: where Pearson's chi-square is 3.84.
where_rejected <- function(chi_square, estimate) {
  gap <- function(ratio) chi_square(ratio) - qchisq(.95, 1)
  c(uniroot(gap, estimate * c(.02, 1), tol = 1e-9)$root, uniroot(gap, estimate * c(1, 50), tol = 1e-9)$root)
}
by_counts("crude_odds_ratio", two, function(k) where_rejected(function(ratio) {
  counts <- cbind(k[c(1, 3)], k[c(2, 4)] - k[c(1, 3)])
  sum(resid(glm(counts ~ 1, binomial, offset = c(log(ratio), 0)), "pearson")^2)
}, k[1] * (k[4] - k[3]) / (k[3] * (k[2] - k[1]))), c(6, 40, 2, 55))
by_counts("paired_ratio", "# pairs with both events, and # and # discordant", function(k) where_rejected(function(ratio) {
  total <- sum(k)
  expected <- function(first) {
    second <- ratio * first - (ratio - 1) * total
    c(total - first - second, first, second)
  }
  range <- total * c(max(0, (ratio - 1) / ratio), ratio / (1 + ratio))
  best <- expected(optimize(function(first) -sum(k * log(expected(first))), range, tol = 1e-10)$minimum)
  sum((k - best)^2 / best)
}, (k[1] + k[2]) / (k[1] + k[3])), c(7, 5, 2))

wards <- data.frame(y = as.numeric(1:60 <= 5), ward = (0:59) %/% 3)
clustered <- survey::SE(survey::svymean(~y, survey::svydesign(~ward, weights = ~1, data = wards)))
effect <- as.vector(clustered^2 / (var(wards$y) / 60))
store("clustered_proportion",
  wilson(numbers("clustered_proportion", ": # of #") / numbers("clustered_proportion", "design effect of #")),
  wilson(c(5, 60) / effect))

stopifnot(setequal(names(entries), names(ours)))
write_json(list(made_with = R.version.string, entries = unname(entries)), args[3], auto_unbox = TRUE, digits = NA, pretty = TRUE)
