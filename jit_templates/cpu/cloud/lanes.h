/* A real for each child of a node or point of a leaf, held in the CPU's widest vectors.
 * cuda/cloud/lanes.cuh gives the same names to a warp. */
#ifndef CPU_CLOUD_LANES_H
#define CPU_CLOUD_LANES_H

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

enum { PER_VECTOR = VECTOR_BYTES / REAL_BYTES, VECTORS = WIDTH / PER_VECTOR };

typedef real reals __attribute__((vector_size(VECTOR_BYTES), aligned(REAL_BYTES)));
typedef real_bits words __attribute__((vector_size(VECTOR_BYTES), aligned(REAL_BYTES)));
typedef int32_t narrow_words __attribute__((vector_size(4 * PER_VECTOR), aligned(4)));

struct lanes {
    reals parts[VECTORS];
};

#define EACH_PART(v) \
    GB_UNROLL        \
    for (int v = 0; v < VECTORS; v++)

/* Visits the lanes of a mask, in each of which LANE is the value. */
#define EACH_LANE(lane, mask)                                                                \
    for (uint32_t rest_ = (mask), lane; rest_ && (lane = (uint32_t)lowest_bit(rest_), true); \
         rest_ &= rest_ - 1)
#define LANE(lanes, lane) (((real *)(lanes).parts)[lane])

/* Visits 0 .. count - 1, shared among the lanes. */
#define EACH_OF_ROW(at, count) for (int64_t at = 0; at < (count); at++)

GB_INLINE void sync_lanes(void)
{
}

GB_INLINE int64_t same_in_all_lanes(int64_t value)
{
    return value;
}

GB_INLINE real lane_value(const struct lanes *lanes, int lane)
{
    return ((const real *)lanes->parts)[lane];
}

GB_INLINE words counting_up(void)
{
    static const real_bits numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return *(const words *)numbers;
}

GB_INLINE words widened(const int32_t *indices)
{
    return __builtin_convertvector(*(const narrow_words *)indices, words);
}

GB_INLINE words chosen(words condition, words yes, words no)
{
    return (yes & condition) | (no & ~condition);
}

/* Lane n of the result is lane from[n] of `a` followed by `b`. */
GB_INLINE words shuffled(words a, words b, words from)
{
#ifdef __clang__
    return chosen(from < PER_VECTOR, __builtin_shufflevector(a, from),
                  __builtin_shufflevector(b, from));
#else
    return __builtin_shuffle(a, b, from);
#endif
}

/* Tuning for Intel, GCC keeps a loop to half of a 64-byte vector, and would go lane by lane. */
GB_INLINE words lesser(words a, words b)
{
#if VECTOR_BYTES == 64 && !defined(__clang__) && REAL_BYTES == 4
    return __builtin_ia32_pminsd512_mask(a, b, a, 0xffff);
#elif VECTOR_BYTES == 64 && !defined(__clang__)
    typedef long long wide __attribute__((vector_size(64)));
    return (words)__builtin_ia32_pminsq512_mask((wide)a, (wide)b, (wide)a, 0xff);
#elif VECTOR_BYTES == 32 /* where the loop becomes one instruction */
    for (int n = 0; n < PER_VECTOR; n++)
        a[n] = a[n] < b[n] ? a[n] : b[n];
    return a;
#else
    return chosen(a < b, a, b);
#endif
}

GB_INLINE real_bits least_word(words all)
{
    GB_UNROLL
    for (int step = PER_VECTOR / 2; step; step /= 2)
        all = lesser(all, shuffled(all, all, counting_up() ^ step));
    return all[0];
}

/* All ones in the lanes of a part that the mask has. */
GB_INLINE words spread_mask(uint32_t mask, int part)
{
    return ((((words){0} + 1) << counting_up()) & (real_bits)(mask >> part * PER_VECTOR)) != 0;
}

