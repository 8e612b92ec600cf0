/* C = A * B for sparse A and a dense column B, in equal tiles of entries whatever the rows'
 * lengths. A lane reads a run of entries with 16-byte loads and sums it row by row, guided by a bit
 * at each row's first entry. A segmented scan across the warp then finishes the rows that span
 * lanes. */
#ifndef CUDA_MULTIPLY_PULL_TILES_CUH
#define CUDA_MULTIPLY_PULL_TILES_CUH

#include "common/marks.h"
#include "common/multiply/shares.h"

constexpr int RUN = GB_CONSTANT(PULL_VALUES);
constexpr bool IS_SCATTERED = GB_CONSTANT(PULL_SCATTERED);
constexpr int TILE = GB_LANES * RUN;

/* A whole tile is loaded so that the cache drops it first: its entries are read once, but B again
 * and again. Where scattered reads of B pass through the cache, only a sector's second half is
 * loaded so, or it would be gone between the two. The last tile does not ask whether a lane's run
 * is whole, for CUDA 13.0's assembler gets that comparison of a clamped length wrong, and the
 * vector load would read past the end. */
template <bool HOT, bool WHOLE, typename Item>
GB_INLINE void stream_run(Item (&run)[RUN], const Item *from, int length)
{
    if constexpr (WHOLE && sizeof run % sizeof(uint4) == 0) {
        uint4 words[sizeof run / sizeof(uint4)];
        GB_UNROLL
        for (size_t w = 0; w < sizeof run / sizeof(uint4); w++)
            words[w] = IS_SCATTERED && !HOT && w % 2 == 0 ? ((const uint4 *)from)[w]
                                                          : __ldcs((const uint4 *)from + w);
        memcpy(run, words, sizeof run);
    } else {
        GB_UNROLL
        for (int n = 0; n < RUN; n++)
            if (n < length)
                run[n] = from[n];
    }
}

struct run_of_entries {
    int64_t inner[RUN];
    bool found[RUN];
    gb_x x[RUN];
    gb_y y[RUN];
};

/* The hot part of B in a block's shared memory. */
struct hot_part {
    const gb_y *values;
    const uint8_t *exists;
};

/* A run of A's values. A generic kernel does not know their type, and loads each as it is needed.
 */
struct run_of_values {
#if !GB_IS_GENERIC
    gb_a values[RUN];
#endif

    template <bool HOT, bool WHOLE>
    __device__ __forceinline__ void stream(const struct operands *on, int64_t p, int length)
    {
#if !GB_IS_GENERIC
        if (GB_READS_A && !(on->a.layout & LAYOUT_ISO))
            stream_run<HOT, WHOLE>(values, GB_VALUE(a, p), length);
#endif
    }

    __device__ __forceinline__ void load(const struct operands *on, gb_x *x, int64_t p, int n)
    {
#if !GB_IS_GENERIC
        if (!(on->a.layout & LAYOUT_ISO))
            return gb_a_to_x(x, values + n);
#endif
        GB_LOAD_A(x, p + n);
    }
};

template <bool HOT, bool WHOLE>
GB_INLINE void load_run(const struct operands *on, const struct pull_arguments *k,
                        struct hot_part hot, run_of_entries *run, int64_t p, int length)
{
    uint32_t columns[RUN];
    run_of_values values;
    if (!is_wide(&on->a))
        stream_run<HOT, WHOLE>(columns, (const uint32_t *)on->a.columns + p, length);
    values.stream<HOT, WHOLE>(on, p, length);
    GB_UNROLL
    for (int n = 0; n < RUN; n++) {
        run->found[n] = n < length;
        if (!run->found[n])
            continue;
        run->inner[n] = is_wide(&on->a) ? sparse_column(&on->a, p + n) : columns[n];
        if (HOT && columns[n] & HOT_COLUMN) {
            uint32_t at = columns[n] & ~HOT_COLUMN;
            run->found[n] = !(on->b.layout & LAYOUT_BITMAP) || hot.exists[at];
            run->y[n] = hot.values[at];
            if (GB_POSITIONAL)
                run->inner[n] = k->hot_columns[at];
        } else {
            run->found[n] = holds_entry(&on->b, run->inner[n]);
            GB_LOAD_B(run->y + n, run->inner[n]);
        }
        values.load(on, run->x + n, p, n);
    }
}

/* Rows are counted among those that have entries. */
GB_INLINE int64_t stored_row_numbered(const struct pull_arguments *k, int64_t number)
{
    return k->filled_rows && number >= 0 ? k->filled_rows[number] : number;
}

/* Each lane's `tail` becomes the sum of the tails back to the nearest lane that has a head. */
GB_INLINE void scan_tails(const struct operands *on, gb_z *tail, bool &tail_exists, bool has_head)
{
    uint32_t heads = __ballot_sync(GB_ALL_LANES, has_head) | 1;
    int reach = GB_LANE - (31 - __clz((int)(heads << (31 - GB_LANE) >> (31 - GB_LANE))));
    uint32_t holders = __ballot_sync(GB_ALL_LANES, tail_exists);
    holders = holders << (31 - GB_LANE) & ~(0x7fffffffu >> reach); /* this lane's is on top */
    GB_UNROLL
    for (int distance = 1; distance < GB_LANES; distance *= 2) {
        GB_DECLARE(z, earlier);
        GB_SHUFFLE(earlier, tail, GB_LANE - distance);
        if (holders << distance >> (32 - distance)) {
            if (GB_START_IS_NEUTRAL || tail_exists)
                GB_ADD(earlier, tail);
            GB_COPY(tail, earlier);
            tail_exists = true;
        }
    }
}

