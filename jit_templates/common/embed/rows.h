#ifndef COMMON_EMBED_ROWS_H
#define COMMON_EMBED_ROWS_H

#include "common/operands.h"

/* Floats, or doubles if it is wide. */
struct real_array {
    bool wide;
    void *values;
};

#define REAL_AT(array, p) \
    ((array).wide ? ((const double *)(array).values)[p] : ((const float *)(array).values)[p])

#define PUT_REAL(array, p, value)                                   \
    ((array).wide ? (void)(((double *)(array).values)[p] = (value)) \
                  : (void)(((float *)(array).values)[p] = (float)(value)))

/* Places are counted back from the end, so that the first is the greatest and 0 means none. */
struct survey {
    int64_t largest_bits; /* of the greatest magnitude, as a double */
    int64_t not_finite;
    int64_t negative;
};

struct survey_arguments {
    struct real_array from;
    struct survey *survey;
};

struct rescale_arguments {
    struct real_array from;
    struct real_array to;
    double factor;
    bool root;             /* take square roots first */
    const double *origins; /* or take these from a table's columns first; or NULL */
    const double *weights; /* and then multiply by these; or NULL */
    int64_t width;
};

struct origin_arguments {
    const double *table;
    int64_t height;
    double *origins;
    int64_t *moved; /* how many are not 0; it starts as 0 */
};

struct direction_arguments {
    struct real_array table;
    struct real_array directions; /* one column wider */
    int64_t width;
    bool centres; /* first take each row's mean from it */
};

/* Numbers of rows, which start as zeros. */
struct blur {
    int64_t blurred;
    int64_t lost;
};

struct blur_arguments {
    const double *points;
    int64_t width;
    double scale;     /* of the floats that were searched */
    double tolerance; /* as a share of the greatest sum in a row */
    bool manhattan;
    struct blur *blur;
};

struct strength_arguments {
    float connectivity;
    int uncounted; /* 1 if a row leaves out the point itself, which counts as a neighbour */
};

struct balance_arguments {
    float *strongest; /* for each row */
    bool by_row;
};

struct class_arguments {
    const double *classes; /* NaN or -1 for none */
    float unknown;         /* the factors of an edge with such an end, and of one between classes */
    float apart;
};

/* Each for A and for B. */
struct mix_arguments {
    float fillers[2];
    float powers[2];
};

extern const struct step survey_values, rescale_values, find_origins, take_directions,
    find_strengths;
extern const struct step count_blurred, find_strongest, balance_strengths, weigh_by_class,
    mix_strengths;

#endif
