/* Graph algorithms. A graph is a square matrix, with an edge from i to j for each entry A(i, j). */
#ifndef WEFT_GRAPH_H
#define WEFT_GRAPH_H

#include "weft/inspect.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    WEFT_DIRECTED,  /* any square matrix */
    WEFT_UNDIRECTED /* the caller vouches that the pattern is symmetric, which saves a transpose */
} weft_graph_kind;

typedef struct {
    uint64_t triangles;
    uint64_t edges;           /* pairs of different vertices that are joined either way */
    bool ordered_by_degree;   /* which is done when degrees are skewed */
    weft_call_report product; /* where the masked product ran, which is most of the work */
} weft_triangle_count;

/* Of the graph taken as undirected and simple: directions, values and loops do not matter. */
GrB_Info weft_count_triangles(weft_triangle_count *count, GrB_Matrix A, weft_graph_kind kind);

#ifdef __cplusplus
}
#endif

#endif
