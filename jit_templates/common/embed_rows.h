#ifndef COMMON_EMBED_ROWS_H
#define COMMON_EMBED_ROWS_H

#include "common/operands.h"

/* Places are counted back from the end, so that the first is the greatest and 0 means none. */
struct survey {
    int64_t largest_bits; /* of the greatest magnitude */
    int64_t not_finite;
    int64_t negative;
};

struct survey_arguments {
    const float *values;
    struct survey *survey;
};

struct rescale_arguments {
    const float *from;
    float *to;
    double factor;
    bool root; /* take square roots first */
};

struct direction_arguments {
    const float *table;
    float *directions; /* one column wider */
    int64_t width;
};

struct strength_arguments {
    float connectivity;
    int uncounted; /* 1 if a row leaves out the point itself, which counts as a neighbour */
};

struct balance_arguments {
    float *strongest; /* for each row */
};

extern const struct step survey_values, rescale_values, take_directions, find_strengths;
extern const struct step find_strongest, balance_strengths;

#endif
