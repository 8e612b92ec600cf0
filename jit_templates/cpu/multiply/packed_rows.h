/* The two packed forms of a sparse A for the CPU's products with a dense operand. */
#ifndef CPU_MULTIPLY_PACKED_ROWS_H
#define CPU_MULTIPLY_PACKED_ROWS_H

#include "common/multiply/pull.h"

enum { DIAGONAL_GROUP = 8 };

/* The rows up to the next stretch's first. */
struct stretch {
    int64_t first;
    int64_t packed; /* if they are a run along diagonals, where its values are; and else -1 */
};

struct diagonals_arguments {
    const struct stretch *stretches; /* and one more */
    void *packed;                    /* by group, then by diagonal, then by row */
    struct pull_arguments pull;
};

enum { LONGEST_STRAND = 8192 };

/* What one share holds of one row. Its target counts from its slice's first row or share. */
struct strand {
    int32_t length;
    int32_t target; /* the row that it begins, or ~share if it is that share's carry */
};

struct bundles_arguments {
    struct strand *strands; /* by slice, then by length */
    void *columns;          /* A's, as packed */
    void *values;
    struct pull_arguments pull;
};

extern const struct step pull_diagonals, pack_bundles, pull_bundles;

#endif
