/* Contexts: how many threads the calls of one user thread may use, and whether the GPU. */
#ifndef GRAPHBLAS_CONTEXTS_H
#define GRAPHBLAS_CONTEXTS_H

#include "GraphBLAS/handles.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The context of every thread that has engaged no other. */
extern GxB_Context GxB_CONTEXT_WORLD;

/* It starts as a copy of the world. GrB_set changes it. */
GrB_Info GxB_Context_new(GxB_Context *context);

GrB_Info GxB_Context_engage(GxB_Context context);

/* The context must be the engaged one, or else NULL. */
GrB_Info GxB_Context_disengage(GxB_Context context);

#ifdef __cplusplus
}
#endif

#endif
