/* The small dense step of a block eigensolver, on the host. */
#ifndef EMBED_RITZ_H
#define EMBED_RITZ_H

#include "common/embed/block.h"

/* For a symmetric L and a block Y. All matrices are width x width, by rows. */
struct ritz_problem {
    int64_t width;
    int64_t most_rank; /* of Y */
    int64_t locked;    /* so many first columns of Y are eigenvectors, and keep their places */
    const double *grams;
    double *scratch; /* RITZ_SCRATCH matrices */

    /* The columns of Y * rotation are orthonormal, and the best eigenvectors within Y's span, by
     * rising value. Past Y's rank they are zero, and so are their values and residuals. */
    double *rotation;
    double *values;
    double *residuals;
};

enum { RITZ_SCRATCH = 2 };

/* Returns the rank. */
int64_t rayleigh_ritz(const struct ritz_problem *problem);

/* Room for `wanted` vectors, and for a few more, which make those converge sooner. */
int64_t block_width_for(int64_t wanted);

#endif
