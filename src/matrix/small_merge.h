#ifndef MATRIX_SMALL_MERGE_H
#define MATRIX_SMALL_MERGE_H

#include "common/elementwise/merge.h"
#include "launch/launch.h"
#include "matrix/matrix.h"

/* Of marks on the merged list of A's and B's entries, whose end has a place too. */
static inline int64_t merged_words(const struct matrix *a, const struct matrix *b)
{
    return (a->slots + b->slots) / 32 + 1;
}

/* Both take sparse matrices that store the same rows. */
bool is_small_merge(const struct job *job, const struct matrix *a, const struct matrix *b);

/* Returns the kernel's C, which comes with no room for entries, filled. */
struct matrix small_merge(struct job *job, struct kernel kernel, struct merge_arguments k);

#endif
