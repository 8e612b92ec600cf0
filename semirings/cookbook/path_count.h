/* Shortest paths, and how many of them there are. A matrix holds the lengths of edges. */
#ifndef WEFT_COOKBOOK_PATH_COUNT_H
#define WEFT_COOKBOOK_PATH_COUNT_H

#include <weft/recipe.h>

WEFT_DEFINE(
    paths, typedef struct { double length, count; } paths;)

/* Of two sets of paths, keep the shorter; if they tie, keep both. */
WEFT_DEFINE(
    paths_add, static void paths_add(paths *z, const paths *x, const paths *y) {
        double length = fmin(x->length, y->length);
        z->count = (x->length == length ? x->count : 0) + (y->length == length ? y->count : 0);
        z->length = length;
    })

/* Any path of x, and then any of y. */
WEFT_DEFINE(
    paths_multiply, static void paths_multiply(paths *z, const paths *x, const paths *y) {
        z->length = x->length + y->length;
        z->count = x->count * y->count;
    })

WEFT_DEFINE(
    paths_read, static void paths_read(paths *z, const double *length, GrB_Index from, GrB_Index to,
                                       const bool *unused) {
        z->length = *length;
        z->count = *length < INFINITY;
    })

WEFT_DEFINE(
    paths_write, static void paths_write(double *z, const paths *x, const int *column) {
        *z = *column == 0 ? x->length : x->count;
    })

static const paths paths_none = {INFINITY, 0};
static const paths paths_empty = {0, 1};

WEFT_RECIPE(path_count_recipe) = {
    .type = WEFT_TYPE(paths),
    .add = WEFT_OPERATOR(paths_add),
    .multiply = WEFT_OPERATOR(paths_multiply),
    .zero = &paths_none,
    .one = &paths_empty,
    .read = WEFT_OPERATOR(paths_read),
    .write = WEFT_OPERATOR(paths_write),
    .columns = "length,count",
};

#endif
