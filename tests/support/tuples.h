/* Matrices of GrB_FP64 as plain lists, for tests whose operands are too large for the oracle. */
#ifndef TESTS_SUPPORT_TUPLES_H
#define TESTS_SUPPORT_TUPLES_H

#include "support/support.h"

struct listing {
    GrB_Index height;
    GrB_Index width;
    GrB_Index count;
    GrB_Index *rows;
    GrB_Index *columns;
    double *values;
};

struct listing listing_new(GrB_Index height, GrB_Index width, GrB_Index room);
void listing_add(struct listing *list, GrB_Index i, GrB_Index j, double value);
void listing_free(struct listing list);

/* From 1 to 9. */
double small_whole(struct random *random);

/* Of such values. The second draws positions that may repeat. */
GrB_Matrix matrix_full(struct random *random, GrB_Index height, GrB_Index width);
GrB_Matrix matrix_scattered(struct random *random, GrB_Index height, GrB_Index width,
                            GrB_Index count);

/* By rows. The second frees the matrix. */
struct listing listing_of(GrB_Matrix A);
struct listing listing_taken(GrB_Matrix A);

/* It sums the values at each position, and frees the list. */
GrB_Matrix matrix_listed(struct listing list);

/* The list must be by rows. It frees both. */
void expect_listing(GrB_Matrix A, struct listing expected);

#endif
