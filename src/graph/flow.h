/* What the centralities share whose scores flow along the edges. All their vectors are full, and of
 * GrB_FP64. */
#ifndef GRAPH_FLOW_H
#define GRAPH_FLOW_H

#include "graph/steps.h"

struct flow {
    struct graph graph;
    weft_centrality_options options;
    weft_centrality_report report;
    double unit;        /* the weights have been divided by this, so that no square overflows */
    bool squared;       /* the matrix that is meant is A' * A */
    GrB_Vector scores;  /* ones at first */
    GrB_Vector between; /* the two products of A' * A */
    GrB_Vector terms;
};

/* flow.c */

GrB_Info flow_open(struct flow *flow, const char *caller, const void *result, GrB_Matrix A,
                   weft_graph_kind kind, const weft_centrality_options *options);
void flow_close(struct flow *flow);

/* Each vertex adds to w what v holds at those that point to it, or else that it points to. */
GrB_Info add_inflow(GrB_Vector w, const struct flow *flow, GrB_Vector v);
GrB_Info add_outflow(GrB_Vector w, const struct flow *flow, GrB_Vector v);

/* w = factor * v, and w += factor * v. */
GrB_Info set_multiple(GrB_Vector w, double factor, GrB_Vector v);
GrB_Info add_multiple(GrB_Vector w, double factor, GrB_Vector v);

GrB_Info inner_product(double *product, const struct flow *flow, GrB_Vector u, GrB_Vector v);

/* Divides v by its length, unless that is 0. */
GrB_Info normalize(GrB_Vector v, double *length, const struct flow *flow);

/* Counts an iteration, and refuses one too many. */
GrB_Info begin_iteration(struct flow *flow);

/* lanczos.c: turns the scores into the leading eigenvector of a symmetric matrix. */

GrB_Info solve_symmetric(struct flow *flow);

#endif
