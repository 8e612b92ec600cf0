/* The GraphBLAS C API 2.1, with the extensions of SuiteSparse:GraphBLAS 10, as Weft provides it. */
#ifndef GRAPHBLAS_H
#define GRAPHBLAS_H

/* Programs written for SuiteSparse count on getting these. */
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifndef __cplusplus
#include <complex.h>
#endif

#include "GraphBLAS/algebra.h"
#include "GraphBLAS/arenas.h"
#include "GraphBLAS/assign.h"
#include "GraphBLAS/built_ins.h"
#include "GraphBLAS/constants.h"
#include "GraphBLAS/container.h"
#include "GraphBLAS/contexts.h"
#include "GraphBLAS/descriptors.h"
#include "GraphBLAS/entrywise.h"
#include "GraphBLAS/extract.h"
#include "GraphBLAS/fields.h"
#include "GraphBLAS/handles.h"
#include "GraphBLAS/import.h"
#include "GraphBLAS/iterator.h"
#include "GraphBLAS/legacy.h"
#include "GraphBLAS/library.h"
#include "GraphBLAS/lifetime.h"
#include "GraphBLAS/multiply.h"
#include "GraphBLAS/objects.h"
#include "GraphBLAS/pack.h"
#include "GraphBLAS/print.h"
#include "GraphBLAS/properties.h"
#include "GraphBLAS/rearrange.h"
#include "GraphBLAS/reduce.h"
#include "GraphBLAS/serialize.h"
#include "GraphBLAS/typed.h"

#endif
