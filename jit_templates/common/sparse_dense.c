/* C = A * B for sparse A and dense B. A team of lanes spans a panel of B's columns, each lane with
 * a run of neighbouring values that it loads and sums as a vector. The team passes once over a
 * share of A's entries, so that teams of one warp stay in step whatever the rows' lengths. */
#include "common/shares.h"

#define TEAM GB_CONSTANT(0)
#define RUN GB_CONSTANT(1)
#define BATCH GB_CONSTANT(2)

enum { PREFETCH_AHEAD = 8, LINE_BYTES = 64 };

/* Where a lane is: in which row of A, and on which columns of B and C. */
struct position {
    int64_t row;
    int64_t row_end;
    int64_t first_own; /* rows before this one began in an earlier share */
    int64_t share;
    int64_t j;
    int64_t skipped; /* of its run: the last run overlaps the one before, to stay whole */
};

/* Only against a bitmap does each value need a flag of its own. */
GB_INLINE int flag_of(const struct operands *on, int v)
{
    return on->b.layout & LAYOUT_BITMAP ? v : 0;
}

GB_INLINE void finish_row(const struct operands *on, const struct pull_arguments *k,
                          const struct position *at, void *sums, bool *exist)
{
    if (at->row >= at->first_own) {
        for (int v = 0; v < RUN; v++)
            if (GB_LANES > 1 || v >= at->skipped)
                store_result(on, at->row * on->c.width + at->j + v, GB_AT(z, sums, v),
                             exist[flag_of(on, v)]);
    } else if (k->carries) {
        for (int v = 0; v < RUN; v++)
            if (GB_LANES > 1 || v >= at->skipped)
                store_carry(on, k, at->share * on->c.width + at->j + v, GB_AT(z, sums, v),
                            exist[flag_of(on, v)]);
    }
    for (int v = 0; v < RUN; v++)
        GB_CLEAR(GB_AT(z, sums, v), exist[v]);
}

GB_INLINE void prefetch_row_of_b(const struct operands *on, int64_t p, int64_t j)
{
    if (GB_LANES > 1 || p >= on->a.slots || !GB_READS_B || on->b.layout & LAYOUT_ISO)
        return;
    size_t first = (size_t)(sparse_column(&on->a, p) * on->b.width + j) * on->b.value_size;
    for (size_t offset = 0; offset < (size_t)RUN * GB_SIZE(y); offset += LINE_BYTES)
        GB_PREFETCH((const char *)on->b.values + first + offset);
}

GB_INLINE void add_entry(const struct operands *on, const struct position *at, void *sums,
                         bool *exist, void *x, void *ys, int64_t inner)
{
    int64_t i = GB_POSITIONAL ? row_index(&on->a, at->row) : 0;
    bool started = exist[0];
    for (int v = 0; v < RUN; v++) {
        if (!holds_entry(&on->b, inner * on->b.width + at->j + v))
            continue;
        GB_DECLARE(z, product);
        GB_MULT(product, GB_AT(x, x, 0), GB_AT(y, ys, v), i, inner, at->j + v);
        bool exists = on->b.layout & LAYOUT_BITMAP ? exist[v] : started;
        GB_ACCUMULATE(GB_AT(z, sums, v), exists, product);
        exist[flag_of(on, v)] = exists;
    }
}

GB_INLINE void multiply_share(const struct operands *on, const struct pull_arguments *k,
                              struct position at)
{
    struct cut from = cut_before(&on->a, k, at.share);
    struct cut to = cut_before(&on->a, k, at.share + 1);
    at.first_own = from.row;
    at.row = from.row - 1;
    at.row_end = on->a.starts[from.row];
    if (k->carries && at.j == 0)
        k->carry_rows[at.share] = at.row;

    GB_DECLARE_MANY(z, sums, RUN);
    GB_DECLARE_MANY(x, xs, BATCH);
    GB_DECLARE_MANY(y, ys, BATCH * RUN);
    bool exist[RUN];
    int64_t inner[BATCH];
    for (int v = 0; v < RUN; v++)
        GB_CLEAR(GB_AT(z, sums, v), exist[v]);
    for (int64_t first = from.slot; first < to.slot; first += BATCH) {
        prefetch_row_of_b(on, first + PREFETCH_AHEAD, at.j);
        GB_UNROLL
        for (int n = 0; n < BATCH; n++) {
            int64_t p = least_of(first + n, to.slot - 1);
            inner[n] = sparse_column(&on->a, p);
            GB_LOAD_A(GB_AT(x, xs, n), p);
            GB_LOAD_B_RUN(GB_AT(y, ys, n * RUN), inner[n] * on->b.width + at.j, RUN);
        }
        GB_UNROLL
        for (int n = 0; n < BATCH; n++) {
            if (first + n >= to.slot)
                break;
            for (; first + n == at.row_end; at.row_end = on->a.starts[++at.row + 1])
                finish_row(on, k, &at, sums, exist);
            add_entry(on, &at, sums, exist, GB_AT(x, xs, n), GB_AT(y, ys, n * RUN), inner[n]);
        }
    }
    for (; at.row < to.row; at.row++)
        finish_row(on, k, &at, sums, exist);
}

/* Over the shares times the panels. On the GPU, RUN divides the width. */
GB_KERNEL(sparse_dense, struct pull_arguments)
{
    int64_t panels = on->count / k->shares;
    for (int64_t item = slice.first + GB_LANE / TEAM; item < slice.end; item += GB_LANES / TEAM) {
        struct position at = {0};
        int64_t j = (item % panels * TEAM + GB_LANE % TEAM) * RUN;
        at.share = item / panels;
        at.j = least_of(j, on->c.width - RUN);
        at.skipped = j - at.j;
        if (at.skipped < RUN)
            multiply_share(on, k, at);
    }
}

GB_KERNEL(fold_dense_carries, struct pull_arguments)
{
    fold_carries(on, k, slice);
}
