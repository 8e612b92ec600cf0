/* What the library hands to the kernels on points.
 *
 * Points are put in order along a Hilbert curve and cut into leaves, each as wide as a warp or as a
 * few vectors. A node holds the boxes of as many children. Both are stored axis by axis, so one
 * query is measured against a whole leaf or node at once. A point's place in that order is its
 * position. The clouds of a batch share one tree, in which each keeps its own run of positions. */
#ifndef COMMON_CLOUD_CLOUD_H
#define COMMON_CLOUD_CLOUD_H

#include "common/operands.h"

/* The kernels' constants. */
enum {
    CLOUD_BOXED_AXES, /* the dimension, or 0 if the tree has no boxes */
    CLOUD_FLAGS,      /* a sum of the two below */
    CLOUD_FIRST_OWN_CONSTANT,
};

#define CLOUD_FP64 1
#define CLOUD_MANHATTAN 2

enum {
    HOST_WIDTH_BITS = 4,
    DEVICE_WIDTH_BITS = 5,
    MOST_LEVELS = 7,
    MOST_BOXED_AXES = 10, /* in more dimensions, boxes rule out too little to repay their tests */
    HOST_MOST_HELD = 128, /* candidates in registers */
    DEVICE_MOST_HELD = 256,
    NO_INDEX = 0x7fffffff,
    CROWDED_RUN = 64,  /* points with one key, whose order is worth another round */
    TRAIL_LENGTH = 16, /* a ball of 50 points has them in about 7 leaves */
    PACKED_RUN = 64,   /* leaves are filled up to a multiple of this many points */
};

struct batch_view {
    const void *points;
    const int64_t *spans; /* each cloud's first row and its end; NULL for one whole cloud */
    int64_t count;
    int64_t size;
    int64_t dimension;
};

struct tree_view {
    void *leaves;     /* [leaf][axis][width]; NaN for padding and for a point that is not finite */
    int32_t *indices; /* by position */
    void *boxes;      /* [node][axis][low, high][width], level by level from the root */
    int32_t *lowest;  /* [node][width]: the least index below each child */
    int64_t *lost;    /* for each cloud, its points that are not finite */
    int levels;       /* of nodes; leaves have height 0 */
};

struct curve_arguments {
    struct batch_view cloud;
    const uint64_t *runs; /* the keys of the round before, or NULL */
    int32_t *order;
    uint64_t *keys;
    int64_t *extents; /* [group][axis][-low, high], as extent_of */
    int64_t *crowded;
    int bits; /* for each axis */
};

struct tree_arguments {
    struct batch_view cloud;
    struct tree_view tree;
    const int32_t *order; /* NULL for the order of the rows */
    int64_t children;     /* that exist, of all the nodes at this height */
    int height;
};

/* What stands in for boxes in many dimensions: for each query of a band, a lower bound on its
 * distance to each leaf of its cloud. */
struct gap_table {
    void *gaps;
    int64_t width;
    int64_t first_query;
};

/* The two clouds and their trees, which are the same twice when a cloud searches itself. */
struct search_sides {
    struct batch_view cloud;
    struct batch_view queries;
    struct tree_view tree;
    struct tree_view query_tree;
    struct gap_table table;
};

struct gap_arguments {
    struct search_sides sides;
    int64_t end_query;
    int64_t parts; /* among which the leaves are shared out */
};

/* The search's own constant is one of the two after it, or else the size of its list in registers.
 */
enum { SEARCH_METHOD = CLOUD_FIRST_OWN_CONSTANT };
enum { SEARCH_GATHERS, SEARCH_TAKES_ALL };

/* What candidates compete by, before their indices. */
enum contest { BY_DISTANCE, BY_INDEX, BY_LOT };

struct search_arguments {
    struct search_sides sides;
    bool searches_itself;
    bool excludes_self;

    /* A candidate is within reach, and either beyond the hole or within the tolerance. */
    double reach;
    const void *reaches; /* in its place, one for each query; a row may then end early, at -1 */
    double hole;
    double tolerance;
    bool admits_all; /* in reach: there is no hole, no batch and no exclusion */

    enum contest contest;
    uint64_t seed;
    int64_t winners; /* of the contest; NO_INDEX for all */
    int64_t cap;     /* if there are more winners than this, it is spread over them */

    int64_t *starts;  /* of the matrix's rows, or their lengths while they are counted */
    int64_t *longest; /* the most candidates that a query was seen to have */

    /* By position, what counting leaves so that filling need not walk the tree again: how many
     * leaves hold candidates, and then the first of them. Only for SEARCH_TAKES_ALL. */
    int32_t *trails;

    /* A row for each worker. With none, the matrix's rows are filled in place. */
    void *scratch_keys;
    int32_t *scratch_indices;
    int64_t scratch_length;

    void *distances;
    void *indices; /* of 64 bits if padded, else of 32 */
    bool padded;
    bool in_index_order;
    bool local_indices;
    int64_t width;
    double padding;
};

/* The generic build has each step twice, once for each type. */
#define CLOUD_STEPS(name) extern const struct step name, name##_fp64

CLOUD_STEPS(measure_groups); /* curve_arguments */
CLOUD_STEPS(key_by_curve);
CLOUD_STEPS(find_crowding);
CLOUD_STEPS(pack_leaves); /* tree_arguments */
CLOUD_STEPS(bound_children);
CLOUD_STEPS(bound_leaves);  /* gap_arguments */
CLOUD_STEPS(count_nearest); /* search_arguments */
CLOUD_STEPS(count_neighbors);
CLOUD_STEPS(find_neighbors);

#endif
