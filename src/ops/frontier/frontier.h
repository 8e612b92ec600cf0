/* The loop of weft/frontier.h. */
#ifndef OPS_FRONTIER_FRONTIER_H
#define OPS_FRONTIER_FRONTIER_H

#include "ops/ops.h"

/* Its vectors have as many places as A has rows, and A is square. */
struct frontier_loop {
    const char *name;
    struct object *values;
    struct object *steps; /* or NULL */
    struct object *frontier;
    struct operand a;
    const struct op *multiply;
    const struct monoid *add;
    bool accumulates;
    int64_t first_step;
    int64_t most_steps;   /* INT64_MAX for no limit */
    struct object *limit; /* both are NULL or have an entry */
    struct object *stride;
};

/* loop.c */

GrB_Info run_frontier_loop(const struct frontier_loop *loop);

/* The last thing that the loop does. The second result counts only if there is such an output. */
void commit_frontier_loop(struct job *job, const struct frontier_loop *loop,
                          const struct matrix results[3]);

/* calls.c: step by step, as ordinary calls, each of which is placed on its own. */

GrB_Info run_frontier_calls(const struct frontier_loop *loop);

/* kernel.c: all in one kernel, on the GPU. */

bool frontier_kernel_suits(const struct frontier_loop *loop);
void run_frontier_kernel(struct job *job, const struct frontier_loop *loop);

#endif
