/* A team works on 16 values at once: a GPU's with 16 lanes, and a CPU's with one vector. The
 * operators of C apply to both, so only moves between places differ, and both give the same bits.
 */
#ifndef COMMON_EMBED_TEAM_H
#define COMMON_EMBED_TEAM_H

#include "common/embed/layout.h"
#include "common/embed/math.h"

enum { TEAM = LAYOUT_TEAM, TEAM_LANES = GB_LANES > 1 ? TEAM : 1, LANE_PLACES = TEAM / TEAM_LANES };

#if GB_LANES > 1

typedef float reals;
typedef int32_t integers;
typedef uint32_t words;

#define PLACES (GB_LANE % TEAM)
#define AT_PLACE(values, n) (values) /* the nth of those that this lane has */
#define CONVERTED(values, type) ((type)(values))
#define BITS_OF(values) __float_as_int(values)
#define FROM_BITS(bits) __int_as_float(bits)

GB_INLINE float team_total(reals values)
{
    GB_UNROLL
    for (int distance = TEAM / 2; distance; distance /= 2)
        values += __shfl_xor_sync(team_mask(TEAM), values, distance);
    return values;
}

#else

typedef float reals __attribute__((vector_size(4 * TEAM)));
typedef int32_t integers __attribute__((vector_size(4 * TEAM)));
typedef uint32_t words __attribute__((vector_size(4 * TEAM)));

#define PLACES ((integers){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
#define AT_PLACE(values, n) (values)[n]
#define CONVERTED(values, type) __builtin_convertvector(values, type)
#define BITS_OF(values) ((integers)(values))
#define FROM_BITS(bits) ((reals)(bits))

GB_INLINE float team_total(reals values)
{
    float __attribute__((vector_size(16))) quarters[4];
    memcpy(quarters, &values, sizeof values);
    quarters[0] = (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
    return (quarters[0][0] + quarters[0][2]) + (quarters[0][1] + quarters[0][3]);
}

#endif

/* Comparisons go by the sign of a difference, since C's give -1 for vectors and 1 for scalars. */
GB_INLINE integers one_if_negative(integers x)
{
    return (integers)((words)x >> 31);
}

GB_INLINE integers at_most(integers x, int32_t limit)
{
    integers excess = x - limit;
    return limit + (excess & excess >> 31);
}

/* For a positive x, to within 0.001, which is nothing beside the noise of sampling. */
GB_INLINE reals rough_log2(reals x)
{
    integers exponent = (BITS_OF(x) - 0x3f3504f3) >> 23; /* of x / sqrt(1/2) */
    reals f = FROM_BITS(BITS_OF(x) - exponent * (1 << 23)) - 1;
    return (CONVERTED(exponent, reals) + 1.445151F * f) + f * f * (0.445081F * f - 0.754070F);
}

/* To within two parts in 10,000, from 2^-60 to 2^60, where it stays. */
GB_INLINE reals rough_exp2(reals x)
{
    reals shifted = x + 0x1.8p23F; /* which leaves the nearest integer in the low bits */
    reals f = x - (shifted - 0x1.8p23F);
    integers whole = at_most(-at_most(0x4b400000 - BITS_OF(shifted), 60), 60);
    reals near_one = (1 + 0.693112F * f) + f * f * (0.242225F + 0.055977F * f);
    return FROM_BITS(BITS_OF(near_one) + whole * (1 << 23));
}

#endif
