/* What the kernels are handed that work on another library's arrays, in the GPU's memory. */
#ifndef COMMON_BLAS_GUEST_H
#define COMMON_BLAS_GUEST_H

#include <stdbool.h>
#include <stdint.h>

/* Each array is aligned only as its items are. */
struct guest_csr {
    void *offsets;
    void *indices;
    void *values;
    int64_t rows;
    int64_t columns;
    int64_t entries;
    int64_t base;
    bool wide_offsets; /* 64 bits, not 32 */
    bool wide_indices;
};

enum { FOUND_FAULT, FOUND_PRODUCTS, FINDINGS };

struct guest_arguments {
    unsigned traits;
    struct guest_csr csr;
    int64_t *findings; /* zeros */
    double alpha;
    double beta;
};

enum { SAMPLED_TRAITS, SAMPLED_RUN, SAMPLED_TEAM }; /* the constants of cuda/blas/sampled.cu */

enum { SAMPLED_BATCH = 8 }; /* entries that a team takes at once, and its fewest lanes */

/* The rows of both operands have `depth` values with no gaps. */
struct sampled_arguments {
    struct guest_csr csr;
    const void *left;
    const void *right;
    int64_t left_stride;
    int64_t right_stride;
    int64_t depth;
    double alpha;
    double beta;
};

#endif
