/* A checked search for neighbours. */
#ifndef CLOUD_SEARCH_H
#define CLOUD_SEARCH_H

#include "cloud/cloud.h"

struct search {
    struct cloud cloud;
    struct cloud queries;
    bool is_ball;
    bool is_manhattan;
    int64_t width; /* of padded rows; 0 for that of the longest */
    struct search_arguments rules;
    weft_neighbors *neighbors;
};

GrB_Info run_search(const char *name, struct search *search);

/* The steps of a search. The first gives the rules the points and their tree, which may then serve
 * one set of queries after another. Results are a sparse matrix, or padded indices and distances.
 */
void prepare_points(struct job *job, struct search *search);
struct matrix find_rows(struct job *job, const struct search *search);
void allocate_padded(struct job *job, const struct search *search, struct search_arguments *k,
                     int64_t width, struct matrix results[2]);
void deliver_neighbors(struct job *job, const struct search *search,
                       const struct matrix results[2]);

/* bands.c: for nearest neighbours on a GPU that has no room for that. */
void search_in_bands(struct job *job, const struct search *search);

GrB_Info check_radius(double radius);

/* To a number of the type that is less than infinity. */
double rounded_bound(const struct type *type, double bound);

/* The greatest distance of a type that is less than a bound, once that is rounded; or -1. */
double greatest_below(const struct type *type, double bound);

#endif
