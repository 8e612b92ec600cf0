/* Adding what later shares carry to the row that an earlier one began. An item is a run of
 * CARRY_RUN neighbouring columns. A template may define that as any divisor of C's width, and then
 * has its own CARRY_BATCH and load_carry. */
#ifndef COMMON_MULTIPLY_CARRIES_H
#define COMMON_MULTIPLY_CARRIES_H

#include "common/multiply/shares.h"

#ifndef CARRY_RUN
#define CARRY_RUN 1
enum { CARRY_BATCH = 8 }; /* runs in flight */

GB_INLINE void load_carry(GB_UNUSED const struct operands *on, const struct pull_arguments *k,
                          void *terms, bool *exist, int64_t q)
{
    *exist = k->carry_exists[q];
    GB_LOAD(terms, k->carries, q);
}
#endif

/* Whether C holds halves, to which each sum is rounded once, when it is complete. The GPU's generic
 * kernels are not given such a C. */
#if !GB_IS_GENERIC
#define ROUNDS_SUMS (sizeof(gb_c) < sizeof(gb_z))
#else
#define ROUNDS_SUMS (GB_LANES == 1 && on->c.value_size < GB_SIZE(z))
#endif

struct carry_item {
    int64_t share; /* or group of shares */
    int64_t j;
};

/* A GPU divides much faster in 32 bits. */
GB_INLINE struct carry_item carry_item_of(const struct operands *on, int64_t item)
{
    int64_t width = on->c.width;
    int64_t q = item * CARRY_RUN;
    int64_t share = (q | width) >> 32 ? q / width : (uint32_t)q / (uint32_t)width;
    struct carry_item found = {share, q - share * width};
    return found;
}

GB_INLINE void clear_run(GB_UNUSED const struct operands *on, void *sums, bool *exist)
{
    GB_UNROLL
    for (int v = 0; v < CARRY_RUN; v++)
        GB_CLEAR(GB_AT(z, sums, v), exist[v]);
}

/* Adds the run at column j of every `stride`-th share's carry. */
GB_INLINE void add_carries(const struct operands *on, const struct pull_arguments *k, void *sums,
                           bool *exist, struct span shares, int stride, int64_t j)
{
    enum { TERMS = CARRY_BATCH * CARRY_RUN };
    GB_ROLLED
    for (int64_t share = shares.begin; share < shares.end; share += (int64_t)CARRY_BATCH * stride) {
        int left = (int)least_of(shares.end - share, CARRY_BATCH * stride);
        GB_DECLARE_MANY(z, terms, TERMS);
        bool found[TERMS];
        GB_UNROLL
        for (int n = 0; n < CARRY_BATCH; n++)
            load_carry(on, k, GB_AT(z, terms, n * CARRY_RUN), found + n * CARRY_RUN,
                       (share + (n * stride < left ? n * stride : 0)) * on->c.width + j);
        GB_UNROLL
        for (int n = 0; n < TERMS; n++)
            if (found[n] & (n / CARRY_RUN * stride < left))
                GB_ACCUMULATE(GB_AT(z, sums, n % CARRY_RUN), exist[n % CARRY_RUN],
                              GB_AT(z, terms, n));
    }
}

/* Over the whole groups of shares. A row that carries through all of a group has the group's sum
 * left in its first carry, so that no lane folds a very long row alone. */
GB_INLINE void join_carries(const struct operands *on, const struct pull_arguments *k,
                            struct slice slice)
{
    GB_EACH(item) {
        struct carry_item at = carry_item_of(on, item);
        struct span shares = {at.share * CARRY_GROUP, (at.share + 1) * CARRY_GROUP};
        int64_t row = k->carry_rows[shares.begin];
        if (row < 0 || row != k->carry_rows[shares.end - 1])
            continue;
        GB_DECLARE_MANY(z, sums, CARRY_RUN);
        bool exist[CARRY_RUN];
        clear_run(on, sums, exist);
        add_carries(on, k, sums, exist, shares, 1, at.j);
        GB_UNROLL
        for (int v = 0; v < CARRY_RUN; v++)
            store_carry(on, k, shares.begin * on->c.width + at.j + v, GB_AT(z, sums, v), exist[v]);
    }
}

