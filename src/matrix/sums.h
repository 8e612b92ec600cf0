/* For kernels that end in a sum of all their terms. */
#ifndef MATRIX_SUMS_H
#define MATRIX_SUMS_H

#include "common/elementwise/reduce.h"
#include "launch/launch.h"
#include "matrix/matrix.h"

/* Cuts `count` terms into the kernel's slices, and makes a list for their sums. */
struct reduce_arguments sums_of_slices_new(struct job *job, struct matrix *sums,
                                           struct kernel *kernel, int64_t count);

#endif
