#ifndef OPS_MULTIPLY_PULL_PLANS_H
#define OPS_MULTIPLY_PULL_PLANS_H

#include "common/pull.h"
#include "matrix/matrix.h"

/* Fills in the bits at sparse A's row heads, and its rows that have entries. */
void find_row_heads(struct job *job, const struct matrix *a, struct pull_arguments *k);

/* Counts a use of A. Once it has had a few, and if at most `capacity` columns hold many of its
 * entries, gives A recoded columns and fills in the hot ones. */
bool use_hot_plan(struct job *job, struct matrix *a, struct pull_arguments *k, int64_t capacity);

#endif
