/* What the templates on graphs and their callers share. */
#ifndef COMMON_GRAPH_GRAPH_H
#define COMMON_GRAPH_GRAPH_H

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

struct route_arguments {
    int64_t target;
    int64_t longest; /* a longer route has gone round a cycle */
    int64_t *length; /* 0 if the target has no parent, and -1 if it leads to no source */
    int64_t *route;  /* NULL until the length is known */
};

/* A sum of reals that is the same in any order. */
struct exact_sum {
    int64_t whole;
    int64_t fraction; /* in units of 1 / scale */
};

struct exact_sums {
    struct exact_sum *sums;
    int64_t count;
    int64_t copies; /* one for each of the CPU's workers */
    double scale;
    double *rounded;
};

extern const struct step find_least_members, name_groups, round_sums, climb_parents;

#endif
