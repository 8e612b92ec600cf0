/* Farthest point sampling on the GPU: a block takes a whole cloud, in one launch, with one barrier
 * for each sample. A sample changes so few leaves that more blocks would only wait for each other.
 *
 * Each thread owns a few subtrees, whose boxes and farthest points stay in its registers. Subtrees
 * that are neighbours go to different warps. A warp brings those of its own up to date, so every
 * word of scratch is only ever touched by one thread. */
#include "common/cloud_picks.h"

constexpr int TOP = GB_CONSTANT(2) / SAMPLE_SHAPE(1, 0);
constexpr int OWNED = GB_CONSTANT(2) % SAMPLE_SHAPE(1, 0);
constexpr int WARPS = SAMPLE_THREADS / GB_LANES;
constexpr int DIMENSION = GB_CONSTANT(0);

/* Leaves whose loads are in flight at once. */
constexpr int LEAF_BATCH = TOP && DIMENSION * REAL_BYTES <= 24 ? 4 : 2;

struct sampler {
    const struct operands *on;
    const struct sample_arguments *k;
    real *reaches;
    int32_t *farthest;
    struct run run;
    int32_t sample;
    real point[DIMENSION];
    bool is_first; /* the scratch holds nothing yet */
};

/* Lane n stands for the subtree of rank first + n stride. */
struct subtrees {
    int32_t first;
    int32_t stride;
};

/* A short batch repeats its last leaf, which does no harm and needs no branch. */
GB_INLINE void refresh_leaves(const sampler &s, subtrees leaves, uint32_t changed, entry *own)
{
    int lanes[LEAF_BATCH];
    real *kept[LEAF_BATCH];
    real distances[LEAF_BATCH];
    entry points[LEAF_BATCH];
    while (changed) {
        GB_UNROLL
        for (int b = 0; b < LEAF_BATCH; b++) {
            lanes[b] = changed ? first_lane(changed) : lanes[0];
            changed &= changed - 1;
            int32_t leaf = leaves.first + lanes[b] * leaves.stride;
            int32_t position = leaf * WIDTH + GB_LANE;
            const real *packed = packed_at(&s.k->tree, DIMENSION, leaf * WIDTH);
            kept[b] = s.reaches + scratch_place(s.k, s.run, 0, leaf) + GB_LANE;
            distances[b] = leaf_distances(s.on, packed, s.point, DIMENSION).own;
            points[b] = entry_of(*kept[b], __ldg(s.k->tree.indices + position));
            if (s.is_first) {
                bool is_own = s.run.first <= position && position <= s.run.last;
                points[b].key = is_own && is_number(distances[b]) ? FAR : -1;
            }
        }
        GB_UNROLL
        for (int b = 0; b < LEAF_BATCH; b++) {
            real reach = points[b].index == s.sample ? -1 : min(points[b].key, distances[b]);
            if (s.is_first || reach != points[b].key)
                *kept[b] = reach;
            entry farthest = farthest_of_lanes(entry_of(reach, points[b].index));
            if (GB_LANE == lanes[b])
                *own = farthest;
        }
    }
}

/* The subtree whose farthest point has just been picked must change too, even if its reach was 0.
 */
GB_INLINE bool is_in_reach(const sampler &s, real gap, entry farthest)
{
    return gap < farthest.key || farthest.index == s.sample;
}

/* Brings the changed subtrees up to date with the new sample, and gives each one's lane its
 * farthest point. */
template <int HEIGHT>
GB_INLINE void refresh(const sampler &s, subtrees these, uint32_t changed, entry *own)
{
    if constexpr (HEIGHT == 0) {
        refresh_leaves(s, these, changed, own);
    } else {
        const tree_view *tree = &s.k->tree;
        for (; changed; changed &= changed - 1) {
            int32_t rank = these.first + first_lane(changed) * these.stride;
            int64_t place = scratch_place(s.k, s.run, HEIGHT, rank) + GB_LANE;
            row children = {s.reaches, s.farthest};
            entry child = entry_at(children, place);
            lanes gaps = box_gaps(s.on, boxes_of(s.on, tree, node_at(tree, HEIGHT, rank)), s.point);
            uint32_t below = join_lane_bits(is_in_reach(s, gaps.own, child));
            if (s.is_first) {
                child = no_point();
                below = children_in(s.run, HEIGHT, rank);
            }
            refresh<HEIGHT - 1>(s, {rank * WIDTH, 1}, below, &child);
            if (s.is_first || below >> GB_LANE & 1)
                put_entry(children, place, child);
            child = farthest_of_lanes(child);
            if (GB_LANE == first_lane(changed))
                *own = child;
        }
    }
}

