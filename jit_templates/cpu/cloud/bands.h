/* What the host's kernels are given when a GPU searches a band at a time. See src/cloud/bands.c. */
#ifndef CPU_CLOUD_BANDS_H
#define CPU_CLOUD_BANDS_H

#include "common/cloud/cloud.h"

/* Rows of a batch, in rising order if they are points: those listed, or else consecutive ones. */
struct band {
    const int32_t *list;
    int64_t first;
    int64_t count;
};

/* Each query's neighbours as CSR, nearest first. A place that is still empty has NO_INDEX. */
struct neighbor_rows {
    int64_t *starts;
    void *distances;
    int32_t *indices;
};

struct copy_arguments {
    struct batch_view batch;
    struct band band;
    void *to;
};

struct merge_arguments {
    struct neighbor_rows nearest;
    struct neighbor_rows
        found; /* a row for each of the band's queries, by the band's own indices */
    struct band points;
    struct band queries;
    bool excludes_self;
    void *reaches; /* for each of the band's queries */
};

struct finish_arguments {
    struct search_arguments rules; /* with any padded result */
    struct neighbor_rows nearest;
};

/* A point is on the low side if it comes first by this coordinate, and then by its row. */
struct split {
    double at;
    int32_t axis;
    int32_t row;
};

/* A query that may have a neighbour outside its own cell, in one of first .. last. */
struct visitor {
    int32_t row;
    int32_t own;
    int32_t first;
    int32_t last;
};

/* The cells of one cloud: the leaves of a k-d tree whose node n has the children 2n and 2n + 1. */
struct cell_arguments {
    struct batch_view batch; /* of the points or of the queries */
    int64_t first_row;
    struct split *splits; /* from 1 */
    int32_t cells;        /* a power of two */
    int64_t *count;       /* of what a step lists */

    struct band sampled;
    void *sample_keys;
    int32_t *sample_rows;
    int level;

    uint32_t *keys; /* each row's cell, or `cells` if it is not finite */
    int32_t *rows;
    int64_t sorted;     /* of those two */
    struct band *bands; /* by cell */

    struct neighbor_rows nearest;
    struct visitor *visitors;
    int32_t visited; /* a cell */
    int32_t lowest;  /* of its rows */
};

CLOUD_STEPS(copy_band);   /* copy_arguments */
CLOUD_STEPS(merge_found); /* merge_arguments */
CLOUD_STEPS(list_reaches);
CLOUD_STEPS(count_lost); /* finish_arguments */
CLOUD_STEPS(size_rows);
CLOUD_STEPS(empty_rows);
CLOUD_STEPS(finish_rows);
CLOUD_STEPS(sample_cloud); /* cell_arguments */
CLOUD_STEPS(choose_splits);
CLOUD_STEPS(assign_cells);
CLOUD_STEPS(bound_cells);
CLOUD_STEPS(find_visitors);
CLOUD_STEPS(list_visitors);

#endif
