#ifndef COMMON_GRAPH_COMPONENTS_H
#define COMMON_GRAPH_COMPONENTS_H

#include "common/graph/graph.h"

struct component_arguments {
    struct adjacency graph;
    int32_t *parents; /* of a union-find */
    int32_t *giant;   /* the root of a large component, or NO_VERTEX */
    int64_t *labels;
    int64_t *count; /* it starts as 0 */
};

extern const struct step link_first_neighbours, link_last_neighbours, flatten_trees, find_giant,
    link_other_edges, label_components;

/* A vertex on the path of a depth-first search. */
struct descent {
    int64_t next; /* slot */
    int32_t vertex;
    int32_t rank;
};

struct descent_arguments {
    struct adjacency graph;
    int32_t *groups; /* NO_VERTEX at first */
    int32_t *waiting;
    struct descent *path;
};

extern const struct step descend_depth_first;

struct spreading_arguments {
    struct adjacency graph;
    int64_t *from; /* the greatest label that reaches each vertex within its part, */
    int64_t *to;   /* and the greatest that it reaches */
    int64_t *parts;
    int32_t *groups;
    int64_t *latest; /* the last step that had work to do */
    int64_t step;
};

struct forest_edge {
    int64_t lightness; /* it falls as the weight rises */
    int32_t ends[2];   /* the lesser first */
};

struct forest_arguments {
    struct adjacency graph;
    struct forest_edge *edges; /* each slice keeps those between trees at its own start */
    int64_t *lengths;          /* of each slice's list */
    int32_t *parents;
    int32_t *roots;
    int64_t *lightest; /* by root: the best edge that leaves its tree */
    int64_t *earliest;
    int64_t *joins; /* so far */

    /* For Kruskal's method. */
    uint64_t *keys; /* they rise with the weight */
    int32_t (*ends)[2];

    /* Each edge of the forest both ways, and a loop for each tree. */
    int32_t *rows;
    int32_t *columns;
    double *weights;
};

extern const struct step plant_trees, list_edges, find_lightest, break_ties, join_trees, find_roots,
    key_edges, take_edges_in_order;

#endif
