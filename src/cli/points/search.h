/* The search for neighbours with which neighbors, normals and pool begin. */
#ifndef CLI_POINTS_SEARCH_H
#define CLI_POINTS_SEARCH_H

#include "tables.h"

extern const struct flag search_flags[];

struct search {
    struct dataset cloud;
    struct dataset others;
    const struct dataset *queries; /* one of those two */
    uint64_t k;                    /* 0 for a ball with no cap */
    bool is_ball;
    double radius;
    weft_search_options options;
    weft_neighbors found;
};

/* With no `default_k`, the command needs -k or --radius. */
enum status parse_search(struct search *search, const char *command, uint64_t default_k);

/* Reads the cloud and any queries, and reports them. */
enum status read_search(struct search *search, const char *source);

/* A step for time_step, whose context is a search. */
GrB_Info find_neighbors(void *context);

void free_search(struct search *search);

#endif
