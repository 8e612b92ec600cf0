/* What NVRTC gives a kernel without any header, for the host's C++ compiler. It includes nothing
 * from the system, which keeps a compile short. */
#ifndef SIMT_BUILTINS_CUH
#define SIMT_BUILTINS_CUH

typedef unsigned long size_t;
typedef long ptrdiff_t;
#define NULL 0

#pragma GCC visibility push(default)
extern "C" {
#include "hardware.h"

void *memcpy(void *to, const void *from, size_t bytes) __asm__("simt_memcpy");
void *memset(void *to, int byte, size_t bytes) __asm__("simt_memset");
int printf(const char *format, ...);

/* The linker's marks. Nothing but __shared__ variables lies between the second and the third. */
extern char __ehdr_start[], __bss_start[], _end[];
extern char __start_variables[] __attribute__((weak, visibility("hidden")));
extern char __stop_variables[] __attribute__((weak, visibility("hidden")));
extern const struct simt_image simt_image = {__ehdr_start, __bss_start, _end, __start_variables,
                                             __stop_variables};
}
#include "mathematics.cuh"
#pragma GCC visibility pop

#define __device__
#define __host__
#define __constant__ const
#define __grid_constant__
#define __shared__ static
#define __forceinline__ inline
#define __noinline__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(threads, ...) (threads)
#define __builtin_assume(fact) ((fact) ? (void)0 : simt_trap("a false assumption"))
#define __trap() simt_trap("a trap")

#define GB_DEVICE_VARIABLE static __attribute__((section("variables")))
#define GB_DYNAMIC_SHARED(name) unsigned char *const name = simt_dynamic_shared
#define GB_SIGNATURE(name, Parameter, bounds)                                                  \
    static void name(const Parameter &launch);                                                 \
    extern "C" __attribute__((visibility("default")))                                          \
    const simt_kernel simt_##name = {(void (*)(const void *))name, sizeof(Parameter), bounds}; \
    static void name(const Parameter &launch)

/* The check on every access knows its size but not its type, so it asks for an alignment of 8 at
 * most. As an empty member, this asks for 16 whenever the vector around it is copied. */
struct simt_wide {
    simt_wide() = default;
    simt_wide(const simt_wide &other)
    {
        *this = other;
    }
    void operator=(const simt_wide &other)
    {
        simt_check_vectors(this, &other);
    }
};

#define SIMT_VECTORS(name, Item)                                  \
    struct alignas(2 * sizeof(Item)) name##2                      \
    {                                                             \
        Item x, y;                                                \
    };                                                            \
    struct alignas(16) name##4                                    \
    {                                                             \
        Item x, y, z, w;                                          \
        [[no_unique_address]] simt_wide check;                    \
    };                                                            \
    inline name##2 make_##name##2(Item x, Item y)                 \
    {                                                             \
        return {x, y};                                            \
    }                                                             \
    inline name##4 make_##name##4(Item x, Item y, Item z, Item w) \
    {                                                             \
        return {x, y, z, w};                                      \
    }
SIMT_VECTORS(int, int)
SIMT_VECTORS(uint, unsigned)
SIMT_VECTORS(longlong, long long)
SIMT_VECTORS(ulonglong, unsigned long long)
SIMT_VECTORS(float, float)
SIMT_VECTORS(double, double)

struct uint3 {
    unsigned x, y, z;
};

#define threadIdx (uint3{simt_place().thread, 0, 0})
#define blockDim (uint3{simt_place().threads, 1, 1})
#define blockIdx (uint3{simt_place().block, 0, 0})
#define gridDim (uint3{simt_place().blocks, 1, 1})
constexpr int warpSize = 32;

/* Defines a function that is one expression. */
#define SIMT_DEFINE(declaration, ...) \
    static inline declaration         \
    {                                 \
        return __VA_ARGS__;           \
    }

