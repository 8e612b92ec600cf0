#ifndef COMMON_CLOUD_FEATURES_H
#define COMMON_CLOUD_FEATURES_H

#include "common/cloud.h"

struct gather_arguments {
    const int64_t *indices;
    const void *features;
    void *gathered;
    int64_t *stray; /* one more than the last place whose index is out of range */
    int64_t height;
    int64_t width;
    double padding;
};

struct counting_arguments {
    int64_t *numbers;
};

struct weight_arguments {
    const int64_t *starts;
    const double *distances;
    void *weights;
    double power;
    double epsilon;
};

struct label_arguments {
    const int64_t *edge_starts; /* a usable point has at least the edge to itself */
    const int64_t *roots;       /* the least point of each one's component */
    int64_t *sizes;             /* by root; they start as zeros */
    int64_t *labels;
    struct marks kept;
    int64_t min_size;
    int64_t max_size;
};

CLOUD_STEPS(gather_features);
CLOUD_STEPS(count_upwards);
CLOUD_STEPS(weigh_neighbors);
CLOUD_STEPS(size_clusters); /* label_arguments */
CLOUD_STEPS(mark_clusters);
CLOUD_STEPS(label_clusters);

#endif
