/* Over A's slots: the sum of each slice, if it has any entry. Linear in the slots. */
#include "common/elementwise/reduce.h"

#include "common/bitmaps.h"

GB_INLINE void fetch_terms(const struct operands *on, GB_UNUSED const void *unused, int64_t p,
                           int count, void *terms, bool *exist)
{
    GB_UNROLL
    for (int64_t s = 0; s < count; s++) {
        exist[s] = holds_entry(&on->a, p + s * GB_LANES);
        if (exist[s])
            GB_LOAD_A(GB_AT(z, terms, s), p + s * GB_LANES);
    }
}

#define TERM_SOURCE void
#include "common/elementwise/sums.h"

/* A bitmap on the CPU. Each word of flags has a sum of its own, so that the adds of one overlap
 * those of the next. */
GB_INLINE void sum_by_words(const struct operands *on, const struct reduce_arguments *k,
                            struct slice slice)
{
    GB_DECLARE(z, term);
    GB_DECLARE_SUM(total);
    for (int64_t first = slice.first; first < slice.end; first += 32) {
        GB_DECLARE_SUM(part);
        GB_EACH_SET_BIT(p, first, entry_bits(&on->a, first, slice.end)) {
            GB_LOAD_A(term, p);
            GB_ACCUMULATE(part, part_exists, term);
        }
        if (part_exists)
            GB_ACCUMULATE(total, total_exists, part);
    }
    store_sum(on, k->sums, slice, total, total_exists);
}

GB_KERNEL(reduce_slices, struct reduce_arguments)
{
    if (GB_LANES == 1 && on->a.layout & LAYOUT_BITMAP)
        sum_by_words(on, k, slice);
    else
        sum_slice(on, NULL, k, slice);
}