/* A warp's way through a share. Its rows are numbered from the first that begins in it. */
struct progress {
    int64_t share;
    int64_t first_row; /* among those that have entries */
    gb_z sum[1];       /* between tiles, the first lane holds the unfinished row's */
    bool sum_exists;
};

/* Against a full B every row has a term, so a sum with a neutral start needs no flag. */
GB_INLINE void restart(const struct operands *on, gb_z *sum, bool &exists)
{
    GB_CLEAR(sum, exists);
    exists = GB_START_IS_NEUTRAL && !(on->b.layout & LAYOUT_BITMAP);
}

GB_INLINE void finish_row(const struct operands *on, const struct pull_arguments *k,
                          const struct progress &at, int number, gb_z *sum, bool exists)
{
    if (number < 0)
        store_carry(on, k, at.share, sum, exists);
    else if (exists)
        store_result(on, k, stored_row_numbered(k, at.first_row + number), sum, true);
}

/* The lane's run is the `length` entries from slot p. */
template <bool HOT, bool WHOLE>
GB_INLINE void pull_tile(const struct operands *on, const struct pull_arguments *k,
                         struct hot_part hot, struct progress &at, int64_t p, int length)
{
    run_of_entries run;
    load_run<HOT, WHOLE>(on, k, hot, &run, p, length);
    uint32_t word = k->heads.words[p >> 5];
    uint32_t heads = word >> (p & 31) & ((1u << length) - 1);
    int lead_number =
        (int)(k->heads.ranks[p >> 5] - at.first_row) + __popc(word & ((1u << (p & 31)) - 1)) - 1;
    int number = lead_number;
    bool sum_exists = at.sum_exists || (GB_START_IS_NEUTRAL && !(on->b.layout & LAYOUT_BITMAP));
    gb_z *sum = at.sum;

    GB_DECLARE(z, lead); /* of the entries before the lane's first head */
    bool lead_exists;
    restart(on, lead, lead_exists);
    GB_UNROLL
    for (int n = 0; n < RUN; n++) {
        if (heads >> n & 1) {
            if (number == lead_number) {
                GB_COPY(lead, sum);
                lead_exists = sum_exists;
            } else if (sum_exists) {
                store_result(on, k, stored_row_numbered(k, at.first_row + number), sum, true);
            }
            restart(on, sum, sum_exists);
            number++;
        }
        if (run.found[n]) {
            int64_t i = GB_POSITIONAL
                            ? row_index(&on->a, stored_row_numbered(k, at.first_row + number))
                            : 0;
            GB_DECLARE(z, product);
            GB_MULT(product, run.x + n, run.y + n, i, run.inner[n], 0);
            GB_ACCUMULATE(sum, sum_exists, product);
        }
    }

    scan_tails(on, sum, sum_exists, heads != 0);
    GB_DECLARE(z, before);
    GB_SHUFFLE(before, sum, GB_LANE - 1);
    bool before_exists = __ballot_sync(GB_ALL_LANES, sum_exists) >> ((GB_LANE - 1) & 31) & 1;
    restart(on, sum, at.sum_exists);
    if (GB_LANE == 0) {
        if (before_exists)
            GB_ACCUMULATE(sum, at.sum_exists, before);
        GB_CLEAR(before, before_exists);
    }
    if (heads) {
        if (lead_exists)
            GB_ACCUMULATE(before, before_exists, lead);
        finish_row(on, k, at, lead_number, before, before_exists);
    }
}

/* Between the rows that have entries there may be any number that have none, hence the limit. */
GB_INLINE void prefetch_own_rows(const struct operands *on, const struct pull_arguments *k,
                                 int64_t first_number, int64_t end_number)
{
    if (first_number == end_number)
        return;
    int64_t first = stored_row_numbered(k, first_number);
    int64_t end = stored_row_numbered(k, end_number - 1) + 1;
    prefetch_result(on, k, first, least_of(end, first + k->share_length));
}

/* A slice of A's slots is a share, and a whole number of tiles. C's flags start cleared. */
template <bool HOT>
GB_INLINE void pull_share(const struct operands *on, const struct pull_arguments *k,
                          struct hot_part hot, struct slice slice)
{
    struct progress at;
    at.share = slice.index;
    at.first_row = rank_of(k->heads, slice.first);
    restart(on, at.sum, at.sum_exists);
    if (GB_LANE == 0)
        k->carry_rows[at.share] = stored_row_numbered(k, at.first_row - 1);
    if (GB_SCALED && !k->scaling.beta_is_zero)
        prefetch_own_rows(on, k, at.first_row, rank_of(k->heads, slice.end));
    prefetch_range(k->heads.words, sizeof *k->heads.words, slice.first >> 5, slice.end >> 5);
    prefetch_range(k->heads.ranks, sizeof *k->heads.ranks, slice.first >> 5, slice.end >> 5);
    int left = (int)(slice.end - slice.first);
    int64_t p = slice.first + GB_LANE * RUN;
    for (; left >= TILE; left -= TILE, p += TILE)
        pull_tile<HOT, true>(on, k, hot, at, p, RUN);
    if (left)
        pull_tile<HOT, false>(on, k, hot, at, least_of(p, slice.end),
                              max(0, min(RUN, left - GB_LANE * RUN)));
    if (GB_LANE == 0)
        finish_row(on, k, at, (int)(rank_of(k->heads, slice.end) - at.first_row) - 1, at.sum,
                   at.sum_exists);
}

#endif
