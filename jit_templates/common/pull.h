#ifndef COMMON_PULL_H
#define COMMON_PULL_H

#include "common/operands.h"

/* Products of A with a dense B give a dense C, which has a row for each stored row of A. Work is
 * cut into shares of fixed size, so a long row spans several. The share where a row begins writes
 * C, each later one leaves a carry, and a second step adds those in order. */
struct pull_arguments {
    int64_t *carry_rows; /* by share: the row that began before it. Rising */
    void *carries;       /* by share, a row of C's width; all three are NULL if no row is cut */
    uint8_t *carry_exists;
    int64_t shares;
    int64_t share_length;

    /* For pull_tiles. */
    struct marks heads;         /* the first entry of each row */
    const int64_t *filled_rows; /* the stored rows that have entries; NULL if all do */
};

enum { PULL_LANES, PULL_VALUES, PULL_BATCH }; /* the kernels' constants */

extern const struct step pull_rows, fold_pulled_carries; /* CPU */
extern const struct step sparse_dense, fold_dense_carries, mark_row_heads;

#endif
