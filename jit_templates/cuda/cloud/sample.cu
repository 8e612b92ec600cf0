/* Farthest point sampling on the GPU, in rounds that each take many samples.
 *
 * Reaches only shrink. So if the candidates are all the points at least as far as some bound, then
 * sampling among them alone gives the very samples that the whole cloud would, until the farthest
 * of them falls short of the bound. One block does that, and the whole GPU then brings the other
 * points up to date with all those samples at once.
 *
 * Nor need the block take them one at a time. Only a farther point can be sampled before a
 * candidate, so one with no farther candidate within its reach will be sampled at the reach that it
 * has. All such are settled together, and two or three passes settle a round. Samples come in
 * falling order of those reaches, so a sample's step follows from its rank. */
#include "common/cloud/picks.h"
#include "cuda/block.cuh"

constexpr int DIMENSION = BOXED_AXES;
constexpr int THREADS = GB_CONSTANT(SAMPLE_THREADS);
constexpr int WARPS = THREADS / GB_LANES;
constexpr int FIRST_DEPTH = 16;
constexpr int LOADS = 8; /* in flight for a thread */

struct alignas(8) candidate {
    entry reach;
    real point[DIMENSION];
    int32_t position;
};

/* One for each thread, if they fit in a block's 48 KB. */
constexpr int MOST_CANDIDATES = THREADS * sizeof(candidate) <= 32768 ? THREADS : THREADS / 2;

/* A leaf that spans several clouds has a farthest point for each. */
GB_INLINE row leaders_of(const struct sample_arguments *k, int64_t cloud)
{
    return {(real *)k->leader_reaches + cloud, k->farthest + cloud};
}

GB_INLINE real *sample_at(const struct sample_arguments *k, struct run run, int32_t step)
{
    return packed_at(&k->samples, DIMENSION, run.first + step);
}

GB_INLINE void load_packed(real (&point)[DIMENSION], const real *packed)
{
    GB_UNROLL
    for (int axis = 0; axis < DIMENSION; axis++)
        point[axis] = packed[axis * WIDTH];
}

GB_INLINE real distance_between(const struct operands *on, const real *a, const real *b)
{
    real sum = term_of(on, a[0] - b[0]);
    GB_UNROLL
    for (int axis = 1; axis < DIMENSION; axis++)
        sum += term_of(on, a[axis] - b[axis]);
    return sum;
}

/* The distance from a lane's point to the nearest of the last round's samples that can matter.
 * Returns whether any can. A lane tests a sample against the leaf's box. */
GB_INLINE bool approach_leaf(const struct operands *on, const struct sample_arguments *k,
                             int64_t cloud, int32_t leaf, real *nearest)
{
    const real *box = boxes_of(on, &k->tree, node_at(&k->tree, 1, leaf / WIDTH)) + leaf % WIDTH;
    struct run run = run_of(cloud_span(&k->cloud, cloud));
    struct sample_round round = k->rounds[cloud];
    real reach = leaders_of(k, cloud).keys[leaf];
    real sides[2 * DIMENSION];
    bool matters = false;
    GB_UNROLL
    for (int side = 0; side < 2 * DIMENSION; side++)
        sides[side] = box[side * WIDTH];
    for (int32_t first = round.first; first < round.end; first += GB_LANES) {
        real sample[DIMENSION];
        real gap = 0;
        load_packed(sample, sample_at(k, run, min(first + GB_LANE, round.end - 1)));
        GB_UNROLL
        for (int axis = 0; axis < DIMENSION; axis++)
            gap += gap_term(on, sides[2 * axis], sides[2 * axis + 1], sample[axis]);
        /* Equality lets in the leaf of a sample whose reach was 0. */
        uint32_t near = join_lane_bits(gap <= reach && first + GB_LANE < round.end);
        matters |= near != 0;
        for (; near; near &= near - 1) {
            real point[DIMENSION];
            shuffle_value(&point, &sample, lowest_bit(near), GB_ALL_LANES);
            const real *packed = packed_at(&k->tree, DIMENSION, leaf * WIDTH);
            *nearest = min(*nearest, leaf_distances(on, packed, point, DIMENSION).own);
        }
    }
    return matters;
}

GB_INLINE real first_reach(const struct operands *on, const struct sample_arguments *k,
                           int32_t leaf, int32_t index, int32_t sample)
{
    const real *packed = packed_at(&k->tree, DIMENSION, leaf * WIDTH);
    real reach = leaf_distances(on, packed, point_at(on, &k->cloud, sample), DIMENSION).own;
    return is_number(reach) && index != sample ? reach : -1;
}

