#ifndef COMMON_STRUCTURE_ASSIGN_H
#define COMMON_STRUCTURE_ASSIGN_H

#include "common/structure/indices.h"

/* All the indices rise. */
struct overwrite_arguments {
    struct index_view rows; /* the region that is assigned */
    struct index_view columns;
    struct index_view masked_rows; /* the part of the output that the mask covers */
    struct index_view masked_columns;
    struct marks marks;
    bool clears_region;    /* where the mask allows */
    bool clears_forbidden; /* in the part that it covers */
    bool marks_the_rest;
};

extern const struct step mark_overwritten;

#endif
