/* The state of NN-descent. Each point has a list of the best candidates that it has been offered.
 *
 * An entry is one word: the distance's bits, then the candidate, then whether it is fresh. So words
 * order as candidates do, with ties to the lowest index. A list is in no order, and an offer
 * replaces its worst entry by one compare-and-swap. Entries only ever fall, so a thread that has
 * read stale ones either picks the true worst or fails its swap, and nothing enters twice. After a
 * round each list holds the best of all its offers, whatever order they came in. */
#ifndef COMMON_EMBED_SEARCH_H
#define COMMON_EMBED_SEARCH_H

#include "common/operands.h"

#define ENTRY_OF(distance_bits, point) ((int64_t)(distance_bits) << 32 | (int64_t)(point) << 1 | 1)
#define ENTRY_DISTANCE(entry) ((uint32_t)((entry) >> 32))
#define ENTRY_POINT(entry) ((uint32_t)(entry) >> 1)
#define ENTRY_IS_FRESH(entry) (((entry)&1) != 0)

/* Empty entries differ from each other, and are worse than any real one. */
#define EMPTY_ENTRY(slot) (INT64_MAX - 1 - 2 * (int64_t)(slot))
#define ENTRY_IS_EMPTY(entry) (ENTRY_DISTANCE(entry) == 0x7fffffffU)

struct lists {
    const float *table;
    int64_t points;
    int64_t dimensions;
    int64_t *entries; /* [points][length] */
    uint32_t *limits; /* for each list, distance bits no less than its worst entry's */
    int length;
};

/* Points to be offered to each other: each of the first `fresh` to all, and all to it. */
struct group {
    int64_t first; /* in the array of members */
    int fresh;
    int count;
};

enum { JOIN_MANHATTAN, JOIN_LANE_ENTRIES }; /* the kernel's constants */

enum { JOIN_PANEL = 16 }; /* the most members that a CPU measures at once */

struct join_arguments {
    struct lists lists;
    const struct group *groups;
    const uint32_t *members;
    float *panels; /* CPU: [dimensions][JOIN_PANEL] for each thread */
};

struct forest_arguments {
    struct lists lists;
    uint32_t *order; /* [trees][points]; a tree's nodes are equal runs of its order */
    uint64_t *keys;
    struct group *groups;
    uint32_t stream;
    int level;
};

enum { SPLIT_BITS = 16 }; /* of a key, below the node's number */

struct round_arguments {
    struct lists lists;
    uint32_t *targets; /* for each entry: twice its point, plus 1 unless it is fresh */
    uint32_t *sources; /* whose list it is in */
    const uint32_t *order;
    struct group *groups;
    uint32_t *members; /* [points][capacity] */
    int capacity;
    uint32_t stream;
};

struct lengthen_arguments {
    struct lists from; /* its length may be 0 */
    struct lists to;
};

struct check_arguments {
    struct lists lists;
    int wanted;         /* neighbours */
    float *sample;      /* the rows that are searched exactly */
    const float *truth; /* for each of them, the distances to its nearest wanted + 1 */
    int64_t *found;
    int64_t *last_kept; /* for each list */
    int64_t sample_size;
    uint32_t stream;
};

extern const struct step lengthen_lists, split_nodes, group_leaves, find_limits, reverse_entries;
extern const struct step group_neighbourhoods, gather_sample, count_found, find_last_kept;
extern const struct step keep_nearest, embed_join;

#endif
