/* Graph algorithms, as LAGraph's sequences of calls on any library, or as Weft's own functions. */
#ifndef BENCH_GRAPHS_H
#define BENCH_GRAPHS_H

#include "engines/graphblas.h"

enum { PAGERANK_ITERATIONS = 11, BETWEENNESS_SOURCES = 4, MOST_WORK_OBJECTS = 8 };

#define DAMPING 0.85

struct graph_trial {
    struct graphblas *g;
    struct problem problem;
    struct setup setup;
    GrB_Index n;
    GrB_Index sources[BETWEENNESS_SOURCES]; /* a search starts from the first */
    GrB_Matrix A;                           /* symmetric; the library's loaded copy */
    GrB_Vector degrees;                     /* which LAGraph keeps with a graph */

    /* What a run makes. All is freed before the next. */
    GrB_Vector result;
    int64_t triangles;
    GrB_Vector vectors[MOST_WORK_OBJECTS];
    GrB_Matrix matrices[MOST_WORK_OBJECTS];
};

/* sequences.c. A is its own transpose, as it is in LAGraph for an undirected graph. */
bool run_sequence(struct graph_trial *t);

#endif
