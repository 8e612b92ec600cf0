/* Graph algorithms; docs/graphs.md has examples. A graph is a square matrix, with an edge from i to
 * j for each entry A(i, j). Values are weights where an algorithm says so, and otherwise ignored.
 *
 * Each result is a new object, which the caller frees. `options` may be NULL, and zero in any field
 * asks for the default. A call that fails makes nothing, and weft_last_error says why. */
#ifndef WEFT_GRAPH_H
#define WEFT_GRAPH_H

#include "weft/inspect.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    WEFT_DIRECTED,  /* any square matrix */
    WEFT_UNDIRECTED /* the caller vouches that the pattern is symmetric, and so are any weights that
                       the algorithm reads, which saves a transpose */
} weft_graph_kind;

/* Vouches, for a program's own products, that A equals its transpose until it next changes. Both
 * its rows and its columns are then at hand. It is not checked. */
GrB_Info weft_assume_symmetric(GrB_Matrix A);

/* The graph taken as undirected: true wherever two vertices are joined either way. The first keeps
 * loops, and the second drops them. */
GrB_Info weft_undirected_graph(GrB_Matrix *G, GrB_Matrix A, weft_graph_kind kind);
GrB_Info weft_simple_graph(GrB_Matrix *G, GrB_Matrix A, weft_graph_kind kind);

/* Paths from a source. A vertex that is not reached has no entry, and the source is its own parent.
 * Of several possible parents, any may be given. One of the two results may be NULL. */

/* Breadth-first search. Both are GrB_INT64, and the source is at level 0. */
GrB_Info weft_bfs(GrB_Vector *levels, GrB_Vector *parents, GrB_Matrix A, weft_graph_kind kind,
                  GrB_Index source);

typedef struct {
    double delta; /* the width of a bucket of distances; by default it adapts as the search goes */
} weft_paths_options;

/* Distances are GrB_FP64 whatever the weights' type, so they never wrap around, and whole numbers
 * are exact up to 2^53. Weights may be negative, or plus infinity. GrB_INVALID_VALUE if one is NaN
 * or minus infinity, or if the source reaches a cycle of negative length. */
GrB_Info weft_shortest_paths(GrB_Vector *distances, GrB_Vector *parents, GrB_Matrix A,
                             weft_graph_kind kind, GrB_Index source,
                             const weft_paths_options *options);

/* Centrality. Every vertex has an entry. */

typedef struct {
    double damping;   /* the chance of following an edge, below 1; by default 0.85 */
    double tolerance; /* on the sum of the scores' changes; 1e-9, or 1e-5 in single precision */
    uint64_t max_iterations;    /* by default 1000 */
    GrB_Vector personalization; /* where jumps land, in proportion; by default anywhere */
    bool weighted;              /* edges are followed in proportion to their values */
    bool single_precision;      /* GrB_FP32, which is faster than GrB_FP64 */
} weft_pagerank_options;

typedef struct {
    uint64_t iterations;
    double change;  /* in the last one */
    bool converged; /* running out of iterations is no error */
} weft_pagerank_report;

/* The scores sum to 1. From a vertex with no way out, the walk jumps. `report` may be NULL. */
GrB_Info weft_pagerank(GrB_Vector *scores, weft_pagerank_report *report, GrB_Matrix A,
                       weft_graph_kind kind, const weft_pagerank_options *options);

typedef struct {
    GrB_Index samples;  /* estimate from so many random sources; by default, exact from all */
    uint64_t seed;      /* of that choice */
    GrB_Vector sources; /* or count only the paths from the vertices that have an entry here */
    bool normalized;    /* divide by the number of pairs of other vertices */
} weft_betweenness_options;

/* In GrB_FP64, the sum over pairs of other vertices of the share of their shortest paths that pass
 * through each vertex. A path's length is its number of edges. If the graph is WEFT_UNDIRECTED, a
 * pair counts once, and not once for each direction. */
