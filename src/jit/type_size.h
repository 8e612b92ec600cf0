/* The size of a type that is known only by its text. */
#ifndef JIT_TYPE_SIZE_H
#define JIT_TYPE_SIZE_H

#include "GraphBLAS/handles.h"

/* Asks the C compiler. `name` must be a C identifier. */
GrB_Info jit_type_size(size_t *size, const char *name, const char *text);

#endif
