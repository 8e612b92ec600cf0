/* What the templates of common/cloud/sample.h share. */
#ifndef COMMON_CLOUD_PICKS_H
#define COMMON_CLOUD_PICKS_H

#include "common/cloud/rows.h"
#include "common/cloud/sample.h"

#ifdef GB_CUDA
#include "cuda/cloud/lanes.cuh"
#else
#include "cpu/cloud/lanes.h"
#endif

GB_INLINE struct entry no_point(void)
{
    return entry_of(-1, NO_INDEX);
}

GB_INLINE bool is_farther(struct entry a, struct entry b)
{
    return (a.key > b.key) | ((a.key == b.key) & (a.index < b.index));
}

GB_INLINE struct entry farther_of(struct entry a, struct entry b)
{
    return is_farther(b, a) ? b : a;
}

GB_INLINE struct entry farthest_of_lanes(struct entry own)
{
#ifdef GB_CUDA
    real_bits most = ~least_in_warp(~bits_of(own.key));
    return entry_of(real_of(most), least_in_warp(bits_of(own.key) == most ? own.index : NO_INDEX));
#else
    return own;
#endif
}

/* One cloud's row of the result. */
struct picks {
    int64_t *row;
    int32_t count;
    int32_t origin;
    struct run run;
};

GB_INLINE struct picks picks_of(const struct sample_arguments *k, int64_t cloud)
{
    struct span span = cloud_span(&k->cloud, cloud);
    int64_t count = least_of(k->counts ? k->counts[cloud] : k->k, span.end - span.begin);
    struct picks picks = {k->picks + cloud * k->k, (int32_t)count,
                          k->local_indices ? (int32_t)span.begin : 0, run_of(span)};
    return picks;
}

/* The index of the sample that a step starts from, or -1 if the cloud is done. */
GB_INLINE int32_t sample_before(const struct picks *picks, int64_t step)
{
    if (step >= picks->count || picks->row[step - 1] < 0)
        return -1;
    return (int32_t)picks->row[step - 1] + picks->origin;
}

#endif
