#ifndef OPS_MULTIPLY_PULL_PLANS_H
#define OPS_MULTIPLY_PULL_PLANS_H

#include "common/pull.h"
#include "matrix/launch.h"

/* Fills in which of sparse A's stored rows have entries, and returns A with the starts of those
 * alone. Its list of rows, if it has one, is still indexed by all. */
struct matrix find_filled_rows(struct job *job, const struct matrix *a, struct pull_arguments *k);

/* These two are for sparse x dense, whose kernel has A from find_filled_rows. */
void list_empty_rows(struct job *job, const struct kernel *kernel, struct pull_arguments *k);
void choose_dense_shares(struct job *job, const struct kernel *kernel, struct pull_arguments *k,
                         int64_t longest_row, int64_t panels);

/* Fills in the bits at sparse A's row heads. */
void find_row_heads(struct job *job, const struct matrix *a, struct pull_arguments *k);

/* Counts a use of A. Once it has had a few, and if at most `capacity` columns hold many of its
 * entries, gives A recoded columns and fills in the hot ones. */
bool use_hot_plan(struct job *job, struct matrix *a, struct pull_arguments *k, int64_t capacity);

#endif
