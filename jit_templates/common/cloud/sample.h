/* Farthest point sampling. A point's reach is its distance to the nearest sample so far, or -1 if
 * it cannot be picked. Each child of a node keeps the entry of its farthest point, and a new sample
 * can change only children whose box is nearer than that point's reach. */
#ifndef COMMON_CLOUD_SAMPLE_H
#define COMMON_CLOUD_SAMPLE_H

#include "common/cloud/cloud.h"

enum { SAMPLE_THREADS = CLOUD_FIRST_OWN_CONSTANT }; /* a constant of the GPU's kernels: a block's */

/* For cuda/cloud/sample.cu. */
struct sample_round {
    int32_t first; /* of the steps that a cloud's last round took */
    int32_t end;
    int32_t depth;
};

struct sample_arguments {
    struct batch_view cloud;
    struct tree_view tree;
    const int64_t *counts; /* or NULL for k each */
    const int64_t *starts; /* or NULL for 0 */
    int64_t *moved;        /* one more than the last cloud whose start is not finite */
    int64_t *picks;        /* clouds x k, which start as -1 */
    int64_t k;
    bool local_indices;

    /* With boxes on the CPU, these are by worker, by height and by child. The points come last, and
     * have only reaches. Without boxes, there is a reach for each position and then an entry for
     * each part. With boxes on the GPU, reaches are by position and the farthest by leaf. */
    void *reaches;
    int32_t *farthest;
    int64_t reach_length;
    int64_t farthest_length;
    int64_t heights[MOST_LEVELS + 1]; /* where each starts */

    int64_t step;
    int64_t parts;

    /* With boxes on the GPU, where a step is a round. */
    void *leader_reaches;     /* of the farthest */
    struct tree_view samples; /* only leaves: a cloud's samples, from its first position on */
    struct sample_round *rounds;
    int64_t *last_busy_step;
};

CLOUD_STEPS(pick_starts);
CLOUD_STEPS(sample_clouds);
CLOUD_STEPS(relax_parts);
CLOUD_STEPS(pick_farthest);

#endif
