/* How a template runs on the CPU: a slice is one task, and has a single lane. */
#ifndef CPU_DIALECT_H
#define CPU_DIALECT_H

#include <string.h>

#include "common/operands.h"

#define GB_INLINE static inline __attribute__((always_inline))
#define GB_VISIBLE __attribute__((visibility("default")))
#define GB_UNUSED __attribute__((unused))
#define GB_PRAGMA(words) _Pragma(#words)
#define GB_UNROLL GB_PRAGMA(GCC unroll 16)
#define GB_ROLLED
#define GB_PREFETCH(address) __builtin_prefetch(address)

/* Stops a loop that looks up by this index from becoming a vector's gather, which some processors
 * run at under half the speed of plain loads. */
#define GB_KEEP_SCALAR(index) __asm__("" : "+r"(index))

#define GB_LANES 1
#define GB_LANE 0

/* Opens a kernel body, which sees its operands as `on`, its arguments as `k`, and its `slice`. The
 * body works on copies, so that no store can alias them. */
#define GB_KERNEL(name, Arguments)                                                                 \
    GB_INLINE void name##_body(const struct operands *on, const Arguments *k, struct slice slice); \
    GB_EXPORT(name) void weft_##name(const void *given, int64_t task, int worker)                  \
    {                                                                                              \
        const struct task_context *context = given;                                                \
        struct operands on = context->on;                                                          \
        Arguments arguments = *(const Arguments *)context->arguments;                              \
        int64_t first = task * on.slice_length;                                                    \
        int64_t end = on.count - first < on.slice_length ? on.count : first + on.slice_length;     \
        GB_FIX_LAYOUTS(on);                                                                        \
        name##_body(&on, &arguments, (struct slice){task, first, end, worker});                    \
    }                                                                                              \
    GB_PUBLISH(name)                                                                               \
    GB_INLINE void name##_body(GB_UNUSED const struct operands *on, GB_UNUSED const Arguments *k,  \
                               struct slice slice)

GB_INLINE int count_bits(uint32_t word)
{
    return __builtin_popcount(word);
}

/* Its place, in a word that is not 0. */
GB_INLINE int lowest_bit(uint32_t word)
{
    return __builtin_ctz(word);
}

/* The bits needed to write a number that is not negative. */
GB_INLINE int bit_length(int64_t number)
{
    return number ? 64 - __builtin_clzll((uint64_t)number) : 0;
}

/* A word of marks: a lone lane's own, or else bit n from whether lane n set any. */
GB_INLINE uint32_t join_lane_bits(uint32_t bits)
{
    return bits;
}

GB_INLINE int64_t lanes_total(int64_t value)
{
    return value;
}

GB_INLINE int64_t lanes_max(int64_t value)
{
    return value;
}

/* A flag that several threads may raise at once. */
GB_INLINE bool read_flag(const uint8_t *flag)
{
    return __atomic_load_n(flag, __ATOMIC_RELAXED);
}

GB_INLINE void raise_flag(uint8_t *flag)
{
    if (!read_flag(flag))
        __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
}

/* Each returns the value from before. */
GB_INLINE int64_t atomic_increase(int64_t *counter, int64_t amount)
{
    return __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
}

GB_INLINE void atomic_raise(int64_t *maximum, int64_t value)
{
    int64_t seen = __atomic_load_n(maximum, __ATOMIC_RELAXED);
    while (seen < value && !__atomic_compare_exchange_n(maximum, &seen, value, true,
                                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

#define GB_SWAP_AS(Word)                                                                          \
    {                                                                                             \
        Word seen = (Word)expected;                                                               \
        __atomic_compare_exchange_n((Word *)place, &seen, (Word)desired, false, __ATOMIC_RELAXED, \
                                    __ATOMIC_RELAXED);                                            \
        return seen;                                                                              \
    }

/* On 1, 2, 4 or 8 bytes. Returns what the place held. */
GB_INLINE uint64_t compare_and_swap(void *place, size_t size, uint64_t expected, uint64_t desired)
{
    if (size == 1)
        GB_SWAP_AS(uint8_t)
    if (size == 2)
        GB_SWAP_AS(uint16_t)
    if (size == 4)
        GB_SWAP_AS(uint32_t)
    GB_SWAP_AS(uint64_t)
}

/* A guess at what such a place holds, to start a loop of swaps from. */
GB_INLINE uint64_t peek(const void *place, size_t size, uint64_t identity)
{
    (void)identity;
    if (size == 1)
        return __atomic_load_n((const uint8_t *)place, __ATOMIC_RELAXED);
    if (size == 2)
        return __atomic_load_n((const uint16_t *)place, __ATOMIC_RELAXED);
    if (size == 4)
        return __atomic_load_n((const uint32_t *)place, __ATOMIC_RELAXED);
    return __atomic_load_n((const uint64_t *)place, __ATOMIC_RELAXED);
}

/* The CPU has no atomic add of reals, and sums all go by swaps. One lane has nothing to gather. */
#define GB_NATIVE_ATOMIC_ADD(place, term) false
#define GB_SUM_LANES(sum, exists, lanes) ((void)0)

#endif
