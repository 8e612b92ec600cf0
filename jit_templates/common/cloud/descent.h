/* One query's walk down the tree, to each leaf that may hold a candidate. Every lane follows the
 * same path, so a warp never diverges and a CPU branches once for a whole node. */
#ifndef COMMON_CLOUD_DESCENT_H
#define COMMON_CLOUD_DESCENT_H

#include "common/cloud/rows.h"

#ifdef GB_CUDA
#include "cuda/cloud/lanes.cuh"
#include "cuda/cloud/rows.cuh"
#else
#include "cpu/cloud/lanes.h"
#include "cpu/cloud/rows.h"
#endif

struct query {
    real own[MOST_BOXED_AXES]; /* its coordinates, if they are few */
    const real *many;          /* and otherwise */
    const real *gaps;          /* its row of the table, by leaf */
    int32_t position;
    int32_t index;
    struct run run; /* of the cloud that it searches */
    int32_t hint;   /* the leaf nearest to the query before, or -1; then, to this one */
    bool can_find;
};

#define COORDINATES(query) (HAS_BOXES ? (query)->own : (query)->many)

/* The point at a position of its own batch and tree, to search a span of positions. */
GB_INLINE struct query query_in(const struct operands *on, const struct batch_view *batch,
                                const struct tree_view *tree, int64_t position, struct span span)
{
    const real *packed = packed_at(tree, AXES(*batch), position);
    struct query query;
    for (int axis = 0; axis < BOXED_AXES; axis++)
        query.own[axis] = packed[axis * WIDTH];
    query.position = (int32_t)position;
    query.index = tree->indices[position];
    query.many = point_at(on, batch, query.index);
    query.gaps = NULL;
    query.hint = -1;
    query.run = run_of(span);
    query.can_find = is_number(*packed) && span.begin < span.end;
    return query;
}

GB_INLINE struct query query_at(const struct operands *on, const struct search_sides *sides,
                                int64_t position, int64_t cloud)
{
    struct span span = cloud_span(&sides->cloud, cloud);
    struct query query = query_in(on, &sides->queries, &sides->query_tree, position, span);
    if (!HAS_BOXES)
        query.gaps = (const real *)sides->table.gaps - span.begin / WIDTH +
                     (position - sides->table.first_query) * sides->table.width;
    return query;
}

/* The length of a query's row of nearest neighbours. */
GB_INLINE int64_t nearest_count(const struct operands *on, const struct search_arguments *k,
                                int64_t cloud, int64_t query)
{
    struct span span = cloud_span(&k->sides.cloud, cloud);
    int64_t others = span.end - span.begin - k->sides.tree.lost[cloud] - k->excludes_self;
    return is_usable(on, &k->sides.queries, cloud, query) ? least_of(others, k->cap) : 0;
}

GB_INLINE void write_padded(const struct search_arguments *k, int64_t query, int32_t first_point,
                            struct row row, int64_t count)
{
    real *distances = (real *)k->distances + query * k->width;
    int64_t *indices = (int64_t *)k->indices + query * k->width;
    int32_t origin = k->local_indices ? first_point : 0;
    EACH_OF_ROW(at, count) {
        distances[at] = row.keys[at];
        indices[at] = row.indices[at] - origin;
    }
    EACH_OF_ROW(at, k->width - count) {
        distances[count + at] = (real)k->padding;
        indices[count + at] = -1;
    }
}

/* A child's gap is the least that the table has for its leaves. */
GB_INLINE struct lanes tabled_gaps(const struct query *query, int height, int32_t rank,
                                   uint32_t children)
{
    struct lanes gaps = {0};
    if (height == 1) {
        EACH_LANE(lane, children)
            LANE(gaps, lane) = query->gaps[rank * WIDTH + (int)lane];
        return gaps;
    }
    int shift = WIDTH_BITS * (height - 1);
    for (; children; children &= children - 1) {
        int64_t child = rank * WIDTH + lowest_bit(children);
        int64_t first = most_of(child << shift, query->run.first / WIDTH);
        int64_t end = least_of((child + 1) << shift, query->run.last / WIDTH + 1);
        real_bits least = MOST_BITS;
        for (int64_t leaf = first + GB_LANE; leaf < end; leaf += GB_LANES)
            least = bits_of(query->gaps[leaf]) < least ? bits_of(query->gaps[leaf]) : least;
        least = (real_bits)-lanes_max(-least);
        EACH_LANE(lane, children & -children)
            LANE(gaps, lane) = real_of(least);
    }
    return gaps;
}

