/* C = alpha A B + beta C in place: the way into the engine for a sparse BLAS. */
#ifndef OPS_MULTIPLY_SCALED_H
#define OPS_MULTIPLY_SCALED_H

#include "common/multiply/pull.h"
#include "matrix/matrix.h"

struct band_of_rows {
    int64_t first;
    int64_t end;
};

struct scaled_product {
    const struct op *times;
    const struct monoid *plus;
    struct scaling scaling;
    const struct matrix *a; /* sparse, with entries */
    const struct matrix *b; /* full, as C is */
    const struct matrix *c;

    /* NULL for all of C. A band is for one column on the GPU, and suits even rows. */
    const struct band_of_rows *band;
};

void multiply_scaled(struct job *job, const struct scaled_product *scaled);

bool has_even_rows(struct job *job, const struct matrix *a);

#endif