GrB_Info weft_betweenness(GrB_Vector *centrality, GrB_Matrix A, weft_graph_kind kind,
                          const weft_betweenness_options *options);

/* Groups of vertices. Each vertex's label, a GrB_INT64, is the least vertex in its group. `count`
 * gets the number of groups, and may be NULL. */

/* Connected components, whatever the edges' directions. */
GrB_Info weft_components(GrB_Vector *labels, GrB_Index *count, GrB_Matrix A, weft_graph_kind kind);

/* Components in which every vertex can reach every other. */
GrB_Info weft_strong_components(GrB_Vector *labels, GrB_Index *count, GrB_Matrix A,
                                weft_graph_kind kind);

/* Modularity takes the graph as undirected: an edge that is given both ways is one edge, with the
 * greater weight. A loop adds twice its weight to its vertex's degree. */

typedef struct {
    bool weighted;     /* values are the edges' strengths, which must be finite and not negative */
    double resolution; /* a higher one favours smaller communities; by default 1 */
} weft_modularity_options;

/* `labels` has a whole number below the count of vertices for each of them. A graph with no weight
 * at all has the modularity 0. */
GrB_Info weft_modularity(double *modularity, GrB_Vector labels, GrB_Matrix A, weft_graph_kind kind,
                         const weft_modularity_options *options);

typedef struct {
    bool weighted; /* as above */
    double resolution;
    uint64_t seed;
    uint64_t iterations; /* each starts from the last; by default, until one gains little */
} weft_leiden_options;

typedef struct {
    GrB_Index communities;
    double modularity;
    uint64_t iterations;
} weft_leiden_report;

/* Communities of high modularity, each of which is connected. One seed gives one result, on either
 * back end and any number of threads. `report` may be NULL. */
GrB_Info weft_leiden(GrB_Vector *labels, weft_leiden_report *report, GrB_Matrix A,
                     weft_graph_kind kind, const weft_leiden_options *options);

/* The rest take the graph as undirected and simple: directions, values and loops do not matter. */

/* Communities, in which no vertex has more neighbours in another than in its own. The method is
 * semi-synchronous, so it always ends, and it draws no random numbers. */
GrB_Info weft_label_propagation(GrB_Vector *labels, GrB_Index *count, GrB_Matrix A,
                                weft_graph_kind kind);

typedef struct {
    uint64_t triangles;
    uint64_t edges;           /* pairs of different vertices that are joined either way */
    bool ordered_by_degree;   /* which is done when degrees are skewed */
    weft_call_report product; /* where the masked product ran, which is most of the work */
} weft_triangle_count;

GrB_Info weft_count_triangles(weft_triangle_count *count, GrB_Matrix A, weft_graph_kind kind);

/* For every vertex, its triangles in GrB_INT64, and in GrB_FP64 the share of its pairs of
 * neighbours that are joined, or 0 if it has no such pair. One of the two may be NULL. */
GrB_Info weft_vertex_triangles(GrB_Vector *triangles, GrB_Vector *clustering, GrB_Matrix A,
                               weft_graph_kind kind);

/* For every vertex, in GrB_INT64, the largest k for which it is in the k-core: the largest subgraph
 * whose degrees are all at least k. */
GrB_Info weft_core_numbers(GrB_Vector *cores, GrB_Matrix A, weft_graph_kind kind);

/* The largest subgraph whose edges each lie in at least k - 2 of its triangles, for k from 2. T is
 * symmetric, and holds those numbers of triangles in GrB_INT64. */
GrB_Info weft_k_truss(GrB_Matrix *T, GrB_Matrix A, weft_graph_kind kind, GrB_Index k);

/* In GrB_FP64, at each entry (i, j) of `pairs`: the neighbours that i and j both have, over those
 * that either has, or 0 if there are none. NULL stands for the edges, each once with i < j. */
GrB_Info weft_jaccard(GrB_Matrix *J, GrB_Matrix A, weft_graph_kind kind, GrB_Matrix pairs);

#ifdef __cplusplus
}
#endif

#endif
