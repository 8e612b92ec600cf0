/* For kernels that end in a sum of all their terms. */
#ifndef MATRIX_SUMS_H
#define MATRIX_SUMS_H

#include "common/elementwise/reduce.h"
#include "launch/launch.h"
#include "matrix/matrix.h"

struct summing {
    const struct step *step;
    struct kernel *kernel;
    int64_t count;
    const void *arguments;
    size_t bytes;
    struct reduce_arguments *k; /* among the arguments; the launch fills them */
    bool is_for_host;           /* the total is wanted there next */
};

int64_t terms_per_slice(enum side side, int64_t count);

/* Returns a shorter list with the same sum: the sum of each slice, or else the total, at home.
 * Nothing that can fail follows the launch but the GPU itself. */
struct matrix launch_summing(struct job *job, struct summing *summing);

/* A bitmap list with the sum of each slice of a list. */
struct matrix matrix_sum_slices(struct job *job, const struct matrix *terms,
                                const struct monoid *add, int64_t slice_length);

#endif
