/* How a block shares out a list of vertices: k->lanes of its threads take each one's row. */
#ifndef CUDA_GRAPH_ROWS_CUH
#define CUDA_GRAPH_ROWS_CUH

#include "common/graph/paths.h"

#define EACH_OF_LIST(q, first, end)                                    \
    for (int32_t q = (first) + (int)threadIdx.x / k->lanes; q < (end); \
         q += SEARCH_THREADS / k->lanes)
#define EACH_OF_ROW(p, graph, v)                                                                  \
    for (int64_t p = (graph).starts[v] + (GB_LANE & (k->lanes - 1)); p < (graph).starts[(v) + 1]; \
         p += k->lanes)

#endif
