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

/* A CPU's item is a run of this many features, and a GPU's is one. */
enum { HOST_POOLED_RUN = 16 };

struct argmax_arguments {
    const void *features;
    void *maxima; /* a row for each stored row of N */
    int64_t *winners;
    int64_t width;
};

CLOUD_STEPS(find_maxima);
CLOUD_STEPS(gather_features);
CLOUD_STEPS(count_upwards);
CLOUD_STEPS(weigh_neighbors);

#endif
