/* Giving each component of a graph a place of its own. */
#ifndef EMBED_ARRANGE_H
#define EMBED_ARRANGE_H

#include "embed/stages.h"

struct arrangement {
    int64_t count;
    int dimensions;
    const int64_t *sizes;
    double *centres; /* [count][dimensions]: where each would like to be, and then where it is */
    double *radii;
};

/* Finds cubes within the unit cube that do not touch. */
void arrange_apart(struct job *job, const struct arrangement *arrangement);

#endif
