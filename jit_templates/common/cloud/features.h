#ifndef COMMON_CLOUD_FEATURES_H
#define COMMON_CLOUD_FEATURES_H

#include "common/cloud/cloud.h"

struct gather_arguments {
    const int64_t *indices;
    const void *features;
    void *gathered;
    int64_t *stray; /* one more than the last place whose index is out of range */
    int64_t height;
    int64_t width;
    double padding;
};

struct offset_arguments {
    const int64_t *local;
    int64_t *indices;
    int64_t places; /* of one cloud */
    int64_t rows;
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

/* A long row's entries are first pooled in blocks of this many, so that no thread walks it all. */
enum { POOLED_BLOCK = 256 };

struct argmax_arguments {
    const void *features;
    const void *weights; /* for each slot of N, or NULL */
    int64_t width;
    int64_t runs; /* in a row of features */
    int sign;     /* -1 for minima */
    bool by_place;
    void *block_maxima; /* a row for each block */
    uint8_t *block_places;
    void *maxima; /* a row for each stored row of N */
    int64_t *winners;
};

struct combine_arguments {
    struct gather_arguments from; /* `gathered` has a row for each row of the indices */
    const void *weights;          /* for each of the indices, or NULL */
    int64_t *winners;
    int64_t listed; /* indices in a row */
    int64_t runs;   /* in a row of features */
    int sign;       /* 0 for sums, and -1 for minima */
};

CLOUD_STEPS(combine_features);
CLOUD_STEPS(pool_blocks);
CLOUD_STEPS(find_maxima);
CLOUD_STEPS(gather_features);
CLOUD_STEPS(offset_indices);
CLOUD_STEPS(count_upwards);
CLOUD_STEPS(weigh_neighbors);

#endif
