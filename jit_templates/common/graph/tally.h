/* Summing a row's weights by the labels of its neighbours, which is most of the Leiden method. */
#ifndef COMMON_GRAPH_TALLY_H
#define COMMON_GRAPH_TALLY_H

#include "common/graph/edges.h"
#include "common/graph/leiden.h"

/* What an item asks of a tally. */
struct demand {
    int64_t row;
    int64_t entries; /* 0 to be passed over */
    int64_t labels;  /* at the most */
};

struct choice {
    double score;
    uint32_t priority; /* it settles ties, and differs from label to label */
    int32_t label;
};

GB_INLINE struct choice better_of(struct choice a, struct choice b)
{
    return b.score > a.score || (b.score == a.score && b.priority > a.priority) ? b : a;
}

/* Of a hash table that is at most three quarters full. */
GB_INLINE int64_t slots_for(int64_t labels)
{
    return (int64_t)1 << bit_length((4 * labels - 1) / 3 | 31);
}

#ifdef GB_CUDA
#include "cuda/graph/tally.cuh"
#else
#include "cpu/graph/tally.h"
#endif

/* The caller takes every `stride`-th entry from the `first`. A loop goes wherever its vertex does,
 * so it is left out. */
GB_INLINE void tally_row(struct tally *tally, const struct level_view *level, int32_t v,
                         const int32_t *labels, int first, int stride)
{
    const int64_t end = level->ends[v];
    if (level->weights) {
        for (int64_t p = level->begins[v] + first; p < end; p += stride)
            tally_add(tally, labels[level->columns[p]],
                      level->columns[p] == v ? 0 : level->weights[p]);
    } else {
        for (int64_t p = level->begins[v] + first; p < end; p += stride)
            tally_add(tally, labels[level->columns[p]], level->columns[p] != v);
    }
}

#endif
