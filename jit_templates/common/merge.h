#ifndef COMMON_MERGE_H
#define COMMON_MERGE_H

#include "common/operands.h"

/* Two bits for each place in the merged list of A's and B's entries, where A goes first on a tie.
 * One scan ranks both lists, so the ranks of `distinct` start from the number of B's entries. */
struct merge_arguments {
    struct marks from_b;
    struct marks distinct; /* not a B entry that follows its twin in A */
    const void *a_filler;  /* for fill_union: the operator's x where A has no entry */
    const void *b_filler;
};

extern const struct step mark_merge, fill_union;

#endif