SIMT_DEFINE(void __syncthreads(), (void)simt_barrier(0))
SIMT_DEFINE(int __syncthreads_count(int vote), simt_barrier(vote))
SIMT_DEFINE(int __syncthreads_or(int vote), simt_barrier(vote) != 0)
SIMT_DEFINE(int __syncthreads_and(int vote), simt_barrier(!vote) == 0)
SIMT_DEFINE(void __threadfence(), simt_yield())
SIMT_DEFINE(void __threadfence_system(), simt_yield())
SIMT_DEFINE(void __threadfence_block(), simt_yield())
SIMT_DEFINE(void __nanosleep(unsigned), simt_yield())

SIMT_DEFINE(void __syncwarp(unsigned mask = ~0u), (void)simt_meet(SIMT_SYNC, mask, 0, 0))
SIMT_DEFINE(unsigned __ballot_sync(unsigned mask, int vote), simt_meet(SIMT_BALLOT, mask, vote, 0))
SIMT_DEFINE(int __any_sync(unsigned mask, int vote), __ballot_sync(mask, vote) != 0)
SIMT_DEFINE(int __all_sync(unsigned mask, int vote), __ballot_sync(mask, !vote) == 0)

#define SIMT_REDUCTION(name, operation, Value) \
    SIMT_DEFINE(Value name(unsigned mask, Value value), simt_meet(operation, mask, value, 0))
SIMT_REDUCTION(__reduce_add_sync, SIMT_ADD, int)
SIMT_REDUCTION(__reduce_add_sync, SIMT_ADD, unsigned)
SIMT_REDUCTION(__reduce_min_sync, SIMT_MIN, int)
SIMT_REDUCTION(__reduce_min_sync, SIMT_MIN, unsigned)
SIMT_REDUCTION(__reduce_max_sync, SIMT_MAX, int)
SIMT_REDUCTION(__reduce_max_sync, SIMT_MAX, unsigned)
SIMT_REDUCTION(__reduce_and_sync, SIMT_AND, unsigned)
SIMT_REDUCTION(__reduce_or_sync, SIMT_OR, unsigned)
SIMT_REDUCTION(__reduce_xor_sync, SIMT_XOR, unsigned)

template <typename Value> union simt_word {
    long bits;
    Value value;
};

template <typename Value> static inline long simt_bits(Value value)
{
    simt_word<Value> word = {0};
    word.value = value;
    return word.bits;
}

SIMT_DEFINE(unsigned __match_any_sync(unsigned mask, auto value),
            simt_meet(SIMT_MATCH, mask, simt_bits(+value), 0))

/* Lanes are numbered within runs of `width`. One that names a lane outside keeps its own value. */
template <typename Value>
static inline Value simt_shuffle(unsigned mask, Value value, unsigned source, unsigned width)
{
    unsigned lane = threadIdx.x % 32;
    source = source < width ? (lane & -width) + source : lane;
    return simt_word<Value>{simt_meet(SIMT_SHUFFLE, mask, simt_bits(value), source)}.value;
}

#define SIMT_SHUFFLE_FROM(name, source)                                           \
    SIMT_DEFINE(auto name(unsigned mask, auto value, unsigned n, int width = 32), \
                simt_shuffle(mask, +value, source, width))
SIMT_SHUFFLE_FROM(__shfl_sync, n % width)
SIMT_SHUFFLE_FROM(__shfl_up_sync, threadIdx.x % width - n % 32)
SIMT_SHUFFLE_FROM(__shfl_down_sync, threadIdx.x % width + n % 32)
SIMT_SHUFFLE_FROM(__shfl_xor_sync, threadIdx.x % width ^ n % 32)

/* Another thread may run just before an atomic, so that loops of swaps do get beaten. */
#define SIMT_ATOMIC(name, result, ...)                                                        \
    template <typename Value>                                                                 \
    static inline Value name(Value *place, __VA_ARGS__ __VA_OPT__(, ) decltype(Value()) term) \
    {                                                                                         \
        simt_yield();                                                                         \
        Value old = *place;                                                                   \
        *place = (result);                                                                    \
        return old;                                                                           \
    }
