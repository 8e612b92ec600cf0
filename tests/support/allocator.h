/* A host allocator that counts, and fails when told to. */
#ifndef TESTS_ALLOCATOR_H
#define TESTS_ALLOCATOR_H

#include "support.h"

/* A suite whose library uses it. Each test fails if a block is left after GrB_finalize. */
#define COUNTED_SUITE(name) \
    TestSuite(name, .init = start_counted_library, .fini = finish_counted_library)

void start_counted_library(void);
void finish_counted_library(void);

/* Lets `skipped` allocations succeed, then fails the next, or all the rest. A negative count
 * disarms. */
void host_fail_allocation(int64_t skipped);
void host_run_out_of_memory(int64_t skipped);

/* Refuses whatever would take the bytes in use past this. */
void host_limit_memory(int64_t bytes);

int64_t host_allocations(void); /* asked for so far, failed ones included */
int64_t host_live_allocations(void);
int64_t host_bytes_in_use(void);
int64_t host_peak_bytes(void); /* since it was last asked */

#endif
