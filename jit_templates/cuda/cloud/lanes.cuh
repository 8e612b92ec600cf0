/* A real for each child of a node or point of a leaf, held by the lanes of a warp. The names are
 * those of cpu/cloud/lanes.h. */
#ifndef CUDA_CLOUD_LANES_CUH
#define CUDA_CLOUD_LANES_CUH

struct lanes {
    real own;
};

#define EACH_LANE(lane, mask) if (uint32_t lane = GB_LANE; (mask) >> lane & 1)
#define LANE(lanes, lane) ((lanes).own)

/* Every lane goes round as often, so the compiler can see that the warp stays together. */
#define EACH_OF_ROW(at, count)                                     \
    GB_ROLLED                                                      \
    for (int64_t first_ = 0; first_ < (count); first_ += GB_LANES) \
        if (int64_t at = first_ + GB_LANE; at < (count))

GB_INLINE void sync_lanes()
{
    __syncwarp();
}

/* Of a number below 2^31. Once the compiler knows this, it drops its guards against divergence. */
GB_INLINE int64_t same_in_all_lanes(int64_t value)
{
    return __shfl_sync(GB_ALL_LANES, (int32_t)value, 0);
}

GB_INLINE int32_t least_in_warp(int32_t value)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
    for (int distance = GB_LANES / 2; distance; distance /= 2)
        value = min(value, __shfl_xor_sync(GB_ALL_LANES, value, distance));
    return value;
#else
    return __reduce_min_sync(GB_ALL_LANES, value);
#endif
}

GB_INLINE int64_t least_in_warp(int64_t value)
{
    int32_t high = least_in_warp((int32_t)(value >> 32));
    int32_t low = least_in_warp(high == value >> 32 ? (int32_t)value ^ INT32_MIN : INT32_MAX);
    return (int64_t)((uint64_t)high << 32 | (uint32_t)(low ^ INT32_MIN));
}

GB_INLINE uint32_t lanes_at_most(const struct lanes *lanes, real bound)
{
    return __ballot_sync(GB_ALL_LANES, lanes->own <= bound);
}

GB_INLINE real least_lane(const struct lanes *lanes)
{
    return real_of(least_in_warp(bits_of(lanes->own) & MOST_BITS));
}

GB_INLINE struct lanes leaf_distances(const struct operands *on, const real *leaf,
                                      const real *point, int64_t axes)
{
    leaf += GB_LANE;
    real sum = term_of(on, __ldg(leaf) - point[0]);
#pragma unroll 10
    for (int64_t axis = 1; axis < axes; axis++)
        sum += term_of(on, __ldg(leaf + axis * WIDTH) - point[axis]);
    return {sum};
}

GB_INLINE real gap_term(const struct operands *on, real low, real high, real coordinate)
{
    return term_of(on, min(max(coordinate, low), high) - coordinate);
}

/* Rounding keeps order, so no point in a box has a distance less than its gap. */
GB_INLINE struct lanes box_gaps(const struct operands *on, const real *boxes, const real *point)
{
    const real(*sides)[2][WIDTH] = (const real(*)[2][WIDTH])(boxes + GB_LANE);
    real sum = 0;
    GB_UNROLL
    for (int64_t axis = 0; axis < BOXED_AXES; axis++) {
        real term = gap_term(on, __ldg(sides[axis][0]), __ldg(sides[axis][1]), point[axis]);
        sum = axis ? sum + term : term;
    }
    return {sum};
}

#endif
