/* Over sorted tuples: adds up the values of each position, in the order in which they were given.
 */
#include "common/structure/tuples.h"

#include "common/marks.h"

GB_INLINE void load_tuple(const struct operands *on, const struct tuple_arguments *k, void *value,
                          int64_t t)
{
    GB_LOAD_A(GB_AT(z, value, 0), k->origins ? k->origins[t] : t);
}

/* Whether a whole block begins at tuple t, and no position begins in it. */
GB_INLINE bool is_folded_block(const struct operands *on, const struct tuple_arguments *k,
                               int64_t t)
{
    return t % FOLDED_BLOCK == 0 && t + FOLDED_BLOCK <= on->count &&
           k->distinct.ranks[(t + FOLDED_BLOCK) / 32] == k->distinct.ranks[t / 32];
}

/* A block to a slice, for an operator that may take its terms in any order. So one position that is
 * given very often does not keep a GPU waiting for one lane. */
GB_KERNEL(fold_blocks, struct tuple_arguments)
{
    if (!is_folded_block(on, k, slice.first))
        return;
    GB_DECLARE(z, term);
    GB_DECLARE_SUM(sum);
    GB_EACH(t) {
        load_tuple(on, k, term, t);
        GB_ACCUMULATE(sum, sum_exists, term);
    }
    GB_SUM_LANES(sum, sum_exists, GB_LANES);
    if (GB_LANE == 0)
        GB_STORE(k->partials, slice.index, sum);
}

/* The first tuple of the next position, or the end of the word of marks, whichever comes first. */
GB_INLINE int64_t end_of_twins(const struct operands *on, const struct tuple_arguments *k,
                               int64_t t)
{
    uint32_t later = k->distinct.words[t >> 5] >> (t & 31);
    return least_of(on->count, later ? t + lowest_bit(later) : (t | 31) + 1);
}

GB_KERNEL(fold_duplicates, struct tuple_arguments)
{
    GB_DECLARE(z, sum);
    GB_DECLARE(z, term);
    GB_EACH_MARKED(t, q, k->distinct) {
        load_tuple(on, k, sum, t);
        for (int64_t next = t + 1; next < on->count && !is_marked(k->distinct, next);) {
            if (k->partials && is_folded_block(on, k, next)) {
                GB_ADD(sum, GB_AT(z, k->partials, next / FOLDED_BLOCK));
                next += FOLDED_BLOCK;
                continue;
            }
            for (int64_t end = end_of_twins(on, k, next); next < end; next++) {
                load_tuple(on, k, term, next);
                GB_ADD(sum, term);
            }
        }
        GB_STORE_C(q, sum);
    }
}
