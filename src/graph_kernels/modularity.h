/* A graph with whole weights, and the modularity of its communities. */
#ifndef GRAPH_KERNELS_MODULARITY_H
#define GRAPH_KERNELS_MODULARITY_H

#include "common/graph/leiden.h"
#include "graph_kernels/kernels.h"

struct objective {
    struct graph graph;
    bool weighted;
    double resolution;
    double greatest; /* of the weights */

    /* Set in a job, by weigh_graph. */
    struct adjacency edges;
    struct level_view level;
    double total; /* of the strengths */
};

/* Checks the arguments, and opens the graph as undirected. */
GrB_Info objective_open(struct objective *objective, const char *caller, const void *result,
                        GrB_Matrix A, weft_graph_kind kind, weft_modularity_options options);

void weigh_graph(struct job *job, struct objective *objective);

/* By label, the sum of the strengths of a level's vertices. */
int64_t *new_totals(struct job *job, const struct level_view *level, const int32_t *labels);

double modularity_of(struct job *job, const struct objective *objective, const int32_t *labels);

#endif
