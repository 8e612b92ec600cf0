/* Filling C from the marks of a merged list. C is A or B where one has an entry, and where both do,
 * op(A, B), or B if there is no operator. With fillers it is op(A, B) everywhere. */
#ifndef COMMON_ELEMENTWISE_MERGE_FILL_H
#define COMMON_ELEMENTWISE_MERGE_FILL_H

#include "common/elementwise/merge_path.h"

enum source { ONLY_A, ONLY_B, BOTH };

#define HAS_FILLERS GB_CONSTANT(MERGE_HAS_FILLERS)

GB_INLINE void fill_value(const struct operands *on, const struct merge_arguments *k,
                          struct walk *walk, enum source source, int64_t q, int64_t pa, int64_t pb,
                          int64_t j)
{
    if (on->c.layout & LAYOUT_ISO || on->c.value_size == 0)
        return;
    if ((source == BOTH || HAS_FILLERS) && GB_HAS_OP) {
        GB_DECLARE(x, left);
        GB_DECLARE(y, right);
        GB_DECLARE(z, result);
        if (GB_POSITIONAL)
            walk_to(&on->a, walk, pa);
        if (source == ONLY_B)
            GB_FETCH(x, left, k->a_filler);
        else
            GB_LOAD_A(left, pa);
        if (source == ONLY_A)
            GB_FETCH(y, right, k->b_filler);
        else
            GB_LOAD_B(right, pb);
        GB_APPLY(result, left, right, walk->i, j);
        GB_STORE_C(q, result);
    } else if (source == ONLY_A) {
        GB_MOVE_A(q, pa);
    } else {
        GB_MOVE_B(q, pb);
    }
}

/* The marks of 32 places, and where the first of them stands in each matrix. */
struct stretch {
    uint32_t distinct;
    uint32_t from_b;
    uint32_t twinned; /* the next place is its twin */
    int64_t q;
    int64_t pa;
    int64_t pb;
};

GB_INLINE struct stretch stretch_at(const struct operands *on, const struct merge_arguments *k,
                                    int64_t word)
{
    int64_t left = on->a.slots + on->b.slots - word * 32;
    uint32_t distinct = k->distinct.words[word];
    uint32_t next_is_distinct = distinct >> 1 | (left > 32 ? k->distinct.words[word + 1] << 31 : 0);
    uint32_t has_next = left > 32 ? ~0U : left ? (1U << (left - 1)) - 1 : 0;
    int64_t pb = k->from_b.ranks[word];
    struct stretch stretch = {distinct,
                              k->from_b.words[word],
                              has_next & ~next_is_distinct,
                              k->distinct.ranks[word],
                              word * 32 - pb,
                              pb};
    return stretch;
}

GB_INLINE void fill_at_bit(const struct operands *on, const struct merge_arguments *k,
                           struct walk *walk, const struct stretch *in, enum source source, int bit)
{
    uint32_t below = (1U << bit) - 1;
    int of_b = count_bits(in->from_b & below);
    int64_t q = in->q + count_bits(in->distinct & below);
    int64_t pa = in->pa + (bit - of_b);
    int64_t pb = in->pb + of_b;
    /* The column is stored last, so that it and the value are loaded together. */
    int64_t j = source == ONLY_B ? sparse_column(&on->b, pb) : sparse_column(&on->a, pa);
    fill_value(on, k, walk, source, q, pa, pb, j);
    set_column(&on->c, q, j);
}

#if GB_LANES > 1
GB_INLINE void fill_stretch(const struct operands *on, const struct merge_arguments *k,
                            struct walk *walk, struct stretch in)
{
    enum source source = in.from_b >> GB_LANE & 1    ? ONLY_B
                         : in.twinned >> GB_LANE & 1 ? BOTH
                                                     : ONLY_A;
    if (in.distinct >> GB_LANE & 1)
        fill_at_bit(on, k, walk, &in, source, GB_LANE);
}
#else
/* One kind of entry at a time, for a CPU cannot predict which comes next. */
GB_INLINE void fill_stretch(const struct operands *on, const struct merge_arguments *k,
                            struct walk *walk, struct stretch in)
{
    for (uint32_t bits = in.distinct & ~in.from_b & ~in.twinned; bits; bits &= bits - 1)
        fill_at_bit(on, k, walk, &in, ONLY_A, lowest_bit(bits));
    for (uint32_t bits = in.distinct & in.from_b; bits; bits &= bits - 1)
        fill_at_bit(on, k, walk, &in, ONLY_B, lowest_bit(bits));
    for (uint32_t bits = in.twinned; bits; bits &= bits - 1)
        fill_at_bit(on, k, walk, &in, BOTH, lowest_bit(bits));
}
#endif

#endif