GB_INLINE void relax_leaf(const struct operands *on, const struct sample_arguments *k,
                          int64_t cloud, int32_t leaf)
{
    struct picks picks = picks_of(k, cloud);
    int32_t position = leaf * WIDTH + GB_LANE;
    real *kept = (real *)k->reaches + position;
    real nearest = FAR;
    if (k->step ? !approach_leaf(on, k, cloud, leaf, &nearest) : sample_before(&picks, 1) < 0)
        return;
    bool is_own = picks.run.first <= position && position <= picks.run.last;
    entry point = entry_of(-1, k->tree.indices[position]);
    if (!k->step)
        nearest = first_reach(on, k, leaf, point.index, sample_before(&picks, 1));
    if (is_own)
        *kept = point.key = k->step ? min(*kept, nearest) : nearest;
    point = farthest_of_lanes(point);
    if (GB_LANE == 0)
        put_entry(leaders_of(k, cloud), leaf, point);
}

/* Over the leaves. Step 0 measures them from each cloud's start. */
GB_KERNEL(relax_leaves, struct sample_arguments)
{
    int64_t guess = 0;
    for (int32_t leaf = (int32_t)slice.first; leaf < slice.end; leaf++) {
        guess = cloud_of(&k->cloud, leaf * WIDTH, guess);
        for (int64_t cloud = guess; cloud < k->cloud.count; cloud++) {
            struct span span = cloud_span(&k->cloud, cloud);
            if (span.begin >> WIDTH_BITS > leaf)
                break;
            if (span.end > most_of(span.begin, leaf * WIDTH))
                relax_leaf(on, k, cloud, leaf);
        }
    }
}

/* Whether a point can be picked, and is at least as far as the bound. */
GB_INLINE bool is_candidate(entry point, entry bound)
{
    return point.key >= 0 && !is_farther(bound, point);
}

struct list {
    int length; /* which may have outgrown the items */
    int32_t items[MOST_CANDIDATES];
};

GB_INLINE void add_to(list *list, int32_t item)
{
    int at = atomicAdd(&list->length, 1);
    if (at < MOST_CANDIDATES)
        list->items[at] = item;
}

/* Visits the farthest point of each of a thread's leaves. */
template <typename Visit> GB_INLINE void each_leader(row leaders, struct run run, Visit visit)
{
    int32_t last = run.last >> WIDTH_BITS;
    for (int32_t first = (run.first >> WIDTH_BITS) + (int)threadIdx.x; first <= last;
         first += LOADS * THREADS) {
        entry batch[LOADS];
        GB_UNROLL
        for (int b = 0; b < LOADS; b++)
            batch[b] = entry_at(leaders, min(first + b * THREADS, last));
        GB_UNROLL
        for (int b = 0; b < LOADS; b++)
            if (first + b * THREADS <= last)
                visit(first + b * THREADS, batch[b]);
    }
}

/* How many lanes of the warp have a farther point. */
GB_INLINE int rank_in_warp(entry own)
{
    int rank = 0;
    for (int lane = 0; lane < GB_LANES; lane++) {
        entry other;
        shuffle_value(&other, &own, lane, GB_ALL_LANES);
        rank += is_farther(other, own);
    }
    return rank;
}

/* Lists the positions of the candidates, and says whether they all fit. */
GB_INLINE bool list_candidates(const struct sample_arguments *k, int64_t cloud, struct run run,
                               entry bound, list *leaves, list *positions)
{
    each_leader(leaders_of(k, cloud), run, [&](int32_t leaf, entry leader) {
        if (is_candidate(leader, bound))
            add_to(leaves, leaf);
    });
    __syncthreads();
    int count = leaves->length;
    for (int first = GB_WARP; first < count && count <= MOST_CANDIDATES; first += LOADS * WARPS) {
        int32_t at[LOADS];
        entry batch[LOADS];
        GB_UNROLL
        for (int b = 0; b < LOADS; b++) {
            at[b] = leaves->items[min(first + b * WARPS, count - 1)] * WIDTH + GB_LANE;
            bool is_own = first + b * WARPS < count && run.first <= at[b] && at[b] <= run.last;
            batch[b] = is_own ? entry_at({(real *)k->reaches, k->tree.indices}, at[b]) : no_point();
        }
        GB_UNROLL
        for (int b = 0; b < LOADS; b++)
            if (is_candidate(batch[b], bound))
                add_to(positions, at[b]);
    }
    __syncthreads();
    return !__syncthreads_or(max(count, positions->length) > MOST_CANDIDATES);
}

/* Returns the bound. Each thread stands for the farthest of its leaves, and the bound is the
 * farthest of those that are `depth` or more down in their warps: at depth 0 only one point passes,
 * and at GB_LANES all do. The depth is kept about as great as the list allows. */
