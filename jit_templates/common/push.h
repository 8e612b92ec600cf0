#ifndef COMMON_PUSH_H
#define COMMON_PUSH_H

#include "common/operands.h"

/* The products of A * B are numbered in the order of A's entries, and then of B's. */
struct push_arguments {
    int64_t *starts; /* for each entry of A, the number of its first product */
    int64_t first;   /* the number of the launch's first product */
    struct marks allowed;
    int64_t *rows; /* of the expanded products; NULL if A has one row */
    int64_t *columns;
};

extern const struct step count_products, mark_products, expand_products, push_scatter,
    fill_identity;

#endif
