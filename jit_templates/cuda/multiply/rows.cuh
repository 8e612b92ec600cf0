/* What the GPU's two row accumulators share. A block takes a row of C. It first finds the row's
 * sorted columns, and then adds each product straight to its final place. Columns are below 2^31.
 */
#ifndef CUDA_MULTIPLY_ROWS_CUH
#define CUDA_MULTIPLY_ROWS_CUH

#include "common/multiply/rows.h"

#include "cuda/block.cuh"

#define TEAM GB_TEAM /* lanes to a row of B */
#define TEAMS (GB_LANES / TEAM)

/* The columns first .. first + width - 1. A whole row's need no search. */
struct window {
    uint32_t first;
    uint32_t width;
    bool is_whole;
};

/* Calls visit(pa, pb, j) on each of a row's products in the window. Every warp reads the same 32
 * entries of A at a time; a long row of B is then shared by the block, and a short one by a team.
 */
template <typename Visit>
GB_INLINE void each_product(const struct operands *on, struct span a, struct window window,
                            Visit visit)
{
    int threads = (int)blockDim.x;
    for (int64_t base = a.begin; base < a.end; base += GB_LANES) {
        struct span b = {0, 0};
        if (base + GB_LANE < a.end)
            b = find_row(&on->b, sparse_column(&on->a, base + GB_LANE));
        if (!window.is_whole) {
            b.begin = lower_bound(on->b.columns, is_wide(&on->b), b.begin, b.end, window.first);
            b.end = lower_bound(on->b.columns, is_wide(&on->b), b.begin, b.end,
                                (int64_t)window.first + window.width);
        }
        int length = (int)(b.end - b.begin);
        bool is_long = length >= threads / 2 && length >= 2 * TEAM;
        auto sweep = [&](int entry, int entry_length, int first, int stride) {
            int64_t begin = __shfl_sync(GB_ALL_LANES, b.begin, entry);
            entry_length = __shfl_sync(GB_ALL_LANES, entry_length, entry);
            for (int n = first; n < entry_length; n += stride)
                visit(base + entry, begin + n, (uint32_t)sparse_column(&on->b, begin + n));
            __syncwarp();
        };
        for (uint32_t left = __ballot_sync(GB_ALL_LANES, is_long); left; left &= left - 1)
            sweep(lowest_bit(left), length, (int)threadIdx.x, threads);
        int entries = (int)least_of(GB_LANES, a.end - base);
        for (int entry = GB_WARP * TEAMS; entry < entries; entry += threads / TEAM)
            sweep(entry + GB_LANE / TEAM, is_long ? 0 : length, GB_LANE % TEAM, TEAM);
    }
}

/* Sums a window's products into `count` values of C from slot q on, where place(j) is the rank of
 * column j. They pass through shared memory if they fit. */
template <typename Place>
GB_INLINE void sum_products(const struct operands *on, const struct rows_arguments *k, int64_t row,
                            struct window window, int64_t q, int count, gb_z *shared_sums,
                            Place place)
{
    auto sum_into = [&](gb_z *sums) {
        for (int n = (int)threadIdx.x; n < count; n += (int)blockDim.x)
            GB_IDENTITY(sums + n);
        __syncthreads();
        each_product(on, stored_row(&on->a, row), window, [&](int64_t pa, int64_t pb, uint32_t j) {
            GB_DECLARE(z, product);
            GB_PRODUCT(product, pa, pb, row_index(&on->a, row), sparse_column(&on->a, pa), j);
            GB_ATOMIC_ADD(sums, place(j), product);
        });
        __syncthreads();
    };
    if (count > k->shared_values) {
        sum_into(GB_AT(z, on->c.values, q));
        return;
    }
    sum_into(shared_sums);
    for (int n = (int)threadIdx.x; n < count; n += (int)blockDim.x)
        GB_STORE(on->c.values, q + n, shared_sums + n);
}

#endif
