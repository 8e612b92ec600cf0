/* A plan for the CPU's product of a matrix that is mostly diagonals with a few vectors. It costs a
 * second copy of the values. See jit_templates/cpu/blas_diagonals.c. */
#ifndef BLAS_DIAGONALS_H
#define BLAS_DIAGONALS_H

#include "common/pull.h"
#include "matrix/launch.h"

/* All zeros is none. */
struct diagonals {
    _Atomic int64_t uses;
    _Atomic bool ready;
    struct buffer *stretches;
    struct buffer *packed;
    int64_t count;
};

/* Does a scaled product's kernel on the host by the plan, which it makes once A has been used a few
 * times. False if there is none. */
bool multiply_by_diagonals(struct job *job, struct diagonals *plan, struct kernel kernel,
                           const struct scaling *scaling);

void diagonals_drop(struct diagonals *plan);

#endif
