/* Euclidean clustering that stores no pair: a walk of the tree joins each pair that it finds in a
 * lock-free union-find. The lesser root always wins, so the result does not depend on the order.
 *
 * A dense region has too many pairs even to visit. So points first join those just before them in
 * the tree's order, which unites most of such a region. A walk then passes over each subtree that
 * is all in its own cluster, and costs little more than the region's border.
 *
 * DBSCAN (Ester, Kriegel, Sander and Xu, 1996) does this in a tree of its core points alone. The
 * walk that finds those stops at min_points, and any other point has fewer neighbours than that. */
#include "common/cloud/clusters.h"

#include "common/cloud/descent.h"
#include "common/graph/union_find.h"
#include "common/marks.h"

/* Over the rows, where there are too many axes for a curve. An order along any slanted line keeps
 * equal points together, and most tight clumps. */
GB_KERNEL(key_by_projection, struct projection_key_arguments)
{
    int64_t cloud = 0;
    GB_EACH(row) {
        cloud = cloud_of(&k->cloud, row, cloud);
        bool usable = is_usable(on, &k->cloud, cloud, row);
        double place = 0;
        for (int64_t axis = 0; axis < k->cloud.dimension && usable; axis++) {
            int32_t slant = (int32_t)((uint32_t)(axis + 1) * 0x9e3779b9U);
            place += slant * 0x1p-62 * point_at(on, &k->cloud, row)[axis];
        }
        k->keys[row] =
            (uint64_t)(2 * cloud + !usable) << k->bits | ordered_bits(place) >> (64 - k->bits);
        k->order[row] = (int32_t)row;
    }
}

/* Over the rows. */
GB_KERNEL(start_clusters, struct cluster_arguments)
{
    GB_EACH(row)
        k->parents[row] = (int32_t)row;
}

/* A point as a query of its own cloud, up to itself: a pair is joined from its later end. */
GB_INLINE struct query point_as_query(const struct operands *on, const struct cluster_arguments *k,
                                      int32_t position, int64_t cloud)
{
    struct query query = query_in(on, &k->cloud, &k->tree, position, cloud_span(&k->cloud, cloud));
    query.run.last = position;
    return query;
}

/* A bit for each point of a leaf that is within reach. */
GB_INLINE uint32_t points_in_reach(const struct operands *on, const struct cluster_arguments *k,
                                   const struct tree_view *tree, const struct query *query,
                                   int32_t leaf)
{
    struct lanes distances =
        leaf_distances(on, packed_at(tree, AXES(k->cloud), (int64_t)leaf * WIDTH),
                       COORDINATES(query), AXES(k->cloud));
    return lanes_at_most(&distances, (real)k->reach) & children_in(query->run, 0, leaf);
}

/* The same for the children of a node that may hold such a point. */
GB_INLINE uint32_t children_in_reach(const struct operands *on, const struct cluster_arguments *k,
                                     const struct query *query, int height, int32_t rank)
{
    int32_t node = node_at(&k->tree, height, rank);
    uint32_t open = children_in(query->run, height, rank);
    if (HAS_BOXES) {
        struct lanes gaps = box_gaps(on, boxes_of(on, &k->tree, node), query->own);
        return open & lanes_at_most(&gaps, (real)k->reach);
    }
    uint32_t filled = 0;
    EACH_LANE(lane, open)
        filled |= (uint32_t)(k->tree.lowest[(int64_t)node * WIDTH + lane] != NO_INDEX) << lane;
    return join_lane_bits(filled);
}

GB_INLINE void join_leaf(const struct operands *on, const struct cluster_arguments *k,
                         const struct query *query, int32_t leaf)
{
    uint32_t found = points_in_reach(on, k, &k->tree, query, leaf);
    EACH_LANE(lane, found) {
        int32_t other = k->tree.indices[(int64_t)leaf * WIDTH + lane];
        if (READ_PARENT(k->parents + other) != READ_PARENT(k->parents + query->index))
            join(k->parents, query->index, other);
    }
    sync_lanes();
}

/* The first leaf that join_along_order covers: the one before the point's own, if there is one. */
GB_INLINE int32_t first_close_leaf(const struct query *query)
{
    return (int32_t)most_of(query->run.first >> WIDTH_BITS, (query->position >> WIDTH_BITS) - 1);
}

#define EACH_POSITION(position)                                      \
    for (int32_t position = (int32_t)same_in_all_lanes(slice.first), \
                 end_ = (int32_t)same_in_all_lanes(slice.end);       \
         position < end_; position++)

/* Over the positions. */
GB_KERNEL(join_along_order, struct cluster_arguments)
{
    int64_t cloud = 0;
    EACH_POSITION(position) {
        cloud = cloud_of(&k->cloud, position, cloud);
        struct query query = point_as_query(on, k, position, cloud);
        if (query.can_find)
            for (int32_t leaf = first_close_leaf(&query); leaf <= position >> WIDTH_BITS; leaf++)
                join_leaf(on, k, &query, leaf);
    }
}

