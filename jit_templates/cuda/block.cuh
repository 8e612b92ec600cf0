/* What the threads of a block do together. */
#ifndef CUDA_BLOCK_CUH
#define CUDA_BLOCK_CUH

#include "common/kernel.h"

constexpr int MOST_WARPS = 32;

/* The sum of the values of this lane and those before it. */
GB_INLINE int warp_scan(int value)
{
    int through = value;
    GB_UNROLL
    for (int distance = 1; distance < GB_LANES; distance *= 2) {
        int earlier = __shfl_up_sync(GB_ALL_LANES, through, distance);
        through += GB_LANE >= distance ? earlier : 0;
    }
    return through;
}

/* Every thread gets the sum of the values of the threads before it, and in *total that of all. */
GB_INLINE int block_scan(int value, int *total)
{
    __shared__ int warp_totals[MOST_WARPS];
    int through = warp_scan(value);
    if (GB_LANE == GB_LANES - 1)
        warp_totals[GB_WARP] = through;
    __syncthreads();
    int warps = warp_scan(GB_LANE < (int)blockDim.x / GB_LANES ? warp_totals[GB_LANE] : 0);
    *total = __shfl_sync(GB_ALL_LANES, warps, GB_LANES - 1);
    int before = __shfl_sync(GB_ALL_LANES, warps, GB_WARP) - warp_totals[GB_WARP] + through - value;
    __syncthreads();
    return before;
}

#endif
