/* Dual numbers: a product and its derivative in one pass. Set each entry's slope to the rate at
 * which it changes; entries read from numbers all grow at the rate 1. */
#ifndef WEFT_COOKBOOK_DUAL_H
#define WEFT_COOKBOOK_DUAL_H

#include <weft/recipe.h>

WEFT_DEFINE(
    dual, typedef struct { double value, slope; } dual;)

WEFT_DEFINE(
    dual_add, static void dual_add(dual *z, const dual *x, const dual *y) {
        z->value = x->value + y->value;
        z->slope = x->slope + y->slope;
    })

WEFT_DEFINE(
    dual_multiply, static void dual_multiply(dual *z, const dual *x, const dual *y) {
        z->slope = x->slope * y->value + x->value * y->slope;
        z->value = x->value * y->value;
    })

WEFT_DEFINE(
    dual_read,
    static void dual_read(dual *z, const double *x, GrB_Index i, GrB_Index j, const bool *unused) {
        z->value = *x;
        z->slope = 1;
    })

WEFT_DEFINE(
    dual_write, static void dual_write(double *z, const dual *x, const int *column) {
        *z = *column == 0 ? x->value : x->slope;
    })

static const dual dual_zero = {0, 0};
static const dual dual_one = {1, 0};

WEFT_RECIPE(dual_recipe) = {
    .type = WEFT_TYPE(dual),
    .add = WEFT_OPERATOR(dual_add),
    .multiply = WEFT_OPERATOR(dual_multiply),
    .zero = &dual_zero,
    .one = &dual_one,
    .read = WEFT_OPERATOR(dual_read),
    .write = WEFT_OPERATOR(dual_write),
    .columns = "value,slope",
    .tolerance = 1e-14,
};

#endif
