/* A plan for the CPU's product of a matrix whose rows differ in length with one vector. It costs a
 * second copy of the entries. See jit_templates/cpu/blas_bundles.c. */
#ifndef BLAS_BUNDLES_H
#define BLAS_BUNDLES_H

#include "ops/multiply/methods.h"

/* All zeros is none. */
struct bundles {
    _Atomic int64_t uses;
    _Atomic bool ready;
    struct buffer *strands;
    struct buffer *carry_rows;
    struct buffer *columns;
    struct buffer *values;
};

/* Does a scaled product's kernel on the host by the plan, which it makes once A has been used often
 * enough to repay it. False if there is none. */
bool multiply_by_bundles(const struct product *product, struct bundles *plan, struct kernel kernel);

void bundles_drop(struct bundles *plan);

#endif
