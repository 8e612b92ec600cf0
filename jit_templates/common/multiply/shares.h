/* Cutting A's rows into equal shares of entries and rows together. A short row stays whole, in the
 * share where it begins. */
#ifndef COMMON_MULTIPLY_SHARES_H
#define COMMON_MULTIPLY_SHARES_H

#include "common/multiply/pull.h"

#include "common/kernel.h"

GB_INLINE int64_t place_of_row(const struct view *a, const struct pull_arguments *k, int64_t row)
{
    return k->first_place + row_begin(a, row) + row * k->row_weight;
}

/* The share's first whole row is among low .. high. */
GB_INLINE struct cut cut_among(const struct view *a, const struct pull_arguments *k, int64_t share,
                               int64_t low, int64_t high)
{
    int64_t place = share * k->share_length;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (place_of_row(a, k, middle) < place)
            low = middle + 1;
        else
            high = middle;
    }
    struct cut cut = {low, row_begin(a, low)};
    if (cut.row > 0 && cut.slot - row_begin(a, cut.row - 1) > k->longest_whole)
        cut.slot = least_of(cut.slot, place - k->first_place - (cut.row - 1) * k->row_weight);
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
    for (int64_t step = 8; high < a->row_count && place_of_row(a, k, high) < place; step *= 2)
        high = least_of(a->row_count, high + step);
    return cut_among(a, k, share + 1, from.row, high);
}

#define GB_SCALED GB_CONSTANT(PULL_SCALED)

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

/* Of a sum that has been scaled, if the product is. */
GB_INLINE void store_sum(const struct operands *on, int64_t q, const void *sum, bool exists)
{
    set_present(&on->c, q, exists);
    if (exists || GB_SCALED)
        GB_STORE(on->c.values, q, sum);
}

GB_INLINE void store_result(const struct operands *on, const struct pull_arguments *k, int64_t q,
                            void *sum, bool exists)
{
    if (GB_SCALED)
        scale_sum(on, &k->scaling, sum, exists, GB_AT(z, on->c.values, q));
    store_sum(on, q, sum, exists);
}

GB_INLINE void store_carry(const struct operands *on, const struct pull_arguments *k, int64_t q,
                           const void *sum, bool exists)
{
    (void)on;
    k->carry_exists[q] = exists;
    if (exists)
        GB_STORE(k->carries, q, sum);
}

#endif
