/* Scan and sort on the host. */
#ifndef RUNTIME_CPU_PRIMITIVES_H
#define RUNTIME_CPU_PRIMITIVES_H

#include "GraphBLAS/handles.h"
#include "runtime/sort_request.h"

/* Replaces each number with the sum of those before it. */
void host_scan(int64_t *numbers, int64_t count);

/* Turns counts, by part and then bucket, into the place of each part's first item in each bucket.
 * Returns the items of the fullest bucket. */
int64_t host_place_buckets(int64_t *counts, int64_t parts, int64_t buckets);

GrB_Info host_sort(struct sort_request *request);
void host_sort_on_one_thread(struct sort_request *request);

#endif
