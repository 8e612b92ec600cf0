/* A stencil is a sparse matrix in which most rows are regular: their entries lie at one list of
 * offsets from the diagonal. No other row is longer, and none is empty. */
#ifndef COMMON_MULTIPLY_STENCIL_H
#define COMMON_MULTIPLY_STENCIL_H

#include "common/multiply/pull.h"

enum { STENCIL_MOST_POINTS = 32, IRREGULAR_ROW = -1 };
enum { STENCIL_POINTS = PULL_ROWS }; /* the kernel's constant */

/* Each is a column less its row, modulo 2^32. */
struct stencil {
    uint32_t offsets[STENCIL_MOST_POINTS];
};

/* The rows are cut into lines, and the lines into bands of `steps`. A walk takes one row from each
 * line of a band, and has a thread for each run of C's width, in panels of `lanes`. */
struct stencil_arguments {
    struct stencil stencil;
    int64_t *regular_starts; /* by row: its first slot, or IRREGULAR_ROW */
    uint32_t line;
    uint32_t steps;
    uint32_t walks;
    uint32_t lanes;
    struct scaling scaling; /* if PULL_SCALED */
};

#endif
