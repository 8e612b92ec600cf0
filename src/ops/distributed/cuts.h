/* Where the ranks' rows begin. Cuts are team.size + 1 rising numbers from 0 to the height, and rank
 * k holds the rows from cuts[k] to cuts[k + 1] - 1. */
#ifndef OPS_DISTRIBUTED_CUTS_H
#define OPS_DISTRIBUTED_CUTS_H

#include "matrix/matrix.h"
#include "ops/distributed/team.h"

/* Where a rank's part of `count` like things begins. */
static inline int64_t even_cut(int64_t count, int rank)
{
    return count / team.size * rank + count % team.size * rank / team.size;
}

/* The things from first to end - 1. */
struct share {
    int64_t first;
    int64_t end;
};

/* This rank's part of `count` like things, or all of them if they are not shared. */
static inline struct share own_share(int64_t count, bool is_shared)
{
    return is_shared ? (struct share){even_cut(count, team.rank), even_cut(count, team.rank + 1)}
                     : (struct share){0, count};
}

void cut_evenly(int64_t *cuts, int64_t height);

/* The rows of the entries that one rank has, wherever they belong. */
struct row_source {
    int64_t count;
    int64_t (*row_of)(const void *context, int64_t entry);
    const void *context;
};

/* Both are collective, and give each rank about as many of all the ranks' entries. */
void cut_by_entries(struct job *job, int64_t *cuts, int64_t height, struct row_source source);
void cut_by_matrix(struct job *job, int64_t *cuts, const struct matrix *a);

/* The last k below `count` with starts[k] <= number. */
static inline int64_t last_start_before(const int64_t *starts, int64_t count, int64_t number)
{
    int64_t low = 0;
    for (; count > 1; count -= count / 2)
        low += starts[low + count / 2] <= number ? count / 2 : 0;
    return low;
}

#endif
