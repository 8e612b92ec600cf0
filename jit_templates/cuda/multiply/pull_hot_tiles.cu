/* A product by tiles, with a plan of A's hottest columns. It is compiled apart, so that a first
 * product does not wait for it. */
#include "cuda/multiply/pull_tiles.cuh"

/* Over the hot columns. */
GB_KERNEL(gather_hot, struct pull_arguments)
{
    GB_EACH(n) {
        k->hot_exists[n] = holds_entry(&on->b, k->hot_columns[n]);
        GB_LOAD_B(GB_AT(y, k->hot_values, n), k->hot_columns[n]);
    }
}

/* One block for each multiprocessor, which it fills with the hottest part of B: reading B at random
 * is what limits the plain kernel. The sums are the same, bit for bit. */
GB_BLOCK_KERNEL(pull_hot_tiles, struct pull_arguments, HOT_TILES_THREADS)
{
    GB_DYNAMIC_SHARED(memory);
    gb_y *values = (gb_y *)memory;
    uint8_t *exists = (uint8_t *)(values + k->hot_count);
    for (int n = (int)threadIdx.x; n < k->hot_count; n += HOT_TILES_THREADS) {
        values[n] = *GB_AT(y, k->hot_values, n);
        if (on->b.layout & LAYOUT_BITMAP)
            exists[n] = k->hot_exists[n];
    }
    __syncthreads();
    constexpr int WARPS = HOT_TILES_THREADS / GB_LANES;
    for (int64_t share = slice.index * WARPS + GB_WARP; share < k->shares;
         share += on->count * WARPS) {
        int64_t first = share * k->share_length;
        pull_share<true>(on, k, {values, exists},
                         {share, first, least_of(on->a.slots, first + k->share_length), 0});
    }
}