/* Of all the shares that carry for one row: some alone, then whole groups, then some alone. */
GB_INLINE void sum_carries(const struct operands *on, const struct pull_arguments *k, void *sums,
                           bool *exist, struct span shares, int64_t j)
{
    clear_run(on, sums, exist);
    GB_ROLLED
    for (struct span part = shares; part.begin < shares.end; part.begin = part.end) {
        int64_t next_group = (part.begin | (CARRY_GROUP - 1)) + 1;
        bool is_last = !k->joins_carries || next_group > shares.end;
        bool joined = !is_last && part.begin % CARRY_GROUP == 0;
        part.end = is_last ? shares.end : joined ? shares.end & -CARRY_GROUP : next_group;
        add_carries(on, k, sums, exist, part, joined ? CARRY_GROUP : 1, j);
    }
}

/* All of the run is read before any is written, so that the loads are in flight together. `begun`
 * is its place among the partial sums. */
GB_INLINE void add_run_to_result(const struct operands *on, const struct pull_arguments *k,
                                 int64_t q, int64_t begun, void *sums, const bool *exist)
{
    GB_DECLARE_MANY(z, totals, CARRY_RUN);
    bool held[CARRY_RUN];
    GB_UNROLL
    for (int v = 0; v < CARRY_RUN; v++) {
        held[v] = holds_entry(&on->c, q + v);
        GB_LOAD(GB_AT(z, totals, v), ROUNDS_SUMS ? k->partial_sums : on->c.values,
                (ROUNDS_SUMS ? begun : q) + v);
    }
    GB_UNROLL
    for (int v = 0; v < CARRY_RUN; v++) {
        if (!exist[v])
            continue;
        if (GB_SCALED)
            scale_value(on, GB_AT(z, sums, v), k->scaling.alpha, k->scaling.alpha_is_one);
        if (held[v]) {
            GB_ADD(GB_AT(z, totals, v), GB_AT(z, sums, v));
        } else {
            GB_COPY(GB_AT(z, totals, v), GB_AT(z, sums, v));
            set_present(&on->c, q + v, true);
        }
        if (ROUNDS_SUMS)
            GB_STORE_C(q + v, GB_AT(z, totals, v));
        else
            GB_STORE(on->c.values, q + v, GB_AT(z, totals, v));
    }
}

GB_INLINE void fold_row(const struct operands *on, const struct pull_arguments *k, int64_t row,
                        struct span shares, int64_t j)
{
    GB_DECLARE_MANY(z, sums, CARRY_RUN);
    bool exist[CARRY_RUN];
    sum_carries(on, k, sums, exist, shares, j);
    add_run_to_result(on, k, row * on->c.width + j, (shares.begin - 1) * on->c.width + j, sums,
                      exist);
}

/* Past the last share that carries for a row. A template whose shares are all of one length may
 * define SHARES_ARE_EQUAL, which spares a search. */
GB_INLINE int64_t end_of_carries(GB_UNUSED const struct operands *on,
                                 const struct pull_arguments *k, GB_UNUSED int64_t first,
                                 int64_t row)
{
#ifdef SHARES_ARE_EQUAL
    return least_of(k->shares, on->a.starts[row + 1] / k->share_length + 1);
#else
    return gallop(k->carry_rows, true, first + 1, k->shares, row + 1);
#endif
}

/* Over the shares, whose rows must rise. The first to carry for a row adds all that do. */
GB_INLINE void fold_carries(const struct operands *on, const struct pull_arguments *k,
                            struct slice slice)
{
    GB_EACH(item) {
        struct carry_item at = carry_item_of(on, item);
        int64_t row = k->carry_rows[at.share];
        if (row < 0 || k->carry_rows[at.share - 1] == row)
            continue;
        struct span shares = {at.share, end_of_carries(on, k, at.share, row)};
        fold_row(on, k, row, shares, at.j);
    }
}

#endif
