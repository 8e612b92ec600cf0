/* Farthest point sampling on the CPU, a task for each cloud. Sample i changes about 1 / i of the
 * leaves, so k samples cost about n log k. */
#include "common/cloud/picks.h"

struct sampler {
    const struct operands *on;
    const struct sample_arguments *k;
    real *reaches;
    int32_t *farthest;
    struct run run;
    int32_t sample;
    real point[MOST_BOXED_AXES];
    bool is_first; /* the scratch holds nothing yet */
};

/* Where a node's or a leaf's lanes are in a worker's scratch. */
GB_INLINE int64_t scratch_place(const struct sample_arguments *k, struct run run, int height,
                                int32_t rank)
{
    return k->heights[height] +
           (int64_t)(rank - (run.first >> WIDTH_BITS * height >> WIDTH_BITS)) * WIDTH;
}

GB_INLINE struct entry farthest_in(const struct lanes *reaches, const int32_t *indices)
{
    words least = ~(words)reaches->parts[0];
    EACH_PART(v)
        least = lesser(least, ~(words)reaches->parts[v]);
    struct entry farthest = entry_of(real_of(~least_word(least)), NO_INDEX);
    uint32_t ties = 0;
    EACH_PART(v)
        ties |= mask_at_most(everywhere(farthest.key), reaches->parts[v]) << v * PER_VECTOR;
    EACH_LANE(lane, ties)
        farthest.index = indices[lane] < farthest.index ? indices[lane] : farthest.index;
    return farthest;
}

GB_INLINE words is_sample(const struct sampler *sampler, const int32_t *indices, int part)
{
    return widened(indices + part * PER_VECTOR) == sampler->sample;
}

GB_INLINE const real *leaf_at(const struct sampler *sampler, int32_t leaf)
{
    GB_UNUSED const struct operands *on = sampler->on;
    return packed_at(&sampler->k->tree, BOXED_AXES, (int64_t)leaf * WIDTH);
}

GB_INLINE struct entry refresh_leaf(const struct sampler *sampler, int32_t leaf)
{
    const struct operands *on = sampler->on;
    const int32_t *indices = sampler->k->tree.indices + (int64_t)leaf * WIDTH;
    struct lanes *kept =
        (struct lanes *)(sampler->reaches + scratch_place(sampler->k, sampler->run, 0, leaf));
    struct lanes reaches = leaf_distances(on, leaf_at(sampler, leaf), sampler->point, BOXED_AXES);
    words none = (words)everywhere(-1);
    EACH_PART(v) {
        reals distances = reaches.parts[v];
        words nearer = sampler->is_first
                           ? (distances <= FAR) & spread_mask(children_in(sampler->run, 0, leaf), v)
                           : distances < kept->parts[v];
        words reach =
            chosen(nearer, (words)distances, sampler->is_first ? none : (words)kept->parts[v]);
        kept->parts[v] = reaches.parts[v] =
            (reals)chosen(is_sample(sampler, indices, v), none, reach);
    }
    return farthest_in(&reaches, indices);
}

/* The child whose farthest point has just been picked must change too, even if its reach was 0. */
GB_INLINE uint32_t children_in_reach(const struct sampler *sampler, int height, int32_t rank,
                                     const struct lanes *reaches, const int32_t *farthest)
{
    const struct operands *on = sampler->on;
    const struct tree_view *tree = &sampler->k->tree;
    struct lanes gaps =
        box_gaps(on, boxes_of(on, tree, node_at(tree, height, rank)), sampler->point);
    uint32_t beyond = 0;
    EACH_PART(v) {
        reals reach = (reals)chosen(is_sample(sampler, farthest, v), (words)everywhere(FAR),
                                    (words)reaches->parts[v]);
        beyond |= mask_at_most(reach, gaps.parts[v]) << v * PER_VECTOR;
    }
    return ~beyond & ((1U << WIDTH) - 1);
}

/* Brings a node's children up to date with the new sample, and returns its farthest point. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the tree */
static struct entry refresh_node(const struct sampler *sampler, int height, int32_t rank)
{
    int64_t place = scratch_place(sampler->k, sampler->run, height, rank);
    struct row children = {sampler->reaches + place, sampler->farthest + place};
    const struct lanes *reaches = (const struct lanes *)children.keys;
    uint32_t changed = children_in(sampler->run, height, rank);
    if (sampler->is_first)
        for (int child = 0; child < WIDTH; child++)
            put_entry(children, child, no_point());
    else
        changed = children_in_reach(sampler, height, rank, reaches, children.indices);
    EACH_LANE(child, changed) {
        int32_t below = rank * WIDTH + (int32_t)child;
        put_entry(children, child,
                  height == 1 ? refresh_leaf(sampler, below)
                              : refresh_node(sampler, height - 1, below));
    }
    return farthest_in(reaches, children.indices);
}

/* Over the clouds. */
GB_KERNEL(sample_clouds, struct sample_arguments)
{
    GB_EACH(cloud) {
        struct picks picks = picks_of(k, cloud);
        struct sampler sampler = {.on = on,
                                  .k = k,
                                  .reaches = (real *)k->reaches + slice.worker * k->reach_length,
                                  .farthest = k->farthest + slice.worker * k->farthest_length,
                                  .run = picks.run};
        for (int64_t step = 1; (sampler.sample = sample_before(&picks, step)) >= 0; step++) {
            for (int axis = 0; axis < BOXED_AXES; axis++)
                sampler.point[axis] = point_at(on, &k->cloud, sampler.sample)[axis];
            sampler.is_first = step == 1;
            struct entry farthest = refresh_node(&sampler, k->tree.levels, 0);
            if (farthest.key >= 0)
                picks.row[step] = farthest.index - picks.origin;
        }
    }
}