GB_INLINE struct lanes gaps_of(const struct operands *on, const struct search_sides *sides,
                               const struct query *query, int height, int32_t rank)
{
    if (HAS_BOXES)
        return box_gaps(on, boxes_of(on, &sides->tree, node_at(&sides->tree, height, rank)),
                        query->own);
    return tabled_gaps(query, height, rank, children_in(query->run, height, rank));
}

/* For a finite reach that stays as it is, leaves are taken in order, and a mask is all that is left
 * of a node. Those of the nodes above are kept apart, so that this can stay in registers. */
struct sweep {
    int height;
    int32_t rank;
    uint32_t open;
};

/* It starts above the root, in a node with one child. */
GB_INLINE struct sweep start_sweep(const struct tree_view *tree)
{
    struct sweep sweep = {tree->levels + 1, 0, 1};
    return sweep;
}

/* The next open child, which is a leaf if the sweep is then at height 1; or -1 at the end. */
GB_INLINE int32_t take_child(const struct tree_view *tree, struct sweep *sweep,
                             const uint32_t above[MOST_LEVELS + 1])
{
    while (!sweep->open) {
        if (sweep->height == tree->levels)
            return -1;
        sweep->open = above[sweep->height++];
        sweep->rank >>= WIDTH_BITS;
    }
    int32_t child = sweep->rank * WIDTH + lowest_bit(sweep->open);
    sweep->open &= sweep->open - 1;
    return child;
}

/* The caller then says which of its children are open. */
GB_INLINE void enter_child(struct sweep *sweep, uint32_t above[MOST_LEVELS + 1], int32_t child)
{
    above[--sweep->height] = sweep->open;
    sweep->rank = child;
}

/* -1 at the end. A child that does not exist has an empty box, which is out of reach. */
GB_INLINE int32_t next_leaf_within(const struct operands *on, const struct search_sides *sides,
                                   const struct query *query, struct sweep *sweep,
                                   uint32_t above[MOST_LEVELS + 1], real reach)
{
    for (;;) {
        int32_t below = take_child(&sides->tree, sweep, above);
        if (below < 0 || sweep->height == 1)
            return below;
        enter_child(sweep, above, below);
        struct lanes gaps = gaps_of(on, sides, query, sweep->height, below);
        sweep->open = lanes_at_most(&gaps, reach);
        if (!HAS_BOXES || sides->cloud.spans)
            sweep->open &= children_in(query->run, sweep->height, below);
    }
}

/* For a reach that shrinks, the nearest child goes first. */
struct descent {
    int height;
    int32_t rank;
    struct visit visit;
    int32_t home; /* a leaf near the query, which gives a good bound before the walk; or -1 */
};

/* A child that does not exist has an infinite gap and no lowest index, so it loses every tie. */
GB_INLINE void enter_node(const struct operands *on, const struct search_sides *sides,
                          const struct query *query, struct descent *descent, int height,
                          int32_t rank)
{
    const int32_t *lowest =
        sides->tree.lowest + (int64_t)node_at(&sides->tree, height, rank) * WIDTH;
    bool may_stray = !HAS_BOXES || sides->cloud.spans;
    descent->visit = visit_of(gaps_of(on, sides, query, height, rank), lowest,
                              may_stray ? children_in(query->run, height, rank) : ~0U);
    descent->height = height;
    descent->rank = rank;
}

GB_INLINE struct descent start_descent(const struct operands *on, const struct search_arguments *k,
                                       const struct query *query)
{
    struct descent descent;
    int32_t home = k->searches_itself ? query->position >> WIDTH_BITS : query->hint;
    bool is_own = query->run.first >> WIDTH_BITS <= home && home <= query->run.last >> WIDTH_BITS;
    descent.home = HAS_BOXES && is_own ? home : -1;
    enter_node(on, &k->sides, query, &descent, k->sides.tree.levels, 0);
    return descent;
}

/* -1 at the end. */
GB_INLINE int32_t next_nearest_leaf(const struct operands *on, const struct search_sides *sides,
                                    const struct query *query, struct descent *descent,
                                    struct visit above[MOST_LEVELS], const struct goal *goal)
{
    for (;;) {
        bool is_close = descent->height == 1 && descent->rank == descent->home >> WIDTH_BITS;
        int child = take_nearest(&descent->visit, goal, is_close);
        int32_t below = descent->rank * WIDTH + child;
        if (child < 0) {
            if (descent->height == sides->tree.levels)
                return -1;
            descent->visit = above[descent->height++];
            descent->rank >>= WIDTH_BITS;
        } else if (descent->height > 1) {
            above[descent->height - 1] = descent->visit;
            enter_node(on, sides, query, descent, descent->height - 1, below);
        } else if (below != descent->home) {
            return below;
        }
    }
}

#endif