/* Not squared, and not the exact distance that decides a pair. */
GB_INLINE double length_between(const struct operands *on, const struct batch_view *cloud,
                                int32_t a, int32_t b)
{
    double sum = 0;
    for (int64_t axis = 0; axis < AXES(*cloud); axis++) {
        double difference = (double)point_at(on, cloud, a)[axis] - point_at(on, cloud, b)[axis];
        sum += difference * difference;
    }
    return sqrt(sum);
}

/* Over the children that exist at one height, from the leaves up. Nothing is joined meanwhile. */
GB_KERNEL(find_united, struct cluster_arguments)
{
    const struct tree_view *tree = &k->tree;
    bool of_leaves = k->height == 1;
    GB_EACH(child) {
        int64_t place = (int64_t)node_at(tree, k->height, 0) * WIDTH + child;
        int64_t below = (of_leaves ? child : node_at(tree, k->height - 1, (int32_t)child)) * WIDTH;
        int32_t lowest = tree->lowest[place];
        bool united = lowest != NO_INDEX;
        int32_t root = united ? root_of(k->parents, lowest) : 0;
        double spread = 0;
        for (int64_t at = below; at < below + WIDTH && united; at++) {
            int32_t point = (of_leaves ? tree->indices : tree->lowest)[at];
            if (of_leaves ? !is_number(*packed_at(tree, AXES(k->cloud), at)) : point == NO_INDEX)
                continue;
            united = (of_leaves || k->united[at]) && root_of(k->parents, point) == root;
            if (!HAS_BOXES && united)
                spread = fmax(spread, length_between(on, &k->cloud, lowest, point) +
                                          (of_leaves ? 0 : k->spreads[at]));
        }
        k->united[place] = united;
        if (!HAS_BOXES)
            k->spreads[place] = spread;
    }
}

/* Of a united child. Without boxes, the triangle inequality keeps one crowd from measuring all of
 * another. It allows for rounding and underflow in each of the sums. */
GB_INLINE bool can_pass_over(const struct operands *on, const struct cluster_arguments *k,
                             int32_t point, int64_t place)
{
    int32_t lowest = k->tree.lowest[place];
    if (root_of(k->parents, lowest) == root_of(k->parents, point))
        return true;
    if (HAS_BOXES)
        return false;
    double terms = (double)(k->cloud.dimension + 2 * MOST_LEVELS);
    double bound = sqrt(k->reach) + k->spreads[place] + sqrt(terms * REAL_MIN);
    double length = length_between(on, &k->cloud, point, lowest);
    return length > bound * (1 + 2 * terms * REAL_EPSILON) && length < (double)FAR;
}

/* A bit for each child of a node that may hold a point within reach and of another cluster. */
GB_INLINE uint32_t children_to_visit(const struct operands *on, const struct cluster_arguments *k,
                                     const struct query *query, int height, int32_t rank)
{
    int32_t node = node_at(&k->tree, height, rank);
    uint32_t open = children_in_reach(on, k, query, height, rank);
    uint32_t passed = 0;
    EACH_LANE(lane, open) {
        int64_t place = (int64_t)node * WIDTH + lane;
        if (k->united[place] && can_pass_over(on, k, query->index, place))
            passed |= 1U << lane;
    }
    return open & ~join_lane_bits(passed);
}

/* Over the positions: the leaves that join_along_order has left. */
GB_KERNEL(join_within_reach, struct cluster_arguments)
{
    int64_t cloud = 0;
    EACH_POSITION(position) {
        cloud = cloud_of(&k->cloud, position, cloud);
        struct query query = point_as_query(on, k, position, cloud);
        query.run.last = first_close_leaf(&query) * WIDTH - 1;
        if (!query.can_find || query.run.last < query.run.first)
            continue;
        uint32_t above[MOST_LEVELS + 1];
        struct sweep sweep = start_sweep(&k->tree);
        for (int32_t child; (child = take_child(&k->tree, &sweep, above)) >= 0;) {
            if (sweep.height == 1) {
                join_leaf(on, k, &query, child);
            } else {
                enter_child(&sweep, above, child);
                sweep.open = children_to_visit(on, k, &query, sweep.height, child);
            }
        }
    }
}

/* -1 at the end. */
GB_INLINE int32_t next_leaf_in_reach(const struct operands *on, const struct cluster_arguments *k,
                                     const struct query *query, struct sweep *sweep,
                                     uint32_t above[MOST_LEVELS + 1])
{
    for (;;) {
        int32_t child = take_child(&k->tree, sweep, above);
        if (child < 0 || sweep->height == 1)
            return child;
        enter_child(sweep, above, child);
        sweep->open = children_in_reach(on, k, query, sweep->height, child);
    }
}

GB_INLINE struct tree_view tree_of_all_points(const struct cluster_arguments *k)
{
    struct tree_view all = k->tree;
    all.leaves = k->all_leaves;
    return all;
}

