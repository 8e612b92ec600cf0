/* What the graph algorithms that are kernel templates share. Each checks its arguments as those of
 * src/graph do, and then runs from start to end in one job. */
#ifndef GRAPH_KERNELS_KERNELS_H
#define GRAPH_KERNELS_KERNELS_H

#include "common/graph/graph.h"
#include "graph/steps.h"
#include "launch/launch.h"
#include "matrix/matrix.h"
#include "object/object.h"

struct graph_call {
    const struct graph *graph;
    job_body *body; /* its context is this struct, which may be the first field of a larger one */
    int64_t work;
    bool suits_device; /* under `auto`: it has enough to do in each of its many launches */
    GrB_Vector list;   /* what else it reads, or NULL */
};

/* Refuses a graph that is distributed, or has too many vertices for the templates. */
GrB_Info run_graph_call(struct graph_call *call);

static inline int64_t graph_size(const struct graph *graph)
{
    return saturating_sum(graph->entries, (int64_t)graph->n);
}

/* The values of a call's list, which has every entry, on the job's side. */
const void *values_of(struct job *job, GrB_Vector v);

/* The graph's rows, or its columns, in CSR on the job's side. */
struct matrix graph_rows(struct job *job, const struct graph *graph, bool transposed);
struct adjacency adjacency_of(struct job *job, const struct matrix *rows, bool weighted);

static inline void *new_array(struct job *job, int64_t count, size_t size)
{
    return job_write(job, job_new(job, count, size));
}

static inline void *new_zeros(struct job *job, int64_t count, size_t size)
{
    return job_write(job, job_filled(job, count, size, 0));
}

/* Each is NO_VERTEX. */
static inline int32_t *new_vertices(struct job *job, int64_t count)
{
    return job_write(job, job_filled(job, count, sizeof(int32_t), 0xff));
}

/* Runs a step that takes all it needs from its arguments, with default slices. */
#define RUN(job, step, count, arguments) LAUNCH(job, step, &(struct kernel){0}, count, arguments)

/* Names groups, whose numbers are below `limit`, by their least members. The result's one number
 * is how many there are. */
struct buffer *name_by_least(struct job *job, struct naming_arguments names, int64_t vertices,
                             int64_t limit);

/* The same, into the values of a new vector. It must be the last thing that a job does. */
GrB_Index commit_groups(struct job *job, GrB_Vector labels, const int32_t *groups,
                        int64_t vertices);

#endif
