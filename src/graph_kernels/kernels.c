/* Placing an algorithm, showing it its graph, and taking its labels. */
#include "graph_kernels/kernels.h"

#include "api/entry.h"
#include "common/structure/arrays.h"

#include <inttypes.h>

static GrB_Info place(struct graph_call *call)
{
    const struct graph *graph = call->graph;
    if (is_distributed(graph->A))
        return fail(GrB_NOT_IMPLEMENTED,
                    "the graph is distributed, but this algorithm runs in one process only");
    if (graph->n > INT32_MAX)
        return fail(GrB_INVALID_VALUE,
                    "the graph has %" PRIu64 " vertices, but the limit is 2^31 - 1", graph->n);
    struct placement placement = {
        .name = graph->caller,
        .objects = {(struct object *)graph->A, (struct object *)call->list},
        .work = call->work};
    CHECK(finish_placed(&placement));
    if (placement_backend() == WEFT_BACKEND_AUTO && !call->suits_device)
        return run_on(HOST, graph->caller, call->body, call);
    return run_placed(&placement, call->body, call);
}

GrB_Info run_graph_call(struct graph_call *call)
{
    return ENTER_AS(call->graph->caller, NULL, place(call));
}

const void *values_of(struct job *job, GrB_Vector v)
{
    struct matrix values = matrix_as(job, &((struct object *)v)->stored, FULL);
    return job_read(job, matrix_expand_iso(job, &values).values);
}

struct matrix graph_rows(struct job *job, const struct graph *graph, bool transposed)
{
    struct matrix rows = operand_rows(job, (struct operand){(struct object *)graph->A, transposed});
    return matrix_as(job, &rows, SPARSE);
}

struct adjacency adjacency_of(struct job *job, const struct matrix *rows, bool weighted)
{
    struct matrix a = matrix_pattern(rows);
    if (weighted) {
        a = matrix_cast(job, rows, &built_in_types[TYPE_FP64]);
        a = matrix_expand_iso(job, &a);
    }
    struct view view = matrix_view(job, &a);
    if (view.layout & LAYOUT_WIDE) {
        struct resize_arguments narrowing = {new_array(job, a.slots, sizeof(int32_t)), view.columns,
                                             false};
        RUN(job, resize_indices, a.slots, narrowing);
        view.columns = narrowing.to;
    }
    return (struct adjacency){view.starts, view.columns, view.values, a.height, a.slots};
}

struct buffer *name_by_least(struct job *job, struct naming_arguments names, int64_t vertices,
                             int64_t limit)
{
    struct buffer *count = job_filled(job, 1, sizeof(int64_t), 0);
    size_t scope = job_enter(job);
    names.count = job_write(job, count);
    names.least = new_zeros(job, limit, sizeof *names.least);
    RUN(job, find_least_members, vertices, names);
    RUN(job, name_groups, vertices, names);
    job_leave(job, scope, NULL, 0);
    return count;
}

GrB_Index commit_groups(struct job *job, GrB_Vector labels, const int32_t *groups, int64_t vertices)
{
    struct object *object = (struct object *)labels;
    struct matrix named = matrix_new_dense(job, object->stored, FULL);
    struct naming_arguments names = {.groups = groups, .wide_names = job_write(job, named.values)};
    int64_t count = job_fetch_count(job, name_by_least(job, names, vertices, vertices), 0);
    object_commit(job, object, &named);
    return (GrB_Index)count;
}