/* A GPU's atomic add of floats takes subnormal numbers for zero. */
SIMT_DEFINE(auto simt_flushed(auto value), value)
SIMT_DEFINE(float simt_flushed(float value), __builtin_fabsf(value) < 0x1p-126F ? 0 * value : value)
SIMT_ATOMIC(atomicAdd, simt_flushed(simt_flushed(old) + simt_flushed(term)))
SIMT_ATOMIC(atomicSub, old - term)
SIMT_ATOMIC(atomicExch, term)
SIMT_ATOMIC(atomicMin, term < old ? term : old)
SIMT_ATOMIC(atomicMax, term > old ? term : old)
SIMT_ATOMIC(atomicAnd, (old & term))
SIMT_ATOMIC(atomicOr, old | term)
SIMT_ATOMIC(atomicXor, old ^ term)
SIMT_ATOMIC(atomicCAS, old == expected ? term : old, decltype(Value()) expected)

SIMT_DEFINE(auto __ldg(const auto *place), *place)
SIMT_DEFINE(auto __ldca(const auto *place), __ldg(place))
SIMT_DEFINE(auto __ldcg(const auto *place), __ldg(place))
SIMT_DEFINE(auto __ldcs(const auto *place), __ldg(place))
SIMT_DEFINE(void __stcg(auto *place, auto value), (void)(*place = value))
SIMT_DEFINE(void __stcs(auto *place, auto value), __stcg(place, value))

SIMT_DEFINE(int __popc(unsigned word), __builtin_popcount(word))
SIMT_DEFINE(int __popcll(unsigned long long word), __builtin_popcountll(word))
SIMT_DEFINE(int __ffs(int word), __builtin_ffs(word))
SIMT_DEFINE(int __ffsll(long long word), __builtin_ffsll(word))
SIMT_DEFINE(int __clz(int word), word ? __builtin_clz(word) : 32)
SIMT_DEFINE(int __clzll(long long word), word ? __builtin_clzll(word) : 64)
SIMT_DEFINE(unsigned __umulhi(unsigned x, unsigned y), (unsigned long)x *y >> 32)
SIMT_DEFINE(unsigned long long __umul64hi(unsigned long long x, unsigned long long y),
            (unsigned __int128)x *y >> 64)

static inline unsigned __brev(unsigned word)
{
    unsigned reversed = 0;
    for (int bit = 0; bit < 32; bit++)
        reversed |= (word >> bit & 1) << (31 - bit);
    return reversed;
}

#define SIMT_REINTERPRET(name, To, From) SIMT_DEFINE(To name(From x), __builtin_bit_cast(To, x))
SIMT_REINTERPRET(__int_as_float, float, int)
SIMT_REINTERPRET(__uint_as_float, float, unsigned)
SIMT_REINTERPRET(__float_as_int, int, float)
SIMT_REINTERPRET(__float_as_uint, unsigned, float)
SIMT_REINTERPRET(__longlong_as_double, double, long long)
SIMT_REINTERPRET(__double_as_longlong, long long, double)

/* Like fmin and fmax, these prefer a number to a NaN. */
SIMT_DEFINE(auto min(auto x, auto y), +(y < x || x != x ? y : x))
SIMT_DEFINE(auto max(auto x, auto y), +(y > x || x != x ? y : x))
SIMT_DEFINE(auto abs(auto x), x <= 0 ? 0 - x : +x)
SIMT_DEFINE(bool isnan(double x), __builtin_isnan(x))
SIMT_DEFINE(bool isinf(double x), __builtin_isinf(x))
SIMT_DEFINE(bool isfinite(double x), __builtin_isfinite(x))
SIMT_DEFINE(bool signbit(double x), __builtin_signbit(x))

#endif
