/* Summing weights by label on the GPU, in a hash table. The team for a short row is a warp, with an
 * eighth of its block's shared memory. For a longer one it is the block, whose table spills into
 * global memory if it must. cpu/graph/tally.h describes the interface. */
#ifndef CUDA_GRAPH_TALLY_CUH
#define CUDA_GRAPH_TALLY_CUH

#include "common/graph/edges.h"
#include "common/graph/leiden.h"

constexpr int TALLY_WARPS = TALLY_THREADS / GB_LANES;

struct tally_memory {
    int64_t sums[TALLY_SLOTS];
    int32_t labels[TALLY_SLOTS];
    uint32_t appended[TALLY_WARPS];
    struct choice choices[TALLY_WARPS];
};

struct tally {
    int32_t *labels;
    int64_t *sums;
    int64_t slots; /* a power of two */
    uint32_t *appended;
    struct choice *choices;
    int size;
    int member;
};

#define TEAM_SIZE(tally) ((tally)->size)
#define TEAM_MEMBER(tally) ((tally)->member)

GB_INLINE void team_sync(const struct tally *tally)
{
    if (tally->size == GB_LANES)
        __syncwarp();
    else
        __syncthreads();
}

GB_INLINE struct tally start_tally(struct tally_memory *memory, int32_t *labels, int64_t *sums,
                                   int64_t slots, int size)
{
    struct tally tally = {labels,
                          sums,
                          slots,
                          memory->appended + (size == GB_LANES ? GB_WARP : 0),
                          memory->choices,
                          size,
                          (int)threadIdx.x % size};
    team_sync(&tally);
    for (int64_t slot = tally.member; slot < slots; slot += size) {
        labels[slot] = NO_VERTEX;
        sums[slot] = 0;
    }
    if (tally.member == 0)
        *tally.appended = 0;
    team_sync(&tally);
    return tally;
}

/* The body is called in three places, so that each knows which memory it has. */
template <typename Demand, typename Body>
GB_INLINE void tally_slice(const struct tally_room *room, struct slice slice, Demand demand_of,
                           Body body)
{
    __shared__ struct tally_memory memory;
    bool has_long_rows = false;
    for (int64_t item = slice.first + GB_WARP; item < slice.end; item += TALLY_WARPS) {
        struct demand demand = demand_of(item);
        int own = GB_WARP * (TALLY_SLOTS / TALLY_WARPS);
        if (demand.entries > TALLY_LABELS / TALLY_WARPS) {
            has_long_rows = true;
        } else if (demand.entries > 0) {
            struct tally tally = start_tally(&memory, memory.labels + own, memory.sums + own,
                                             slots_for(demand.labels), GB_LANES);
            body(item, &tally);
        }
    }
    if (!__syncthreads_or(has_long_rows))
        return;
    for (int64_t item = slice.first; item < slice.end; item++) {
        struct demand demand = demand_of(item);
        int64_t slots = slots_for(demand.labels);
        if (demand.labels > TALLY_LABELS) {
            int64_t own = room->spills[demand.row];
            struct tally tally =
                start_tally(&memory, room->labels + own, room->sums + own, slots, TALLY_THREADS);
            body(item, &tally);
        } else if (demand.entries > TALLY_LABELS / TALLY_WARPS) {
            struct tally tally =
                start_tally(&memory, memory.labels, memory.sums, slots, TALLY_THREADS);
            body(item, &tally);
        }
    }
}

#define TALLY_KERNEL(name, Arguments, demand, body)                            \
    GB_BLOCK_KERNEL(name, Arguments, TALLY_THREADS)                            \
    {                                                                          \
        tally_slice(                                                           \
            &k->room, slice, [=](int64_t item) { return demand(k, item); },    \
            [=](int64_t item, struct tally *tally) { body(k, item, tally); }); \
    }

GB_INLINE uint32_t first_slot(const struct tally *tally, int32_t label)
{
    return scrambled((uint32_t)label) & (uint32_t)(tally->slots - 1);
}

/* Shared memory has no add of 64 bits but by swaps, so the halves are added apart. */
GB_INLINE void tally_add(struct tally *tally, int32_t label, int64_t weight)
{
    uint32_t slot = first_slot(tally, label);
    for (int32_t held;
         (held = atomicCAS(tally->labels + slot, NO_VERTEX, label)) != NO_VERTEX && held != label;)
        slot = (slot + 1) & (uint32_t)(tally->slots - 1);
    uint32_t *halves = (uint32_t *)(tally->sums + slot);
    uint32_t low = (uint32_t)weight;
    uint32_t high = (uint32_t)(weight >> 32) + (atomicAdd(halves, low) > ~low);
    if (high)
        atomicAdd(halves + 1, high);
}

/* Atomics go past the first cache, so what they have written is read in the same way. */
GB_INLINE int32_t tally_take(const struct tally *tally, int64_t slot, int64_t *sum)
{
    *sum = ((const volatile int64_t *)tally->sums)[slot];
    return *sum ? ((const volatile int32_t *)tally->labels)[slot] : NO_VERTEX;
}

GB_INLINE int64_t tally_sum_of(const struct tally *tally, int32_t label)
{
    const volatile int32_t *labels = tally->labels;
    uint32_t slot = first_slot(tally, label);
    while (labels[slot] != label && labels[slot] != NO_VERTEX)
        slot = (slot + 1) & (uint32_t)(tally->slots - 1);
    return ((const volatile int64_t *)tally->sums)[slot];
}

GB_INLINE int64_t team_append(struct tally *tally)
{
    return atomicAdd(tally->appended, 1U);
}

GB_INLINE int64_t team_appended(const struct tally *tally)
{
    team_sync(tally);
    return *(const volatile uint32_t *)tally->appended;
}

/* Every member gets it. */
GB_INLINE struct choice team_best(const struct tally *tally, struct choice best)
{
    GB_UNROLL
    for (int distance = GB_LANES / 2; distance; distance /= 2) {
        struct choice other;
        GB_SHUFFLE(&other, &best, GB_LANE ^ distance);
        best = better_of(best, other);
    }
    if (tally->size == GB_LANES)
        return best;
    if (GB_LANE == 0)
        tally->choices[GB_WARP] = best;
    __syncthreads();
    for (int warp = 0; warp < TALLY_WARPS; warp++)
        best = better_of(best, tally->choices[warp]);
    return best;
}

#endif
