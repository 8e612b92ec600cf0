/* Bits, panels and random numbers, for the embedding's templates. */
#ifndef COMMON_EMBED_MATH_H
#define COMMON_EMBED_MATH_H

#include "common/embed/block.h"
#include "common/kernel.h"

#ifndef GB_CUDA
#include <math.h>
#endif

GB_INLINE uint32_t bits_of_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

GB_INLINE float float_of_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A power of two by which the squares of such a magnitude, and their sums, fit a double. */
GB_INLINE double unit_for_squares(double largest)
{
    return largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 ? 0x1p600 : 1;
}

GB_INLINE void add_multiple(double *sums, double factor, const double *panel)
{
    for (int v = 0; v < BLOCK_PANEL; v++)
        sums[v] += factor * panel[v];
}

GB_INLINE void copy_panel(double *to, const double *from)
{
    for (int v = 0; v < BLOCK_PANEL; v++)
        to[v] = from[v];
}

/* The last step of MurmurHash3, on a word or a vector of them. */
#define SCRAMBLE(bits)                                  \
    do {                                                \
        (bits) = ((bits) ^ (bits) >> 16) * 0x85ebca6bU; \
        (bits) = ((bits) ^ (bits) >> 13) * 0xc2b2ae35U; \
        (bits) ^= (bits) >> 16;                         \
    } while (0)

#define STREAM_STEP 0x9e3779b9U

/* Number `place` of a random stream. */
GB_INLINE uint32_t draw(uint32_t stream, uint32_t place)
{
    uint32_t bits = stream + place * STREAM_STEP;
    SCRAMBLE(bits);
    return bits;
}

/* A random number below `count`. */
GB_INLINE uint32_t draw_below(uint32_t stream, uint32_t place, uint32_t count)
{
    return (uint32_t)((uint64_t)draw(stream, place) * count >> 32);
}

#endif
