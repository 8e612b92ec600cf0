/* The steps of the Leiden method. Weights are whole numbers, so sums are the same in any order, on
 * any number of threads and on either back end. */
#ifndef COMMON_GRAPH_LEIDEN_H
#define COMMON_GRAPH_LEIDEN_H

#include "common/graph/graph.h"

/* Each run of BATCHES vertices has one in every batch. A batch's vertices move at the same time. */
enum { BATCH_BITS = 4, BATCHES = 1 << BATCH_BITS };

/* On the GPU, a block's shared memory tallies up to so many labels. */
enum { TALLY_THREADS = 256, TALLY_SLOTS = 2048, TALLY_LABELS = TALLY_SLOTS / 4 * 3 };

/* The whole numbers that stand for a modularity of 1: in a sum of its terms, and of gains. */
#define WHOLE_MODULARITY 0x1p60
#define WHOLE_GAIN 0x1p31

/* An undirected graph whose rows are in no order, and may have gaps between them. */
struct level_view {
    const int64_t *begins;
    const int64_t *ends;
    const int32_t *columns;
    const int64_t *weights; /* NULL if each is 1 */
    int64_t *strengths; /* each vertex's weight in all, with twice that of the edges inside it */
    int64_t vertices;
};

/* Room for summing a row's weights by the labels of its neighbours. */
struct tally_room {
    int32_t *labels;
    int64_t *sums;
    int64_t stride;  /* CPU: from one worker's part to the next; the sums are zeros between uses */
    int64_t *spills; /* GPU: where the table starts, for each row that shared memory cannot hold */
};

struct weighing_arguments {
    struct adjacency graph;
    double scales[2]; /* powers of two, whose product may be beyond a double */
    int64_t *weights; /* NULL if the graph has none */
    int64_t *strengths;
};

enum { SUM_OF_CUT, SUM_OF_SQUARES, MODULARITY_SUMS };

struct modularity_arguments {
    struct adjacency graph;
    struct level_view level;
    const int32_t *labels; /* NULL if all are in one community */
    int64_t *totals;       /* of each community's strengths */
    double total;
    int64_t *sums;
};

/* For moving vertices among communities, and for merging them into clusters within those. */
struct moving_arguments {
    struct level_view level;
    struct tally_room room;
    int32_t *labels;            /* each is some vertex's number */
    int64_t *totals;            /* by label: the sum of the strengths */
    const int32_t *communities; /* when merging; otherwise NULL */
    uint8_t *awake;             /* when moving: the vertices to look at in this sweep, */
    uint8_t *woken;             /* and in the next */
    int32_t *wishes;            /* by vertex: a label, or NO_VERTEX */
    int64_t *gains;             /* by run */
    int64_t *gain;              /* of the sweep */
    double total;
    double resolution;
    uint32_t salt; /* of the sweep */
    int batch;
};

/* For making each cluster a vertex of the next level. */
struct coarsening_arguments {
    struct level_view level;
    struct tally_room room;
    int32_t *clusters; /* named by a vertex at first, and then numbered from 0 */
    const int64_t *cluster_totals;
    const int32_t *communities;
    struct marks namesakes;
    int32_t *places; /* of the graph's own vertices: which of the level's each is in */

    int64_t count;        /* the rest are by cluster */
    int64_t *member_ends; /* first counts, then starts */
    int32_t *members;
    int64_t *lengths; /* of the members' rows together */
    int64_t *begins;
    int64_t *ends;
    int32_t *columns;
    int64_t *weights;
    int64_t *strengths;
    int32_t *next_communities;
};

struct spill_arguments {
    const int64_t *begins;
    const int64_t *ends;
    int64_t *spills; /* with a last one for the slots in all, which starts as 0 */
};

extern const struct step number_vertices;                         /* naming_arguments */
extern const struct step weigh_edges;                             /* weighing_arguments */
extern const struct step total_communities, sum_squares, sum_cut; /* modularity_arguments */
extern const struct step choose_labels, make_moves, make_merges;  /* moving_arguments */
extern const struct step mark_namesakes, number_clusters, list_members, bound_rows, join_rows,
    follow_clusters; /* coarsening_arguments */
extern const struct step place_spills;

#endif
