/* Summing weights by label on the CPU: a worker has a sum for every label, and a list of those that
 * it has touched. cuda/graph/tally.cuh has the same interface for a team of threads. */
#ifndef CPU_GRAPH_TALLY_H
#define CPU_GRAPH_TALLY_H

#include "common/graph/edges.h"
#include "common/graph/leiden.h"

struct tally {
    int32_t *labels;
    int64_t *sums;
    int64_t slots;
    int64_t appended;
};

#define TEAM_SIZE(tally) 1
#define TEAM_MEMBER(tally) 0

/* Defines a kernel that runs body(k, item, tally) for each item whose demand(k, item) has work. */
#define TALLY_KERNEL(name, Arguments, demand, body)                                \
    GB_KERNEL(name, Arguments)                                                     \
    {                                                                              \
        int64_t own = slice.worker * k->room.stride;                               \
        GB_EACH(item) {                                                            \
            struct tally tally = {k->room.labels + own, k->room.sums + own, 0, 0}; \
            if (demand(k, item).entries > 0)                                       \
                body(k, item, &tally);                                             \
        }                                                                          \
    }

GB_INLINE void tally_add(struct tally *tally, int32_t label, int64_t weight)
{
    int64_t before = tally->sums[label];
    tally->labels[tally->slots] = label;
    tally->slots += (before == 0) & (weight != 0);
    tally->sums[label] = before + weight;
}

GB_INLINE int64_t tally_sum_of(const struct tally *tally, int32_t label)
{
    return tally->sums[label];
}

/* Returns a slot's label, or NO_VERTEX. Each slot must be taken, and just once. */
GB_INLINE int32_t tally_take(struct tally *tally, int64_t slot, int64_t *sum)
{
    int32_t label = tally->labels[slot];
    *sum = tally->sums[label];
    tally->sums[label] = 0;
    return label;
}

GB_INLINE int64_t team_append(struct tally *tally)
{
    return tally->appended++;
}

GB_INLINE int64_t team_appended(const struct tally *tally)
{
    return tally->appended;
}

#define team_sync(tally) ((void)0)
#define team_best(tally, choice) (choice)

#endif
