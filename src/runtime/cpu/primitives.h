/* Scan and sort on the host. */
#ifndef RUNTIME_CPU_PRIMITIVES_H
#define RUNTIME_CPU_PRIMITIVES_H

#include "GraphBLAS/handles.h"
#include "runtime/sort_request.h"

/* Replaces each number with the sum of those before it. */
void host_scan(int64_t *numbers, int64_t count);

GrB_Info host_sort(struct sort_request *request);

#endif
