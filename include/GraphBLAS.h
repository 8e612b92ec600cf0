/* The GraphBLAS C API 2.1, with the extensions of SuiteSparse:GraphBLAS 10, as Weft provides it. */
#ifndef GRAPHBLAS_H
#define GRAPHBLAS_H

#include "GraphBLAS/built_ins.h"
#include "GraphBLAS/handles.h"

#endif