struct owned {
    real lows[DIMENSION];
    real highs[DIMENSION];
    entry farthest;
    bool exists;
};

GB_INLINE subtrees subtrees_of_warp(const sampler &s, int slot)
{
    return {(s.run.first >> WIDTH_BITS * (TOP + 1)) + slot * SAMPLE_THREADS + GB_WARP, WARPS};
}

GB_INLINE owned take_subtree(const sampler &s, int slot)
{
    const tree_view *tree = &s.k->tree;
    int32_t rank = subtrees_of_warp(s, slot).first + GB_LANE * WARPS;
    int32_t last = s.run.last >> WIDTH_BITS * (TOP + 1);
    owned subtree;
    subtree.exists = rank <= last;
    subtree.farthest = no_point();
    rank = min(rank, last);
    const real *box = boxes_of(s.on, tree, node_at(tree, TOP + 1, rank / WIDTH)) + rank % WIDTH;
    GB_UNROLL
    for (int axis = 0; axis < DIMENSION; axis++) {
        subtree.lows[axis] = box[2 * axis * WIDTH];
        subtree.highs[axis] = box[(2 * axis + 1) * WIDTH];
    }
    return subtree;
}

/* Returns the warp's farthest point, which is `before` if nothing has changed. */
GB_INLINE entry refresh_owned(const sampler &s, owned (&subtrees)[OWNED], entry before)
{
    entry farthest = no_point();
    bool any_changed = false;
    GB_UNROLL
    for (int slot = 0; slot < OWNED; slot++) {
        owned &subtree = subtrees[slot];
        real gap = 0;
        GB_UNROLL
        for (int axis = 0; axis < DIMENSION; axis++)
            gap += gap_term(s.on, subtree.lows[axis], subtree.highs[axis], s.point[axis]);
        uint32_t changed =
            join_lane_bits(s.is_first ? subtree.exists : is_in_reach(s, gap, subtree.farthest));
        refresh<TOP>(s, subtrees_of_warp(s, slot), changed, &subtree.farthest);
        farthest = slot ? farther_of(farthest, subtree.farthest) : subtree.farthest;
        any_changed |= changed != 0;
    }
    return any_changed ? farthest_of_lanes(farthest) : before;
}

/* Told of no more, the compiler would spill registers to fit a second block on a processor. */
#define ONE_BLOCK SAMPLE_THREADS, 1

/* Over the clouds. */
GB_BLOCK_KERNEL(sample_clouds, struct sample_arguments, ONE_BLOCK)
{
    __shared__ entry leaders[2][WARPS]; /* by turns, so that none is written while it is read */
    sampler s = {on, k, (real *)k->reaches + slice.index * k->reach_length,
                 k->farthest + slice.index * k->farthest_length};
    for (int64_t cloud = slice.first; cloud < slice.end; cloud++) {
        struct picks picks = picks_of(k, cloud);
        s.run = picks.run;
        s.sample = sample_before(&picks, 1);
        if (s.sample < 0)
            continue;
        owned subtrees[OWNED];
        GB_UNROLL
        for (int slot = 0; slot < OWNED; slot++)
            subtrees[slot] = take_subtree(s, slot);
        entry leader = no_point();
        for (int step = 1; step < picks.count; step++) {
            GB_UNROLL
            for (int axis = 0; axis < DIMENSION; axis++)
                s.point[axis] = __ldg(point_at(on, &k->cloud, s.sample) + axis);
            s.is_first = step == 1;
            leader = refresh_owned(s, subtrees, leader);
            if (GB_LANE == 0)
                leaders[step & 1][GB_WARP] = leader;
            __syncthreads();
            entry farthest = farthest_of_lanes(leaders[step & 1][GB_LANE % WARPS]);
            if (farthest.key < 0)
                break;
            s.sample = farthest.index;
            if (threadIdx.x == 0)
                picks.row[step] = s.sample - picks.origin;
        }
        __syncthreads();
    }
}
