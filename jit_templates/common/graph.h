/* What the templates on graphs and their callers share. */
#ifndef COMMON_GRAPH_H
#define COMMON_GRAPH_H

#include "common/operands.h"

enum { NO_VERTEX = -1 };

/* A graph in CSR, with under 2^31 vertices. */
struct adjacency {
    const int64_t *starts;
    const int32_t *columns;
    const double *weights; /* NULL if each is 1 */
    int64_t vertices;
    int64_t entries;
};

struct naming_arguments {
    const int32_t *groups; /* of each vertex */
    int64_t *least;        /* by group: the count of vertices less its least one; zeros at first */
    int32_t *names;        /* either may be NULL, and the first may be `groups` */
    int64_t *wide_names;
    int64_t *count; /* of groups; it starts as 0 */
};

extern const struct step find_least_members, name_groups;

#endif
