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

/* weft_cloud_ball_query, for another entry point. It needs options. */
GrB_Info ball_query(const char *name, weft_neighbors *neighbors, const weft_cloud *cloud,
                    const weft_cloud *queries, double radius, const weft_search_options *options);

#endif
