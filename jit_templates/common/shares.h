/* Cutting A's rows into equal shares of entries and rows together: row k begins at the place
 * row_begin(k) + k. A row no longer than a share stays whole, in the share where it begins. */
#ifndef COMMON_SHARES_H
#define COMMON_SHARES_H

#include "common/pull.h"

#include "common/kernel.h"

/* The first row that begins at or after a place. It is among low .. high. */
GB_INLINE int64_t row_from_place(const struct view *a, int64_t place, int64_t low, int64_t high)
{
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (row_begin(a, middle) + middle < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

GB_INLINE struct cut cut_among(const struct view *a, const struct pull_arguments *k, int64_t share,
                               int64_t low, int64_t high)
{
    int64_t place = share * k->share_length;
    struct cut cut = {row_from_place(a, place, low, high), 0};
    cut.slot = row_begin(a, cut.row);
    if (cut.row > 0 && cut.slot - row_begin(a, cut.row - 1) > k->share_length)
        cut.slot = least_of(cut.slot, place - (cut.row - 1));
    return cut;
}

GB_INLINE struct cut cut_before(const struct view *a, const struct pull_arguments *k, int64_t share)
{
    return cut_among(a, k, share, 0, a->row_count);
}

/* A share's end, from its beginning. The search stays among starts that are about to be read. */
GB_INLINE struct cut cut_after(const struct view *a, const struct pull_arguments *k, int64_t share,
                               struct cut from)
{
    int64_t place = (share + 1) * k->share_length;
    int64_t high = from.row;
    for (int64_t step = 8; high < a->row_count && row_begin(a, high) + high < place; step *= 2)
        high = least_of(a->row_count, high + step);
    return cut_among(a, k, share + 1, from.row, high);
}

#define GB_SCALED GB_CONSTANT(3)

GB_INLINE void scale_value(const struct operands *on, void *value, const void *factor, bool is_one)
{
    GB_DECLARE(z, scaled);
    if (is_one)
        return;
    GB_MULT(scaled, GB_AT(x, factor, 0), GB_AT(y, value, 0), 0, 0, 0);
    GB_COPY(value, scaled);
}

/* Turns a row's sum into what a scaled product leaves at a place of C that held `old`. */
GB_INLINE void scale_sum(const struct operands *on, const struct scaling *by, void *sum,
                         bool exists, const void *old)
{
    GB_DECLARE(z, kept);
    if (exists)
        scale_value(on, sum, by->alpha, by->alpha_is_one);
    else
        memset(sum, 0, GB_SIZE(z));
    if (by->beta_is_zero)
        return;
    GB_COPY(kept, old);
    scale_value(on, kept, by->beta, by->beta_is_one);
    GB_ADD(sum, kept);
}

/* Asks early for the part of C that a scaled product will read. */
GB_INLINE void prefetch_result(const struct operands *on, const struct pull_arguments *k,
                               int64_t first, int64_t end)
{
    if (!GB_SCALED || k->scaling.beta_is_zero)
        return;
    prefetch_range(on->c.values, GB_SIZE(z), first, end);
    prefetch_range(on->c.values, GB_SIZE(z), end - 1, end); /* the range need not start a line */
}

GB_INLINE void store_result(const struct operands *on, const struct pull_arguments *k, int64_t q,
                            void *sum, bool exists)
{
    set_present(&on->c, q, exists);
    if (GB_SCALED)
        scale_sum(on, &k->scaling, sum, exists, GB_AT(z, on->c.values, q));
    if (exists || GB_SCALED)
        GB_STORE(on->c.values, q, sum);
}

GB_INLINE void store_carry(const struct operands *on, const struct pull_arguments *k, int64_t q,
                           const void *sum, bool exists)
{
    (void)on;
    k->carry_exists[q] = exists;
    if (exists)
        GB_STORE(k->carries, q, sum);
}

enum { CARRY_BATCH = 8 }; /* loads in flight */

/* Over the shares times C's width. The first share to carry for a row adds all that do. */
GB_INLINE void fold_carries(const struct operands *on, const struct pull_arguments *k,
                            struct slice slice)
{
    int64_t width = on->c.width;
    GB_EACH(item) {
        int64_t share = (item | width) >> 32 ? item / width : (uint32_t)item / (uint32_t)width;
        int64_t row = k->carry_rows[share];
        if (row < 0 || k->carry_rows[share - 1] == row)
            continue;
        int64_t end = gallop(k->carry_rows, true, share + 1, k->shares, row + 1) * width;
        GB_DECLARE_SUM(carried);
        for (int64_t p = item; p < end; p += CARRY_BATCH * width) {
            GB_DECLARE_MANY(z, terms, CARRY_BATCH);
            bool exist[CARRY_BATCH];
            GB_UNROLL
            for (int n = 0; n < CARRY_BATCH; n++) {
                int64_t at = p + n * width < end ? p + n * width : p;
                exist[n] = k->carry_exists[at] & (p + n * width < end);
                GB_LOAD(GB_AT(z, terms, n), k->carries, at);
            }
            GB_UNROLL
            for (int n = 0; n < CARRY_BATCH; n++)
                if (exist[n])
                    GB_ACCUMULATE(carried, carried_exists, GB_AT(z, terms, n));
        }
        int64_t q = row * width + item - share * width;
        if (carried_exists && GB_SCALED)
            scale_value(on, carried, k->scaling.alpha, k->scaling.alpha_is_one);
        if (carried_exists && holds_entry(&on->c, q))
            GB_ADD(GB_AT(z, on->c.values, q), carried);
        else if (carried_exists)
            store_result(on, k, q, carried, true);
    }
}

#endif