/* No vector extension turns a comparison into bits, and immintrin.h takes long to compile. */
GB_INLINE uint32_t mask_at_most(reals a, reals b)
{
    enum { LESS_OR_EQUAL = 18, CURRENT_ROUNDING = 4 };
#if VECTOR_BYTES == 64 && REAL_BYTES == 4
    return __builtin_ia32_cmpps512_mask(a, b, LESS_OR_EQUAL, 0xffff, CURRENT_ROUNDING);
#elif VECTOR_BYTES == 64
    return __builtin_ia32_cmppd512_mask(a, b, LESS_OR_EQUAL, 0xff, CURRENT_ROUNDING);
#elif VECTOR_BYTES == 32 && REAL_BYTES == 4
    return (uint32_t)__builtin_ia32_movmskps256((reals)(a <= b));
#elif VECTOR_BYTES == 32
    return (uint32_t)__builtin_ia32_movmskpd256((reals)(a <= b));
#elif defined(__SSE2__) && REAL_BYTES == 4
    return (uint32_t)__builtin_ia32_movmskps((reals)(a <= b));
#elif defined(__SSE2__)
    return (uint32_t)__builtin_ia32_movmskpd((reals)(a <= b));
#else
    words bits = (a <= b) & ((words){0} + 1) << counting_up();
    uint32_t mask = 0;
    for (int n = 0; n < PER_VECTOR; n++)
        mask |= (uint32_t)bits[n];
    return mask;
#endif
}

GB_INLINE reals everywhere(real value)
{
    return value - (reals){0};
}

/* Of a comparison, whose true lanes are NaN as reals. */
GB_INLINE bool holds_anywhere(words condition)
{
    return mask_at_most((reals)condition, everywhere(0)) != (1U << PER_VECTOR) - 1;
}

GB_INLINE uint32_t lanes_at_most(const struct lanes *lanes, real bound)
{
    uint32_t mask = 0;
    EACH_PART(v)
        mask |= mask_at_most(lanes->parts[v], everywhere(bound)) << v * PER_VECTOR;
    return mask;
}

/* Of lanes that are not negative. NaN counts as the greatest. */
GB_INLINE real least_lane(const struct lanes *lanes)
{
    words least = (words){0} + MOST_BITS;
    EACH_PART(v)
        least = lesser(least, (words)lanes->parts[v] & MOST_BITS);
    return real_of(least_word(least));
}

GB_INLINE reals terms_of(GB_UNUSED const struct operands *on, reals differences)
{
    return IS_MANHATTAN ? (reals)((words)differences & MOST_BITS) : differences * differences;
}

GB_INLINE struct lanes leaf_distances(const struct operands *on, const real *leaf,
                                      const real *point, int64_t axes)
{
    const reals *coordinates = (const reals *)leaf;
    struct lanes sums;
    EACH_PART(v)
        sums.parts[v] = terms_of(on, coordinates[v] - point[0]);
    for (int64_t axis = 1; axis < axes; axis++) {
        EACH_PART(v)
            sums.parts[v] += terms_of(on, coordinates[axis * VECTORS + v] - point[axis]);
    }
    return sums;
}

/* Rounding keeps order, so no point in a box has a distance less than its gap. */
GB_INLINE struct lanes box_gaps(const struct operands *on, const real *boxes, const real *point)
{
    const reals *sides = (const reals *)boxes;
    struct lanes sums = {0};
    for (int axis = 0; axis < BOXED_AXES; axis++) {
        EACH_PART(v) {
            reals below = sides[2 * axis * VECTORS + v] - point[axis];
            reals above = point[axis] - sides[(2 * axis + 1) * VECTORS + v];
            words gap = ((words)below & (below > 0)) | ((words)above & (above > 0));
            reals terms = terms_of(on, (reals)gap);
            sums.parts[v] = axis ? sums.parts[v] + terms : terms;
        }
    }
    return sums;
}

#endif
