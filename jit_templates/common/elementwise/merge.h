#ifndef COMMON_ELEMENTWISE_MERGE_H
#define COMMON_ELEMENTWISE_MERGE_H

#include "common/operands.h"

struct merge_totals {
    int64_t entries;
    int64_t filled_rows;
};

/* Two bits for each place in the merged list of A's and B's entries, where A goes first on a tie.
 */
struct merge_arguments {
    struct marks from_b;
    struct marks distinct; /* not a B entry that follows its twin in A */
    const void *a_filler;  /* for fill_union: the operator's x where A has no entry */
    const void *b_filler;
    struct merge_totals *totals; /* for fill_small_merge */
};

enum { MERGE_HAS_FILLERS, MERGE_INTERSECTS }; /* the kernels' constants */

/* For cuda/elementwise/merge_small.cu, where each thread of a block ranks a run of words. */
enum {
    SMALL_MERGE_THREADS = 1024,
    SMALL_MERGE_RUN = 4,
    SMALL_MERGE_WORDS = SMALL_MERGE_THREADS * SMALL_MERGE_RUN,
};

extern const struct step mark_merge, fill_union;

#endif
