/* The union of A and B, over the merged list that common/elementwise/merge.c marked. */
#include "common/elementwise/merge_fill.h"

#if GB_LANES > 1
/* Each lane loads the marks of one word, so that the loop waits only for the entries. */
GB_INLINE void fill_stretches(const struct operands *on, const struct merge_arguments *k,
                              int64_t first_word, int words)
{
    struct walk walk = {0};
    struct stretch own = stretch_at(on, k, first_word + min(GB_LANE, words - 1));
    struct stretch in;
    GB_SHUFFLE(&in, &own, 0);
    GB_ROLLED
    for (int word = 1; word <= words; word++) {
        fill_stretch(on, k, &walk, in);
        in.q += count_bits(in.distinct);
        in.pa += count_bits(~in.from_b);
        in.pb += count_bits(in.from_b);
        GB_SHUFFLE(&in.distinct, &own.distinct, word);
        GB_SHUFFLE(&in.from_b, &own.from_b, word);
        GB_SHUFFLE(&in.twinned, &own.twinned, word);
    }
}
#else
GB_INLINE void fill_stretches(const struct operands *on, const struct merge_arguments *k,
                              int64_t first_word, int words)
{
    struct walk walk = {0};
    for (int64_t word = first_word; word < first_word + words; word++)
        fill_stretch(on, k, &walk, stretch_at(on, k, word));
}
#endif

GB_INLINE void fill_entries(const struct operands *on, const struct merge_arguments *k,
                            int64_t first, int64_t end)
{
    struct span of_b = {rank_of(k->from_b, first), rank_of(k->from_b, end)};
    prefetch_columns(&on->a, first - of_b.begin, end - of_b.end);
    prefetch_values(&on->a, first - of_b.begin, end - of_b.end);
    prefetch_columns(&on->b, of_b.begin, of_b.end);
    prefetch_values(&on->b, of_b.begin, of_b.end);
    fill_stretches(on, k, first >> 5, (int)(end - first + 31) >> 5);
}

/* Over the places, or the stored rows and one more if those are more. */
GB_KERNEL(fill_union, struct merge_arguments)
{
    int64_t places = on->a.slots + on->b.slots;
    if (slice.first < places)
        fill_entries(on, k, slice.first, least_of(slice.end, places));
    slice.end = most_of(slice.first, least_of(slice.end, on->a.row_count + 1));
    GB_EACH(row)
        on->c.starts[row] = rank_of(k->distinct, merged_start(on, row));
}
