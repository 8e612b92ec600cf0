/* The table of gaps on the GPU. A warp measures 64 queries against a leaf, 8 by 8 in each lane's
 * registers, so four loads feed 128 operations. Leaves are stored axis by axis, which is the layout
 * that this wants; the warps of a block share their queries through the cache, with no barrier. */
#include "common/cloud/gaps.h"

constexpr int SIDE = 8;
constexpr int LANES_ACROSS = WIDTH / SIDE;

struct alignas(16) strip {
    real at[SIDE];
};

GB_INLINE real add_term(const struct operands *on, real sum, real difference)
{
    if (IS_MANHATTAN)
        return sum + term_of(on, difference);
#if REAL_BYTES == 8
    return fma(difference, difference, sum);
#else
    return fmaf(difference, difference, sum);
#endif
}

/* For each of a lane's queries, the least distance to its points. */
GB_INLINE strip least_distances(const struct operands *on, const real *queries, const real *points,
                                int axes)
{
    real sums[SIDE][SIDE] = {};
    strip next_queries = *(const strip *)queries;
    strip next_points = *(const strip *)points;
#pragma unroll 2
    for (int axis = 0; axis < axes; axis++) {
        strip from = next_queries;
        strip to = next_points;
        int64_t ahead = (int64_t)min(axis + 1, axes - 1) * WIDTH;
        next_queries = *(const strip *)(queries + ahead);
        next_points = *(const strip *)(points + ahead);
        GB_UNROLL
        for (int q = 0; q < SIDE; q++) {
            GB_UNROLL
            for (int p = 0; p < SIDE; p++)
                sums[q][p] = add_term(on, sums[q][p], to.at[p] - from.at[q]);
        }
    }
    strip least;
    GB_UNROLL
    for (int q = 0; q < SIDE; q++) {
        least.at[q] = FAR;
        GB_UNROLL
        for (int p = 0; p < SIDE; p++)
            least.at[q] = min(least.at[q], sums[q][p]);
    }
    return least;
}

/* Two blocks of single precision just fit a processor's registers. */
#define BOUNDS WARP_KERNEL_THREADS, 8 / REAL_BYTES

/* Over the band's runs of PACKED_RUN queries, times the parts, which are a multiple of a block's
 * warps. */
GB_BLOCK_KERNEL(bound_leaves, struct gap_arguments, BOUNDS)
{
    __shared__ struct gap_row rows[PACKED_RUN];
    const struct search_sides *sides = &k->sides;
    int axes = (int)sides->cloud.dimension;
    int64_t first = sides->table.first_query + slice.first / k->parts * PACKED_RUN;
    if (threadIdx.x < PACKED_RUN)
        rows[threadIdx.x] = gap_row_of(k, first + threadIdx.x);
    __syncthreads();

    int own_queries = GB_LANE / LANES_ACROSS * SIDE;
    int across = GB_LANE % LANES_ACROSS;
    const real *queries = packed_at(&sides->query_tree, axes, first + own_queries);
    struct span leaves = leaves_searched(sides, first, least_of(first + PACKED_RUN, k->end_query));
    for (int leaf = (int)(leaves.begin + slice.first % k->parts) + GB_WARP; leaf < (int)leaves.end;
         leaf += (int)k->parts) {
        const real *points = packed_at(&sides->tree, axes, (int64_t)leaf * WIDTH + across * SIDE);
        strip least = least_distances(on, queries, points, axes);
        GB_UNROLL
        for (int q = 0; q < SIDE; q++) {
            real gap = min(least.at[q], __shfl_xor_sync(GB_ALL_LANES, least.at[q], 1));
            gap = min(gap, __shfl_xor_sync(GB_ALL_LANES, gap, 2));
            if (across == q % LANES_ACROSS)
                put_gap(on, &rows[own_queries + q], leaf, gap, axes);
        }
    }
}
