/* A few products and sums over one matrix, each checked against plain loops. Nothing here uses
 * Criterion, so threads, children and a program under TSan may all call it. */
#ifndef TESTS_SURVIVE_WORKLOAD_H
#define TESTS_SURVIVE_WORKLOAD_H

#include <weft.h>

struct workload {
    GrB_Matrix A;
    GrB_Vector ones;
    int steps;
};

/* It is on the host, and is made without any kernel. Unless it is whole, it has only the steps that
 * need few kernels. */
struct workload workload_new(bool whole);
void workload_free(struct workload *workload);

/* Runs a step into an output of its own, and says whether that was right. Steps come round again.
 */
bool workload_step(const struct workload *workload, int k);

/* Has several threads go through the steps at once, and returns how many were wrong. */
int workload_in_a_crowd(const struct workload *workload, int rounds);

#endif
