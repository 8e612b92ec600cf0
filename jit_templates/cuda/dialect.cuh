/* How a template runs on the GPU: a slice goes to a warp, or to a block. NVRTC has no system
 * headers, so the few names needed from them are defined here. */
#ifndef CUDA_DIALECT_CUH
#define CUDA_DIALECT_CUH

#define GB_CUDA 1

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;
typedef unsigned long uintptr_t;

#include "common/operands.h"

#define GB_INLINE static __device__ __forceinline__
#define GB_UNUSED
#define GB_UNROLL _Pragma("unroll")
#define GB_ROLLED _Pragma("unroll 1")
#ifdef __CUDACC_RTC__
#define GB_PREFETCH(address) asm volatile("prefetch.global.L2 [%0];" ::"l"(address))
#else
#define GB_PREFETCH(address) ((void)0)
#endif

#define GB_LANES 32
#define GB_LANE ((int)threadIdx.x & 31)
#define GB_WARP ((int)threadIdx.x >> 5)
#define GB_WARP_IN_GRID ((int64_t)blockIdx.x * (WARP_KERNEL_THREADS / GB_LANES) + GB_WARP)
#define GB_ALL_LANES 0xffffffffu

/* Shared memory whose size the launch chooses. */
#ifndef GB_DYNAMIC_SHARED
#define GB_DYNAMIC_SHARED(name) extern __shared__ __align__(16) unsigned char name[]
#endif

/* A variable of the module's, which starts as zeros. */
#ifndef GB_DEVICE_VARIABLE
#define GB_DEVICE_VARIABLE static __device__
#endif

#ifndef GB_SIGNATURE
#define GB_SIGNATURE(name, Parameter, bounds) \
    extern "C" __global__ void bounds name(const Parameter launch)
#endif

template <bool condition, typename First, typename Second> struct gb_choice {
    typedef Second type;
};

template <typename First, typename Second> struct gb_choice<true, First, Second> {
    typedef First type;
};

template <bool condition, typename First, typename Second>
using chosen_type = typename gb_choice<condition, First, Second>::type;

template <typename Arguments> struct gb_launch {
    struct operands on;
    struct coded_algebra coded;
    Arguments arguments;
};

