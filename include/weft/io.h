/* Matrices and graphs from generators and from files. When a call fails, weft_last_error says why.
 */
#ifndef WEFT_IO_H
#define WEFT_IO_H

#include "GraphBLAS/handles.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Makes a new matrix that depends on the recipe and the seed alone. Graphs are symmetric and
 * simple, and every entry is the GrB_BOOL value true.
 *
 *   kron:S    Graph500's R-MAT graph: 2^S shuffled vertices, 16 * 2^S edges drawn
 *   urand:S   as many vertices and edges, drawn uniformly
 *   grid2d:N  the graph of an N x N grid with four neighbours
 *   lap3d:N   the 27-point stencil on N^3 points, in GrB_FP64: 26 on the diagonal, -1 elsewhere */
GrB_Info weft_generate(GrB_Matrix *A, const char *recipe, uint64_t seed);

#ifdef __cplusplus
}
#endif

#endif
