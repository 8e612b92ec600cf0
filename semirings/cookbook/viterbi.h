/* The likeliest path, with a pointer back to the vertex before its last. A matrix holds the
 * logarithms of probabilities, so that long paths do not underflow. */
#ifndef WEFT_COOKBOOK_VITERBI_H
#define WEFT_COOKBOOK_VITERBI_H

#include <weft/recipe.h>

WEFT_DEFINE(
    viterbi, typedef struct {
        double score;
        GrB_Index back;
    } viterbi;)

/* A tie goes to the lower vertex, or the order of the sum would show. */
WEFT_DEFINE(
    viterbi_add, static void viterbi_add(viterbi *z, const viterbi *x, const viterbi *y) {
        *z = x->score > y->score || (x->score == y->score && x->back < y->back) ? *x : *y;
    })

/* Paths that cannot happen all point to 0, so that there is only one zero. */
WEFT_DEFINE(
    viterbi_multiply, static void viterbi_multiply(viterbi *z, const viterbi *x, const viterbi *y) {
        z->score = x->score + y->score;
        z->back = z->score > -INFINITY ? y->back : 0;
    })

WEFT_DEFINE(
    viterbi_read, static void viterbi_read(viterbi *z, const double *score, GrB_Index from,
                                           GrB_Index to, const bool *unused) {
        z->score = *score;
        z->back = *score > -INFINITY ? from : 0;
    })

WEFT_DEFINE(
    viterbi_write, static void viterbi_write(double *z, const viterbi *x, const int *column) {
        *z = *column == 0 ? x->score : (double)x->back;
    })

static const viterbi viterbi_impossible = {-INFINITY, 0};

/* It has no one: the path of no edges has nowhere to point. */
WEFT_RECIPE(viterbi_recipe) = {
    .type = WEFT_TYPE(viterbi),
    .add = WEFT_OPERATOR(viterbi_add),
    .multiply = WEFT_OPERATOR(viterbi_multiply),
    .zero = &viterbi_impossible,
    .read = WEFT_OPERATOR(viterbi_read),
    .write = WEFT_OPERATOR(viterbi_write),
    .columns = "score,@back",
};

#endif
