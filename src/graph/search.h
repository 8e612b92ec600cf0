/* One search, as a frontier loop. */
#ifndef GRAPH_SEARCH_H
#define GRAPH_SEARCH_H

#include "graph/steps.h"

struct search {
    const GrB_Index *sources;
    GrB_Index source_count;
    GrB_Vector detours; /* or NULL: a source that has an entry here other than 0 is left out */
    bool has_target;    /* which needs `lengths` */
    GrB_Index target;
    double limit;
    int64_t most_steps; /* on the CPU; the GPU's steps are cheaper, so it gets more */

    GrB_Vector lengths; /* each is new and empty, or NULL if it is not wanted */
    GrB_Vector parents;
    bool gave_up; /* for want of steps, so those two are half made */
};

/* bfs.c and paths.c. The second needs `lengths`, and never gives up if a weight is negative. */

GrB_Info breadth_first(struct search *search, const struct graph *graph);
GrB_Info find_distances(struct search *search, const struct graph *graph, double delta);

/* search.c */

/* The arguments of weft_frontier_loop. */
struct loop {
    GrB_Vector values;
    GrB_Vector steps;
    GrB_Vector frontier;
    GrB_Semiring semiring;
    weft_frontier_options options;
    int64_t last_step;
};

/* Makes the frontier, and puts the sources in the loop's vectors, which must be empty. */
GrB_Info start_loop(struct loop *loop, const struct search *search, const struct graph *graph);

GrB_Info take_steps(struct loop *loop, const struct graph *graph, int64_t count);

/* Goes on to the search's end, and leaves nothing in its vectors that lies beyond. */
GrB_Info run_loop(struct loop *loop, struct search *search, const struct graph *graph);

#endif