/* The walk starts at the point's own leaf, where its neighbours are likeliest, and wraps around. */
GB_INLINE bool has_min_points(const struct operands *on, const struct cluster_arguments *k,
                              const struct tree_view *all, struct query query)
{
    int32_t home = query.position >> WIDTH_BITS;
    int64_t count = count_bits(points_in_reach(on, k, all, &query, home));
    struct run whole = query.run;
    for (int part = 0; part < (HAS_BOXES ? 1 : 2) && count < k->min_points; part++) {
        if (!HAS_BOXES) {
            query.run.first = part ? whole.first : (int32_t)most_of(whole.first, home * WIDTH);
            query.run.last = part ? (int32_t)most_of(whole.first, home * WIDTH) : whole.last;
        }
        uint32_t above[MOST_LEVELS + 1];
        struct sweep sweep = start_sweep(all);
        for (int32_t leaf; count < k->min_points &&
                           (leaf = next_leaf_in_reach(on, k, &query, &sweep, above)) >= 0;)
            count += leaf == home ? 0 : count_bits(points_in_reach(on, k, all, &query, leaf));
    }
    return count >= k->min_points;
}

/* Over all the places in the leaves, while the tree still has the boxes of every point. It fills
 * the tree's leaves, with NaN for a point that is not core. */
GB_KERNEL(find_core_points, struct cluster_arguments)
{
    struct tree_view all = tree_of_all_points(k);
    int64_t axes = AXES(k->cloud);
    int64_t cloud = 0;
    EACH_POSITION(position) {
        bool is_core = false;
        if (position < k->cloud.size) {
            cloud = cloud_of(&k->cloud, position, cloud);
            struct query query =
                query_in(on, &k->cloud, &all, position, cloud_span(&k->cloud, cloud));
            is_core = query.can_find && has_min_points(on, k, &all, query);
            if (GB_LANE == 0)
                k->is_core[query.index] = is_core;
        }
        EACH_OF_ROW(axis, axes)
            packed_at(&k->tree, axes, position)[axis * WIDTH] =
                is_core ? packed_at(&all, axes, position)[axis * WIDTH] : (real)NAN;
    }
}

/* Over the positions, once the core points are joined. Any other point with one in reach goes to
 * the first of their clusters, which is the one that would reach it first in a serial DBSCAN. */
GB_KERNEL(attach_border_points, struct cluster_arguments)
{
    struct tree_view all = tree_of_all_points(k);
    int64_t cloud = 0;
    EACH_POSITION(position) {
        if (is_number(*packed_at(&k->tree, AXES(k->cloud), position)))
            continue;
        cloud = cloud_of(&k->cloud, position, cloud);
        struct query query = query_in(on, &k->cloud, &all, position, cloud_span(&k->cloud, cloud));
        int64_t first = NO_INDEX;
        uint32_t above[MOST_LEVELS + 1];
        struct sweep sweep = start_sweep(&k->tree);
        for (int32_t leaf;
             query.can_find && (leaf = next_leaf_in_reach(on, k, &query, &sweep, above)) >= 0;) {
            uint32_t found = points_in_reach(on, k, &k->tree, &query, leaf);
            EACH_LANE(lane, found)
                first = least_of(
                    first, root_of(k->parents, k->tree.indices[(int64_t)leaf * WIDTH + lane]));
            sync_lanes();
        }
        first = -lanes_max(-first);
        if (first != NO_INDEX && GB_LANE == 0)
            WRITE_PARENT(k->parents + query.index, (int32_t)first);
    }
}

/* Over the positions. A run of one cluster costs one atomic, and a point that is unusable or noise
 * counts for nothing. Each label becomes its root, until label_clusters. */
GB_KERNEL(size_clusters, struct cluster_arguments)
{
    int32_t last_root = 0;
    int64_t run = 0;
    GB_EACH(p) {
        int32_t root = root_of(k->parents, k->tree.indices[p]);
        if (run && root != last_root) {
            atomic_increase(&k->sizes[last_root], run);
            run = 0;
        }
        k->labels[k->tree.indices[p]] = last_root = root;
        run += root != k->tree.indices[p] || is_number(*packed_at(&k->tree, AXES(k->cloud), p));
    }
    if (run)
        atomic_increase(&k->sizes[last_root], run);
}

/* The last two are over the rows. */
GB_KERNEL(mark_clusters, struct cluster_arguments)
{
    GB_EACH_WORD(word) {
        uint32_t bits = 0;
        GB_EACH_BIT(p, word)
            bits |= mark_if(k->min_size <= k->sizes[p] && k->sizes[p] <= k->max_size, p);
        put_marks(k->kept, word, bits);
    }
}

GB_KERNEL(label_clusters, struct cluster_arguments)
{
    GB_EACH(p)
        k->labels[p] = is_marked(k->kept, k->labels[p]) ? rank_of(k->kept, k->labels[p]) : -1;
}
