/* Steps that several algorithms share. This folder is written on the public headers alone, as a
 * user's program would be. A step that fails may leave its result half made, for the caller to
 * free. */
#ifndef GRAPH_STEPS_H
#define GRAPH_STEPS_H

#include "weft.h"

/* For a function that has an `info` variable and a cleanup label `done`. */
#define STEP(call)                          \
    do {                                    \
        if ((info = (call)) != GrB_SUCCESS) \
            goto done;                      \
    } while (0)

/* Each takes the handles' addresses. */
#define FREE_VECTORS(...) free_vectors((GrB_Vector *const[]){__VA_ARGS__, NULL})
#define FREE_MATRICES(...) free_matrices((GrB_Matrix *const[]){__VA_ARGS__, NULL})

/* graphs.c */

struct graph {
    const char *caller; /* for messages */
    GrB_Matrix A;
    GrB_Matrix own; /* A, if it is not the user's */
    GrB_Index n;
    int64_t entries;
};

/* Each checks its arguments, of which `result` must only not be NULL. The second gives a symmetric
 * pattern with the value true, which may have loops, and the third one that has none. */
GrB_Info graph_open(struct graph *graph, const char *caller, const void *result, GrB_Matrix A,
                    weft_graph_kind kind);
GrB_Info graph_open_undirected(struct graph *graph, const char *caller, const void *result,
                               GrB_Matrix A, weft_graph_kind kind);
GrB_Info graph_open_simple(struct graph *graph, const char *caller, const void *result,
                           GrB_Matrix A, weft_graph_kind kind);
void graph_close(struct graph *graph);

/* Makes an open graph undirected. An edge that is given both ways gets its two weights, joined. */
GrB_Info graph_mirror(struct graph *graph, GrB_BinaryOp join);

GrB_Info check_vertex(const struct graph *graph, GrB_Index vertex, const char *what);

struct weights {
    double least;
    double sum;
};

/* Refuses values that are not real numbers. `what` names one of them. */
GrB_Info survey_weights(struct weights *weights, const struct graph *graph, GrB_Matrix values,
                        const char *what);

/* The same for values that must be finite and not negative. */
GrB_Info survey_strengths(struct weights *weights, const struct graph *graph, GrB_Matrix values,
                          const char *what);

/* Refuses a vector that has not a place for each vertex. `what` names it. */
GrB_Info check_size(const struct graph *graph, GrB_Vector v, const char *what);

/* The edges that leave each vertex, in GrB_INT64. A vertex with none gets no entry. */
GrB_Info new_degrees(GrB_Vector *degrees, const struct graph *graph);

/* Makes the undirected graph G(p, p), where the new vector p lists the vertices that have edges, by
 * falling degree. */
GrB_Info order_by_degree(GrB_Vector *p, struct graph *graph, GrB_Vector degrees);

/* C(i, j) = multiply(v(i), v(j)) at the entries of `where` for which v has both. */
GrB_Info combine_ends(GrB_Matrix C, GrB_Matrix where, GrB_Semiring multiply, GrB_Vector v);

/* vectors.c */

void free_vectors(GrB_Vector *const *vectors);
void free_matrices(GrB_Matrix *const *matrices);

/* Gives a finished result to the caller, if `to` is not NULL. */
void deliver(GrB_Vector *to, GrB_Vector *result);

/* A full vector of one value, which takes no memory; and one of GrB_INT64 with v(i) = i. */
GrB_Info new_filled(GrB_Vector *v, GrB_Type type, GrB_Index n, double value);
GrB_Info new_ramp(GrB_Vector *v, GrB_Index n);

/* The numbers from 0 to n - 1 in a random order. */
GrB_Info new_permutation(GrB_Vector *v, GrB_Index n, uint64_t seed);

/* The positions of v's entries, as a full vector. */
GrB_Info new_index_list(GrB_Vector *list, GrB_Vector v);

/* The same for a user's choice of vertices, where NULL stands for all. */
GrB_Info list_vertices(GrB_Vector *list, GrB_Index *count, const struct graph *graph,
                       GrB_Vector chosen, const char *what);

/* A matrix with the value true at each (rows(k), columns(k)). */
GrB_Info new_pattern(GrB_Matrix *P, GrB_Index height, GrB_Index width, GrB_Vector rows,
                     GrB_Vector columns);

/* w(places(i)) = min(w(places(i)), values(i)) for each i, in GrB_INT64. */
GrB_Info scatter_min(GrB_Vector w, GrB_Vector places, GrB_Vector values);

/* Replaces each label, a number below n, by the least vertex that has it. */
GrB_Info name_by_least_member(GrB_Vector labels, GrB_Index n);

/* Of labels that are so named. It does nothing if `count` is NULL. */
GrB_Info count_groups(GrB_Index *count, GrB_Vector labels, GrB_Index n);

/* A list of matrices that starts as all zeros. */
struct stack {
    GrB_Matrix *items;
    size_t count;
    size_t capacity;
};

/* Adds a copy, which shares the original's memory until one of them changes. */
GrB_Info stack_push(struct stack *stack, GrB_Matrix A, const char *caller);
void stack_free(struct stack *stack);

/* colouring.c: for each colour of an undirected, simple graph, a vector with its vertices as
 * entries. */

GrB_Info colour_greedily(struct stack *classes, const struct graph *graph);

/* hooking.c: weak components, each named by its least vertex. */

GrB_Info components_by_hooking(GrB_Vector *labels, const struct graph *graph, weft_graph_kind kind);

/* betweenness.c */

#define TOO_MANY_PATHS "some vertices have over 1e308 shortest paths, too many to count"

/* Makes `sums`, over the first `count` of the listed sources, unless a search has too many levels.
 */
GrB_Info betweenness_by_products(GrB_Vector *sums, const struct graph *graph, GrB_Vector sources,
                                 GrB_Index count, size_t most_levels);

#endif
