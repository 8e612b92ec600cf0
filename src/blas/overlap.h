/* A product on the GPU whose vectors are on the host. A band of rows is multiplied as soon as the
 * part of x that it reads has arrived, and its part of y sets off at once. On a mesh, both copies
 * and the product then take little longer than the host's own part of the copies. */
#ifndef BLAS_OVERLAP_H
#define BLAS_OVERLAP_H

#include "blas/dense.h"

enum { OVERLAP_BANDS = 256 };

/* How much of x each band of a matrix reads. All zeros is a start: they are found when needed. */
struct band_reaches {
    _Atomic int64_t of[OVERLAP_BANDS];
};

struct scaled_product;

bool is_worth_overlapping(struct job *job, const struct matrix *a, const struct dense *x,
                          const struct dense *y);

/* Brings in x, which was staged with no values, and takes y back. */
void multiply_overlapped(struct job *job, const struct scaled_product *product,
                         struct band_reaches *reaches, const struct staged *x,
                         const struct staged *y);

#endif
