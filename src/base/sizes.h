/* Arithmetic on counts. Sums and products saturate, so that an absurd size fails to allocate. */
#ifndef BASE_SIZES_H
#define BASE_SIZES_H

#include <stddef.h>
#include <stdint.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

static inline int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t saturating_sum(int64_t a, int64_t b)
{
    int64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

static inline int64_t saturating_product(int64_t a, int64_t b)
{
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

static inline size_t bytes_for(int64_t count, size_t size)
{
    return (size_t)saturating_product(count, (int64_t)size);
}

static inline int64_t divide_up(int64_t count, int64_t by)
{
    return count / by + (count % by != 0);
}

/* The bits needed to write every index below `count`. */
static inline int index_bits(int64_t count)
{
    return count <= 1 ? 0 : 64 - __builtin_clzll((uint64_t)count - 1);
}

/* The least power of two that is no less than `count`. */
static inline int64_t power_of_two_above(int64_t count)
{
    return (int64_t)1 << index_bits(count);
}

#endif