#define GB_ENTRY(name, Arguments, bounds, task)                                                    \
    GB_INLINE void name##_body(const struct operands *on, const Arguments *k, struct slice slice); \
    GB_SIGNATURE(weft_##name, gb_launch<Arguments>, bounds)                                        \
    {                                                                                              \
        struct operands on = launch.on;                                                            \
        int64_t first = (task)*on.slice_length;                                                    \
        int64_t end = on.count - first < on.slice_length ? on.count : first + on.slice_length;     \
        on.coded = &launch.coded;                                                                  \
        GB_FIX_LAYOUTS(on);                                                                        \
        if (first < on.count)                                                                      \
            name##_body(&on, &launch.arguments, {task, first, end, 0});                            \
    }                                                                                              \
    GB_INLINE void name##_body(const struct operands *on, const Arguments *k, struct slice slice)

/* Each opens a kernel body, which sees its operands as `on`, its arguments as `k`, and its `slice`.
 * A warp runs the first, and a block of `threads` the second. */
#define GB_KERNEL(name, Arguments) \
    GB_ENTRY(name, Arguments, __launch_bounds__(WARP_KERNEL_THREADS), GB_WARP_IN_GRID)
#define GB_BLOCK_KERNEL(name, Arguments, threads) \
    GB_ENTRY(name, Arguments, __launch_bounds__(threads), (int64_t)blockIdx.x)

/* A GB_KERNEL that is free to use all the registers that leave room for so many resident blocks. */
#define GB_ROOMY_KERNEL(name, Arguments, blocks) \
    GB_ENTRY(name, Arguments, __launch_bounds__(WARP_KERNEL_THREADS, blocks), GB_WARP_IN_GRID)

/* For a kernel that `starts_early`, which needs sm_90. It begins once every block of the one before
 * has called the first of these, or ended. The second waits for that one's end, and its results. */
GB_INLINE void admit_next_kernel()
{
#if defined __CUDACC_RTC__ && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

GB_INLINE void await_kernel_before()
{
#if defined __CUDACC_RTC__ && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

GB_INLINE int count_bits(uint32_t word)
{
    return __popc(word);
}

/* Its place, in a word that is not 0. */
GB_INLINE int lowest_bit(uint32_t word)
{
    return __ffs((int)word) - 1;
}

/* The bits needed to write a number that is not negative. */
GB_INLINE int bit_length(int64_t number)
{
    return 64 - __clzll(number);
}

/* A word of marks: a lone lane's own, or else bit n from whether lane n set any. */
GB_INLINE uint32_t join_lane_bits(uint32_t bits)
{
    return __ballot_sync(GB_ALL_LANES, bits != 0);
}

GB_INLINE int64_t lanes_total(int64_t value)
{
    for (int distance = GB_LANES / 2; distance; distance /= 2)
        value += __shfl_xor_sync(GB_ALL_LANES, value, distance);
    return value;
}

GB_INLINE int64_t lanes_max(int64_t value)
{
    for (int distance = GB_LANES / 2; distance; distance /= 2) {
        int64_t other = __shfl_xor_sync(GB_ALL_LANES, value, distance);
        value = other > value ? other : value;
    }
    return value;
}

/* A team is an aligned run of `lanes` lanes, a power of two. This is the caller's. */
GB_INLINE uint32_t team_mask(int lanes)
{
    return lanes == GB_LANES ? GB_ALL_LANES : ((1u << lanes) - 1) << (GB_LANE & ~(lanes - 1));
}

/* Copies a value of any size from another lane of the caller's team. */
template <typename Value>
GB_INLINE void shuffle_value(Value *to, const Value *from, int member, uint32_t callers,
                             int lanes = GB_LANES)
{
    uint32_t words[(sizeof(Value) + 3) / 4] = {};
    memcpy(words, from, sizeof(Value));
    GB_UNROLL
    for (uint32_t &word : words)
        word = __shfl_sync(callers, word, member & (lanes - 1), lanes);
    memcpy(to, words, sizeof(Value));
}

#define GB_SHUFFLE(to, from, lane) shuffle_value(to, from, lane, GB_ALL_LANES)

/* Gathers each team's sums into its first lane, in the order of the lanes. Teams that call apart
 * run one after another, so it is quickest when the callers are the whole warp. */
#define GB_SUM_TEAMS(sum, exists, lanes, callers)                                  \
    do {                                                                           \
        if ((lanes) == 1)                                                          \
            break;                                                                 \
        uint32_t holders = __ballot_sync(callers, exists) & team_mask(lanes);      \
        GB_UNROLL                                                                  \
        for (int distance = 1; distance < (lanes); distance *= 2) {                \
            GB_DECLARE(z, theirs);                                                 \
            shuffle_value(theirs, sum, GB_LANE ^ distance, callers);               \
            uint32_t theirs_exist = holders >> ((GB_LANE ^ distance) & -distance); \
            if (GB_START_IS_NEUTRAL || theirs_exist & ((1u << distance) - 1))      \
                GB_ACCUMULATE(sum, exists, theirs);                                \
        }                                                                          \
        (exists) = holders != 0;                                                   \
    } while (0)

#define GB_SUM_LANES(sum, exists, lanes) GB_SUM_TEAMS(sum, exists, lanes, team_mask(lanes))

/* Whether any of a team's sums can no longer change. It costs nothing where none ever could. */
#define GB_TEAM_SETTLED(sum, exists, lanes)         \
    ((GB_HAS_TERMINAL || GB_SUM == SUM_BY_STORE) && \
     __any_sync(team_mask(lanes), GB_SETTLED(sum, exists)))

/* Whether any lane of the warp needs what it has just asked memory for. A branch on this keeps all
 * those loads in flight together; without both parts, the compiler moves each down to its use. */
GB_INLINE bool loads_are_needed(bool by_this_lane)
{
    __syncwarp();
    return __any_sync(GB_ALL_LANES, by_this_lane);
}

/* A flag that several threads may raise at once. */
GB_INLINE bool read_flag(const uint8_t *flag)
{
    return *(const volatile uint8_t *)flag;
}

GB_INLINE void raise_flag(uint8_t *flag)
{
    *flag = 1;
}

/* Raises a mailbox's flag, once all that this thread has written can be seen. */
GB_INLINE void post_to_host(int32_t *flag)
{
    __threadfence_system();
    *(volatile int32_t *)flag = 1;
}

/* Each returns the value from before. */
GB_INLINE int64_t atomic_increase(int64_t *counter, int64_t amount)
{
    return (int64_t)atomicAdd((unsigned long long *)counter, (unsigned long long)amount);
}

GB_INLINE void atomic_raise(int64_t *maximum, int64_t value)
{
    if (value > *(volatile int64_t *)maximum)
        atomicMax((long long *)maximum, (long long)value);
}

/* On 1, 2, 4 or 8 bytes. Returns what the place held. */
GB_INLINE uint64_t compare_and_swap(void *place, size_t size, uint64_t expected, uint64_t desired)
{
    if (size == 8)
        return atomicCAS((unsigned long long *)place, expected, desired);
    if (size == 4)
        return atomicCAS((uint32_t *)place, (uint32_t)expected, (uint32_t)desired);
    uint32_t offset = (uint32_t)((uintptr_t)place & 3);
    uint32_t *word = (uint32_t *)((char *)place - offset);
    uint32_t shift = 8 * offset;
    uint32_t field = (size == 1 ? 0xffu : 0xffffu) << shift;
    for (uint32_t others = 0;;) {
        uint32_t seen = atomicCAS(word, others | (uint32_t)expected << shift,
                                  others | (uint32_t)desired << shift);
        if ((seen & ~field) == others || (seen & field) >> shift != expected)
            return (seen & field) >> shift;
        others = seen & ~field;
    }
}

/* A guess at what such a place holds, to start a loop of swaps from. A failed swap reads it. */
GB_INLINE uint64_t peek(const void *, size_t, uint64_t identity)
{
    return identity;
}

template <typename Value> GB_INLINE bool native_add(Value *, Value)
{
    return false;
}

#define GB_NATIVE_ADD_OF(Value, Native)                 \
    GB_INLINE bool native_add(Value *place, Value term) \
    {                                                   \
        atomicAdd((Native *)place, (Native)term);       \
        return true;                                    \
    }
GB_NATIVE_ADD_OF(int32_t, int)
GB_NATIVE_ADD_OF(uint32_t, unsigned)
GB_NATIVE_ADD_OF(int64_t, unsigned long long)
GB_NATIVE_ADD_OF(uint64_t, unsigned long long)
GB_NATIVE_ADD_OF(double, double)

/* The hardware flushes subnormal floats to zero, both the term and the sum. Beside a term of 2^-100
 * or more, one would be lost in rounding anyway, and none can result. */
GB_INLINE bool native_add(float *place, float term)
{
    if (term > -0x1p-100F && term < 0x1p-100F)
        return false;
    atomicAdd(place, term);
    return true;
}

#define GB_NATIVE_ATOMIC_ADD(place, term) \
    (GB_SUM == SUM_BY_ADD && native_add((gb_z *)(place), *(const gb_z *)(term)))

#endif
