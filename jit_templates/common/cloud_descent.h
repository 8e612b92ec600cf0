/* One query's walk down the tree, to each leaf that may hold a candidate. Every lane follows the
 * same path, so a warp never diverges and a CPU branches once for a whole node. */
#ifndef COMMON_CLOUD_DESCENT_H
#define COMMON_CLOUD_DESCENT_H

#include "common/cloud_rows.h"

#ifdef GB_CUDA
#include "cuda/cloud_lanes.cuh"
#include "cuda/cloud_rows.cuh"
#else
#include "cpu/cloud_lanes.h"
#include "cpu/cloud_rows.h"
#endif

struct query {
    real own[MOST_BOXED_AXES]; /* its coordinates, if they are few */
    const real *many;          /* and otherwise */
    const real *gaps;          /* its row of the table, by leaf */
    int32_t position;
    int32_t index;
    struct run run; /* of the cloud that it searches */
    bool can_find;
};

#define COORDINATES(query) (HAS_BOXES ? (query)->own : (query)->many)

GB_INLINE struct query query_at(const struct operands *on, const struct search_sides *sides,
                                int64_t position, int64_t cloud)
{
    struct span span = cloud_span(&sides->cloud, cloud);
    const real *packed = packed_at(&sides->query_tree, AXES(sides->cloud), position);
    struct query query;
    for (int axis = 0; axis < GB_CONSTANT(0); axis++)
        query.own[axis] = packed[axis * WIDTH];
    query.many = point_at(on, &sides->queries, position);
    query.gaps = HAS_BOXES ? NULL
                           : (const real *)sides->table.gaps - span.begin / WIDTH +
                                 (position - sides->table.first_query) * sides->table.width;
    query.position = (int32_t)position;
    query.index = sides->query_tree.indices[position];
    query.run = run_of(span);
    query.can_find = is_number(*packed) && span.begin < span.end;
    return query;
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
        int64_t child = rank * WIDTH + first_lane(children);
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

/* A node on the path. */
struct visit {
    struct lanes gaps;
    uint32_t open; /* the children that are yet to be seen */
};

/* The visits above this one are kept apart, so that a compiler can leave these in registers. */
struct descent {
    struct visit visit;
    int height;
    int32_t rank;
    int32_t home;  /* the query's own leaf, which gives a good bound at once; or -1 */
    bool at_start; /* `home` is yet to be seen */
};

GB_INLINE void enter_node(const struct operands *on, const struct tree_view *tree,
                          const struct query *query, struct descent *descent, int height,
                          int32_t rank)
{
    uint32_t open = children_in(query->run, height, rank);
    if (HAS_BOXES)
        descent->visit.gaps =
            box_gaps(on, boxes_of(on, tree, node_at(tree, height, rank)), query->own);
    else
        descent->visit.gaps = tabled_gaps(query, height, rank, open);
    if (height == 1 && descent->home >> WIDTH_BITS == rank)
        open &= ~(1U << (descent->home & (WIDTH - 1)));
    descent->visit.open = open;
    descent->height = height;
    descent->rank = rank;
}

GB_INLINE struct descent start_descent(const struct operands *on, const struct search_arguments *k,
                                       const struct query *query)
{
    struct descent descent;
    descent.at_start = HAS_BOXES && k->searches_itself;
    descent.home = descent.at_start ? query->position >> WIDTH_BITS : -1;
    enter_node(on, &k->sides.tree, query, &descent, k->sides.tree.levels, 0);
    return descent;
}

/* What a candidate must do to matter. */
struct goal {
    real reach;        /* be no farther than this */
    struct entry last; /* and come before this */
    bool nearest_first;
};

/* Whether a child can at best tie with the last entry, and would lose by its indices. Without this,
 * each of many equal points would visit all the others. */
GB_INLINE bool loses_ties(const struct operands *on, const struct search_arguments *k,
                          const struct descent *descent, int child, struct entry last)
{
    const struct tree_view *tree = &k->sides.tree;
    real least_key = k->contest == BY_DISTANCE ? lane_value(&descent->visit.gaps, child) : 0;
    if (least_key != last.key)
        return false;
    if (HAS_BOXES)
        return tree->lowest[node_at(tree, descent->height, descent->rank) * WIDTH + child] >=
               last.index;
    return (descent->rank * WIDTH + child) << WIDTH_BITS * descent->height >= last.index;
}

/* -1 at the end. */
GB_INLINE int32_t next_leaf(const struct operands *on, const struct search_arguments *k,
                            const struct query *query, struct descent *descent,
                            struct visit above[MOST_LEVELS], const struct goal *goal)
{
    if (descent->at_start) {
        descent->at_start = false;
        return descent->home;
    }
    for (struct visit *visit = &descent->visit;;) {
        visit->open &= lanes_at_most(&visit->gaps, goal->reach);
        if (!visit->open) {
            if (descent->height == k->sides.tree.levels)
                return -1;
            *visit = above[descent->height++];
            descent->rank >>= WIDTH_BITS;
            continue;
        }
        bool has_choice = goal->nearest_first && visit->open & (visit->open - 1);
        int child = has_choice ? least_lane(&visit->gaps, visit->open) : first_lane(visit->open);
        visit->open &= ~(1U << child);
        if (goal->nearest_first && loses_ties(on, k, descent, child, goal->last))
            continue;
        int32_t below = descent->rank * WIDTH + child;
        if (descent->height == 1)
            return below;
        above[descent->height - 1] = *visit;
        enter_node(on, &k->sides.tree, query, descent, descent->height - 1, below);
    }
}

#endif
