/* A few products and sums over one matrix, each checked against plain loops. */
#ifndef TESTS_SURVIVE_WORKLOAD_H
#define TESTS_SURVIVE_WORKLOAD_H

#include "support/support.h"

struct workload {
    GrB_Matrix A;
    GrB_Vector ones;
};

/* Both are on the host, and are made without any kernel. */
struct workload workload_new(void);
void workload_free(struct workload *workload);

/* Runs step k of them into an output of its own, and says whether that was right. It only reads
 * the workload and never asserts, so that threads and children may call it. */
bool workload_step(const struct workload *workload, int k);

/* The first steps need few kernels, which suits the paths that compile. */
int workload_steps(void);

#endif
