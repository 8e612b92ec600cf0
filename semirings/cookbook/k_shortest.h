/* The lengths of the four shortest walks, in order, with INFINITY where there are fewer. A matrix
 * holds the lengths of edges. For another k, change the enum and the three lists at the end. */
#ifndef WEFT_COOKBOOK_K_SHORTEST_H
#define WEFT_COOKBOOK_K_SHORTEST_H

#include <weft/recipe.h>

/* Insertion has no branch and no computed index, so that a GPU keeps the list in registers. */
WEFT_DEFINE(
    shortest, enum {SHORTEST_K = 4};

    typedef struct { double lengths[SHORTEST_K]; } shortest;

    static void shortest_insert(shortest *list, double length) {
        for (int k = 0; k < SHORTEST_K; k++) {
            double held = list->lengths[k];
            list->lengths[k] = length < held ? length : held;
            length = length < held ? held : length;
        }
    })

WEFT_DEFINE(
    shortest_add, static void shortest_add(shortest *z, const shortest *x, const shortest *y) {
        shortest sum = *x;
        for (int k = 0; k < SHORTEST_K; k++)
            shortest_insert(&sum, y->lengths[k]);
        *z = sum;
    })

/* The pair (i, j) is the longest of (i + 1)(j + 1) pairs, so most pairs need no trial. */
WEFT_DEFINE(
    shortest_multiply,
    static void shortest_multiply(shortest *z, const shortest *x, const shortest *y) {
        shortest product;
        for (int j = 0; j < SHORTEST_K; j++)
            product.lengths[j] = x->lengths[0] + y->lengths[j];
        for (int i = 1; i < SHORTEST_K; i++)
            for (int j = 0; j < SHORTEST_K / (i + 1); j++)
                shortest_insert(&product, x->lengths[i] + y->lengths[j]);
        *z = product;
    })

WEFT_DEFINE(
    shortest_read, static void shortest_read(shortest *z, const double *length, GrB_Index from,
                                             GrB_Index to, const bool *unused) {
        for (int k = 0; k < SHORTEST_K; k++)
            z->lengths[k] = k == 0 ? *length : INFINITY;
    })

WEFT_DEFINE(
    shortest_write, static void shortest_write(double *z, const shortest *x, const int *column) {
        *z = x->lengths[*column];
    })

static const shortest shortest_none = {{INFINITY, INFINITY, INFINITY, INFINITY}};
static const shortest shortest_empty = {{0, INFINITY, INFINITY, INFINITY}};

WEFT_RECIPE(k_shortest_recipe) = {
    .type = WEFT_TYPE(shortest),
    .add = WEFT_OPERATOR(shortest_add),
    .multiply = WEFT_OPERATOR(shortest_multiply),
    .zero = &shortest_none,
    .one = &shortest_empty,
    .read = WEFT_OPERATOR(shortest_read),
    .write = WEFT_OPERATOR(shortest_write),
    .columns = "first,second,third,fourth",
    .tolerance = 1e-14,
};

#endif
