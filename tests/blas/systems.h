/* Large square matrices, each with a vector. Their values are not whole, so equal bits mean an
 * equal order of sums. */
#ifndef TESTS_BLAS_SYSTEMS_H
#define TESTS_BLAS_SYSTEMS_H

#include "mkl_calls.h"

enum pattern { GRID, SCATTERED, CHAIN, PATTERNS };

struct system {
    int size;
    int *starts;
    int *columns;
    double *values;
    double *x;
    sparse_matrix_t handle;
};

/* The handle is made once the arrays are filled. */
struct system system_with_room(int size, int row_length);
struct system system_of(enum pattern pattern, int size);
int size_on_path(void);

double *product_of(struct system s, struct description how, bool transposed);
void check_close(const double *actual, const double *expected, int size);

#endif
