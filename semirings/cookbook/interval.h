/* Interval arithmetic: bounds that hold the true result, whatever the rounding and the order of
 * sums. Where signs are mixed, x(y + z) may be narrower than xy + xz; both are true bounds. */
#ifndef WEFT_COOKBOOK_INTERVAL_H
#define WEFT_COOKBOOK_INTERVAL_H

#include <weft/recipe.h>

/* C and CUDA share no way to round down. So each helper finds the exact error of the nearest
 * result, and steps down if that was too high, or if underflow or overflow hid the error. */
WEFT_DEFINE(
    interval, typedef struct { double low, high; } interval;

    static double interval_sum_down(double x, double y) {
        double sum = x + y;
        double error = fabs(x) > fabs(y) ? y - (sum - x) : x - (sum - y);
        return error >= 0 ? sum : nextafter(sum, -HUGE_VAL);
    }

    static double interval_product_down(double x, double y) {
        if (x == 0 || y == 0)
            return 0;
        double product = x * y;
        bool is_low = fabs(product) > 1e-288 && fma(x, y, -product) >= 0;
        return is_low ? product : nextafter(product, -HUGE_VAL);
    }

    static double interval_least_product(double low, double high, const interval *y) {
        return fmin(
            fmin(interval_product_down(low, y->low), interval_product_down(low, y->high)),
            fmin(interval_product_down(high, y->low), interval_product_down(high, y->high)));
    })

/* To round up is to negate, round down, and negate again. */
WEFT_DEFINE(
    interval_add, static void interval_add(interval *z, const interval *x, const interval *y) {
        z->low = interval_sum_down(x->low, y->low);
        z->high = 0 - interval_sum_down(-x->high, -y->high);
    })

WEFT_DEFINE(
    interval_multiply,
    static void interval_multiply(interval *z, const interval *x, const interval *y) {
        double low = interval_least_product(x->low, x->high, y);
        z->high = 0 - interval_least_product(-x->high, -x->low, y);
        z->low = low;
    })

WEFT_DEFINE(
    interval_read, static void interval_read(interval *z, const double *x, GrB_Index i, GrB_Index j,
                                             const bool *unused) { z->low = z->high = *x; })

WEFT_DEFINE(
    interval_write, static void interval_write(double *z, const interval *x, const int *column) {
        *z = *column == 0 ? x->low : x->high;
    })

static const interval interval_zero = {0, 0};
static const interval interval_one = {1, 1};

WEFT_RECIPE(interval_recipe) = {
    .type = WEFT_TYPE(interval),
    .add = WEFT_OPERATOR(interval_add),
    .multiply = WEFT_OPERATOR(interval_multiply),
    .zero = &interval_zero,
    .one = &interval_one,
    .read = WEFT_OPERATOR(interval_read),
    .write = WEFT_OPERATOR(interval_write),
    .columns = "low,high",
    .tolerance = 1e-14,
};

#endif
