/* Products of the engine's matrices, over a field. */
#ifndef BLAS_PRODUCTS_H
#define BLAS_PRODUCTS_H

#include "blas/dense.h"

/* In the sparse format, with a value in every slot. Every matrix here is so. */
struct matrix in_plain_format(struct job *job, const struct matrix *a);

struct matrix product_of(struct job *job, struct field field, const struct matrix *a,
                         const struct matrix *b);

/* Gives C's pattern the values of A B, or with a middle factor of A M B. False, with C as it was,
 * if the product has entries elsewhere or is better left to product_of. */
bool refill(struct job *job, struct matrix *c, struct field field, const struct matrix *a,
            const struct matrix *middle, const struct matrix *b);

#endif
