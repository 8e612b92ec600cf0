#ifndef COMMON_CLOUD_CLUSTERS_H
#define COMMON_CLOUD_CLUSTERS_H

#include "common/cloud/cloud.h"

struct projection_key_arguments {
    struct batch_view cloud;
    int32_t *order;
    uint64_t *keys;
    int bits; /* of the projection, below the cloud's number and a bit for an unusable point */
};

struct cluster_arguments {
    struct batch_view cloud;
    struct tree_view tree;
    double reach;     /* the greatest distance that joins two points */
    int32_t *parents; /* by row: a lesser point of the same cluster, or at its root the point */

    /* Laid out as the tree's `lowest`: whether all the points below a child are joined already. */
    uint8_t *united;
    double *spreads; /* without boxes: how far a united child's points may be from its lowest */
    int height;

    /* DBSCAN: `tree` has only the core points, and these are its leaves with all of them. */
    void *all_leaves;
    int64_t min_points;
    bool *is_core; /* by row */

    int64_t *sizes; /* by root; they start as zeros */
    int64_t min_size;
    int64_t max_size;
    struct marks kept;
    int64_t *labels;
};

CLOUD_STEPS(key_by_projection);
CLOUD_STEPS(start_clusters); /* cluster_arguments */
CLOUD_STEPS(find_core_points);
CLOUD_STEPS(join_along_order);
CLOUD_STEPS(find_united);
CLOUD_STEPS(join_within_reach);
CLOUD_STEPS(attach_border_points);
CLOUD_STEPS(size_clusters);
CLOUD_STEPS(mark_clusters);
CLOUD_STEPS(label_clusters);

#endif
