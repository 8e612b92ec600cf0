/* Running a check on seeded random graphs, and comparing its results with plain code's. */
#ifndef TESTS_GRAPH_TRIALS_H
#define TESTS_GRAPH_TRIALS_H

#include "graph/plain.h"

/* The graph on trial. */
extern struct plain g;
extern struct plain simple;
extern uint64_t seed;
extern GrB_Matrix A;
extern weft_graph_kind kind;

/* Makes A of g again. */
void load(void);

/* An algorithm may need dozens of kernels, so the paths that compile them in CI take only a few. */
void on_random_graphs(void (*check)(void), bool on_every_path);

/* NAN stands for no entry. Those that take a handle's address free it. */
void fetch(double *values, GrB_Vector *v);
void check_vertices(GrB_Vector *v, const double *expected, double tolerance);
void check_row(GrB_Matrix C, int i, const double *expected, double tolerance);
void check_edges(GrB_Matrix *C, const struct plain *expected, double tolerance);

#endif
