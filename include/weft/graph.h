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
    double delta; /* the least width of a bucket of distances, which adapts as the search goes */
} weft_paths_options;

/* Distances are GrB_FP64 whatever the weights' type, so they never wrap around, and whole numbers
 * are exact up to 2^53. Weights may be negative, or plus infinity. GrB_INVALID_VALUE if one is NaN
 * or minus infinity, or if the source reaches a cycle of negative length. */
GrB_Info weft_shortest_paths(GrB_Vector *distances, GrB_Vector *parents, GrB_Matrix A,
                             weft_graph_kind kind, GrB_Index source,
                             const weft_paths_options *options);

typedef struct {
    bool weighted; /* as weft_shortest_paths; otherwise as weft_bfs */
    bool has_limit;
    bool has_target;
    double limit;     /* reach no vertex that is farther; no weight may then be negative */
    GrB_Index target; /* nor any that is farther than this one, unless a weight is negative */
    double delta;     /* as above */
} weft_traversal_options;

/* Either of those from `count` sources at once: each vertex gets its length from the nearest. */
GrB_Info weft_traverse(GrB_Vector *lengths, GrB_Vector *parents, GrB_Matrix A, weft_graph_kind kind,
                       const GrB_Index *sources, GrB_Index count,
                       const weft_traversal_options *options);

/* In GrB_INT64, the vertices that a search's parents lead through, from a source to the target. The
 * vector has the size 0 if the target was not reached. */
GrB_Info weft_path_to(GrB_Vector *path, GrB_Vector parents, GrB_Index target);

/* A tree of the least total weight for each component, whatever the edges' directions. F is
 * symmetric, and holds the weights in GrB_FP64. They may be negative or infinite, but not NaN. Of
 * edges with one weight, that with the least ends is preferred. */
GrB_Info weft_minimum_spanning_forest(GrB_Matrix *F, GrB_Matrix A, weft_graph_kind kind);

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
    bool weighted;      /* values are the edges' lengths, which must be positive and finite */
} weft_betweenness_options;

/* In GrB_FP64, the sum over pairs of other vertices of the share of their shortest paths that pass
 * through each vertex. If the graph is WEFT_UNDIRECTED, a
 * pair counts once, and not once for each direction. */
GrB_Info weft_betweenness(GrB_Vector *centrality, GrB_Matrix A, weft_graph_kind kind,
                          const weft_betweenness_options *options);

/* The same at each of A's entries, over all pairs, those with its own ends included. Both entries
 * of an undirected edge have its score. */
GrB_Info weft_edge_betweenness(GrB_Matrix *centrality, GrB_Matrix A, weft_graph_kind kind,
                               const weft_betweenness_options *options);

typedef struct {
    bool weighted;       /* values are the edges' lengths, which must be finite and not negative */
    GrB_Vector vertices; /* score only those that have an entry here; by default, all */
} weft_closeness_options;

/* In GrB_FP64, from the distances to each vertex from the others that reach it. Closeness is the
 * inverse of their mean, times the share of all others that those are. Harmonic centrality is the
 * sum of their inverses. One of the two may be NULL. */
GrB_Info weft_closeness(GrB_Vector *closeness, GrB_Vector *harmonic, GrB_Matrix A,
                        weft_graph_kind kind, const weft_closeness_options *options);

/* Scores in GrB_FP64 that flow along the edges. A solver that does not converge within its
 * iterations gives GrB_INVALID_VALUE. `report` may be NULL. */

typedef struct {
    bool weighted;           /* values are the edges' strengths: finite, and not negative */
    double tolerance;        /* on the relative residual; by default 1e-11 */
    uint64_t max_iterations; /* by default 10,000 */
    double
        alpha; /* Katz's, below 1 / the greatest eigenvalue; by default 0.1, or less if need be */
} weft_centrality_options;

typedef struct {
    uint64_t iterations;
    double eigenvalue; /* the greatest of A, or for HITS of A' * A; Katz leaves it 0 */
    double alpha;      /* Katz's */
} weft_centrality_report;

/* Each score is in proportion to the sum of those of the vertices that point to it. Their squares
 * sum to 1. A directed graph with edges but no cycle has no such scores, and is refused. */
GrB_Info weft_eigenvector_centrality(GrB_Vector *scores, weft_centrality_report *report,
                                     GrB_Matrix A, weft_graph_kind kind,
                                     const weft_centrality_options *options);

/* Counts the walks that end at each vertex, one of k edges as alpha^k. The squares sum to 1. */
GrB_Info weft_katz_centrality(GrB_Vector *scores, weft_centrality_report *report, GrB_Matrix A,
                              weft_graph_kind kind, const weft_centrality_options *options);

/* A good hub points to good authorities, and the reverse. Each vector sums to 1, and one of the two
 * may be NULL. */
GrB_Info weft_hits(GrB_Vector *hubs, GrB_Vector *authorities, weft_centrality_report *report,
                   GrB_Matrix A, weft_graph_kind kind, const weft_centrality_options *options);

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