GB_INLINE entry choose_candidates(const struct sample_arguments *k, int64_t cloud, struct run run,
                                  int *depth, list *positions)
{
    __shared__ list leaves;
    __shared__ entry bounds[WARPS];
    entry own = no_point();
    each_leader(leaders_of(k, cloud), run,
                [&](int32_t, entry leader) { own = farther_of(own, leader); });
    for (int rank = rank_in_warp(own);; *depth = *depth * 3 / 4) {
        entry bound = farthest_of_lanes(rank >= *depth ? own : no_point());
        if (GB_LANE == 0)
            bounds[GB_WARP] = bound;
        if (threadIdx.x == 0)
            leaves.length = positions->length = 0;
        __syncthreads();
        bound = farthest_of_lanes(bounds[GB_LANE % WARPS]);
        if (list_candidates(k, cloud, run, bound, &leaves, positions)) {
            if (positions->length < MOST_CANDIDATES / 2)
                *depth = min(GB_LANES, *depth + 1 + *depth / 4);
            return bound;
        }
    }
}

/* The distance to the nearest of some candidates that are farther than this one. */
GB_INLINE real nearest_farther(const struct operands *on, const candidate &own,
                               const candidate *others, int count)
{
    real nearest = FAR;
#pragma unroll 4
    for (int at = 0; at < count; at++) {
        candidate other = others[at];
        real distance = distance_between(on, own.point, other.point);
        nearest = is_farther(other.reach, own.reach) ? min(nearest, distance) : nearest;
    }
    return nearest;
}

/* Puts first those of `count` candidates that pass a test, which may change them, and returns how
 * many did. */
template <typename Test> GB_INLINE int partition(candidate *candidates, int count, Test passes)
{
    int at = (int)threadIdx.x;
    candidate own = candidates[min(at, count - 1)];
    bool passed = at < count && passes(own);
    int total;
    int rank = block_scan(passed, &total);
    if (at < count)
        candidates[passed ? rank : total + at - rank] = own;
    __syncthreads();
    return total;
}

/* Puts first the candidates that become samples, each with its last reach, and returns how many. */
GB_INLINE int settle(const struct operands *on, candidate *candidates, int count, entry bound)
{
    int settled = 0;
    while (count) {
        candidate *open = candidates + settled;
        int fresh = partition(open, count, [&](const candidate &own) {
            return nearest_farther(on, own, open, count) >= own.reach.key;
        });
        settled += fresh;
        count -= fresh;
        if (count)
            count = partition(open + fresh, count, [&](candidate &own) {
                own.reach.key = min(own.reach.key, nearest_farther(on, own, open, fresh));
                return is_candidate(own.reach, bound);
            });
    }
    return settled;
}

/* Takes samples from `first_step` on, and returns the step after the last. */
GB_INLINE int32_t sample_candidates(const struct operands *on, const struct sample_arguments *k,
                                    const struct picks &picks, const list &positions, entry bound,
                                    int32_t first_step)
{
    __shared__ candidate candidates[MOST_CANDIDATES];
    candidate &own = candidates[threadIdx.x % MOST_CANDIDATES];
    if ((int)threadIdx.x < positions.length) {
        own.position = positions.items[threadIdx.x];
        own.reach = entry_at({(real *)k->reaches, k->tree.indices}, own.position);
        load_packed(own.point, packed_at(&k->tree, DIMENSION, own.position));
    }
    __syncthreads();
    int count = settle(on, candidates, positions.length, bound);
    int wanted = min(count, picks.count - first_step);
    int rank = (int)threadIdx.x < count ? 0 : count;
    for (int at = 0; at < count && (int)threadIdx.x < count; at++)
        rank += is_farther(candidates[at].reach, own.reach);
    if (rank < wanted) {
        picks.row[first_step + rank] = own.reach.index - picks.origin;
        ((real *)k->reaches)[own.position] = -1;
        GB_UNROLL
        for (int axis = 0; axis < DIMENSION; axis++)
            sample_at(k, picks.run, first_step + rank)[axis * WIDTH] = own.point[axis];
    }
    return first_step + wanted;
}

/* A block for each cloud. A cloud that has ended is left with a round of no samples. */
GB_BLOCK_KERNEL(sample_farthest, struct sample_arguments, THREADS)
{
    __shared__ list positions;
    int64_t cloud = slice.first;
    struct picks picks = picks_of(k, cloud);
    struct sample_round round = k->rounds[cloud];
    if (k->step == 1)
        round = {0, 1, picks.run.last - picks.run.first < MOST_CANDIDATES ? GB_LANES : FIRST_DEPTH};
    if (round.first == round.end || sample_before(&picks, 1) < 0)
        return;
    entry bound = choose_candidates(k, cloud, picks.run, &round.depth, &positions);
    round.first = round.end;
    round.end = sample_candidates(on, k, picks, positions, bound, round.first);
    if (round.end == picks.count)
        round.first = round.end;
    if (threadIdx.x == 0) {
        k->rounds[cloud] = round;
        if (round.first < round.end)
            atomic_raise(k->last_busy_step, k->step);
    }
}
