/* Sums of products of numbers that are too small or too large for a double, kept as their
 * logarithms: the forward algorithm of a hidden Markov model, or a soft maximum over paths. */
#ifndef WEFT_COOKBOOK_LOG_SUM_EXP_H
#define WEFT_COOKBOOK_LOG_SUM_EXP_H

#include <weft/recipe.h>

/* log(exp(x) + exp(y)), with the larger taken out. Equal infinities have no difference to take. */
WEFT_DEFINE(
    log_add, static void log_add(double *z, const double *x, const double *y) {
        double gap = *x == *y ? 0 : fabs(*x - *y);
        *z = fmax(*x, *y) + log1p(exp(-gap));
    })

static const double log_of_zero = -INFINITY;
static const double log_of_one = 0;

WEFT_RECIPE(log_sum_exp_recipe) = {
    .type = WEFT_BUILT_IN("fp64"),
    .add = WEFT_OPERATOR(log_add),
    .multiply = WEFT_BUILT_IN("plus.fp64"),
    .zero = &log_of_zero,
    .one = &log_of_one,
};

#endif
