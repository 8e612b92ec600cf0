/* The union or the intersection of small matrices that store the same rows. Launches and waits cost
 * more than the work, so work is repeated to spare them: each place searches for itself, and each
 * block ranks all the marks. C has room for the most entries that it could have. */
#include "common/elementwise/merge_fill.h"
#include "cuda/block.cuh"

constexpr bool INTERSECTS = GB_CONSTANT(MERGE_INTERSECTS);

GB_INLINE int64_t first_column(const struct view *view, struct span rest)
{
    return rest.begin < rest.end ? sparse_column(view, rest.begin) : INT64_MAX;
}

/* Over the words of the marks, one to a slice. For an intersection, `distinct` marks only the
 * entries of A that have a twin. Its ranks are left for the next step. */
GB_KERNEL(mark_small_merge, struct merge_arguments)
{
    int64_t place = slice.first * 32 + GB_LANE;
    struct merger merger = {};
    bool from_b = false;
    bool kept = false;
    if (place < on->a.slots + on->b.slots) {
        seek(on, &merger, place);
        int64_t ja = first_column(&on->a, merger.a);
        int64_t jb = first_column(&on->b, merger.b);
        from_b = jb < ja;
        kept = INTERSECTS ? ja == jb : jb != merger.last_from_a;
    }
    uint32_t words[] = {join_lane_bits(from_b), join_lane_bits(kept)};
    if (GB_LANE == 0) {
        k->from_b.words[slice.first] = words[0];
        k->from_b.ranks[slice.first] = merger.b.begin;
        k->distinct.words[slice.first] = words[1];
    }
}

GB_INLINE void rank_distinct(const struct operands *on, const struct merge_arguments *k)
{
    int last = (int)((on->a.slots + on->b.slots) >> 5);
    int first = (int)threadIdx.x * SMALL_MERGE_RUN;
    int before[SMALL_MERGE_RUN + 1] = {};
    GB_UNROLL
    for (int n = 0; n < SMALL_MERGE_RUN; n++)
        before[n + 1] =
            before[n] + (first + n <= last ? count_bits(k->distinct.words[first + n]) : 0);
    int total;
    int rank = block_scan(before[SMALL_MERGE_RUN], &total);
    GB_UNROLL
    for (int n = 0; n < SMALL_MERGE_RUN; n++)
        k->distinct.ranks[first + n] = rank + before[n];
    __syncthreads();
}

GB_INLINE void fill_starts(const struct operands *on, const struct merge_arguments *k)
{
    auto start_of = [&](int64_t row) { return rank_of(k->distinct, merged_start(on, row)); };
    int filled = 0;
    for (int row = (int)threadIdx.x; row < on->a.row_count; row += SMALL_MERGE_THREADS) {
        struct span span = {start_of(row), start_of(row + 1)};
        on->c.starts[row + 1] = span.end;
        filled += span.begin < span.end;
    }
    block_scan(filled, &filled);
    if (threadIdx.x == 0) {
        on->c.starts[0] = 0;
        *k->totals = {start_of(on->a.row_count), filled};
    }
}

/* Over the places, a thread for each, and a block more for the rows. */
GB_BLOCK_KERNEL(fill_small_merge, struct merge_arguments, SMALL_MERGE_THREADS)
{
    __shared__ int64_t ranks[SMALL_MERGE_WORDS];
    struct merge_arguments ranked = *k;
    ranked.distinct.ranks = ranks;
    rank_distinct(on, &ranked);
    int64_t word = (slice.first >> 5) + GB_WARP;
    if (word * 32 < on->a.slots + on->b.slots) {
        struct walk walk = {};
        struct stretch stretch = stretch_at(on, &ranked, word);
        if (INTERSECTS)
            stretch.twinned = stretch.distinct;
        fill_stretch(on, &ranked, &walk, stretch);
    }
    if (slice.end == on->count)
        fill_starts(on, &ranked);
}
