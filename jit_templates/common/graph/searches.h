/* Whole searches in one launch. Each is the work of one team: a thread of the CPU, or a block of
 * the GPU. Weights must not be negative. */
#ifndef COMMON_GRAPH_SEARCHES_H
#define COMMON_GRAPH_SEARCHES_H

#include "common/graph/graph.h"

enum { SEARCH_THREADS = 256, SEARCH_SPARE_PLACES = 16 /* beyond one for each vertex */ };

struct heap_entry {
    double distance;
    int32_t vertex;
};

/* A vertex, and a bit for each of the searches that have just reached it. */
struct wave {
    uint64_t searches;
    int32_t vertex;
};

enum { WAVE_SEARCHES = 64 };

/* Each array has `stride` places for each team. A search leaves the first three as it found them.
 */
struct search_room {
    double *distances; /* every bit set, which is a NaN */
    double *values;    /* zeros */
    int32_t *marks;    /* zeros */
    int32_t *order;    /* the vertices that were reached */
    int32_t *levels;   /* where each begins in that order */
    double *paths;
    struct heap_entry *heap; /* the GPU has two queues here */
    int64_t stride;
};

/* The same, for a team that makes many searches at once. */
struct wave_room {
    uint64_t *seen;     /* zeros */
    uint64_t *arriving; /* zeros */
    int32_t *touched;
    int32_t *offered;
    struct wave *frontier;
};

struct search_arguments {
    struct adjacency graph;
    struct adjacency reverse; /* for betweenness on the GPU */
    struct search_room room;
    struct wave_room waves; /* in its place, for closeness without weights */
    const int64_t *sources;
    int64_t first; /* the launch's, in that list */
    int lanes;     /* GPU: that share a row */

    uint8_t *measured; /* by vertex */
    double *closeness;
    double *harmonic;

    struct exact_sums exact; /* by vertex or by entry */
    bool by_edge;
    int64_t *overflowed; /* a count of paths has */
};

/* One search on the CPU, from all its sources at once. */
struct lone_search_arguments {
    struct adjacency graph;
    struct search_room room;
    const int64_t *sources;
    int64_t source_count;
    int64_t target; /* or NO_VERTEX */
    double limit;
    uint8_t *reached; /* zeros at first */
    void *lengths;    /* doubles if the graph has weights, and otherwise int64_t */
    int64_t *parents; /* or NULL */
};

extern const struct step search_alone, spread_waves, measure_closeness, count_paths;

#endif
