/* Following a search's parents back from one vertex. That is a chain of single steps, which a GPU
 * takes only if it is asked for: then nothing comes home but the route's length. */
#include "graph_kernels/kernels.h"

#include "api/delivery.h"
#include "api/objects.h"

#include <inttypes.h>

struct climb {
    struct object *parents;
    GrB_Index target;
    GrB_Vector *path;
};

static void climb_in(struct job *job, void *context)
{
    struct climb *climb = context;
    const struct type *numbers = &built_in_types[TYPE_INT64];
    struct matrix parents = operand_rows(job, (struct operand){climb->parents, true});
    parents = matrix_cast(job, &parents, numbers);
    struct buffer *length = job_new(job, 1, sizeof(int64_t));
    struct route_arguments k = {(int64_t)climb->target, matrix_count(job, &parents),
                                job_write(job, length), NULL};
    LAUNCH(job, climb_parents, &(struct kernel){.a = &parents}, 1, k);
    int64_t count = job_fetch_count(job, length, 0);
    if (count < 0)
        job_fail(job, GrB_INVALID_VALUE, "the parents of %" PRIu64 " lead to no source",
                 climb->target);
    struct object *path;
    if (!job_ok(job) || !job_check(job, object_new(&path, numbers, count, 1)))
        return;
    struct matrix route = matrix_new_dense(job, path->stored, FULL);
    k.route = job_write(job, route.values);
    LAUNCH(job, climb_parents, &(struct kernel){.a = &parents}, 1, k);
    object_commit(job, path, &route);
    deliver_object(climb->path, path, job->status);
}

static GrB_Info path_to(const char *name, struct climb climb)
{
    CHECK(check_pointer((const void *)climb.path, "the place for the path"));
    CHECK(check_object(climb.parents, RANK_VECTOR, "the vector of parents"));
    CHECK(check_cast(&built_in_types[TYPE_INT64], "a vertex", climb.parents->stored.type,
                     "a parent"));
    int64_t n = object_height(climb.parents);
    if (climb.target >= (GrB_Index)n)
        return fail(GrB_INVALID_INDEX,
                    "the target is %" PRIu64 ", but the graph has only %" PRId64 " vertices",
                    climb.target, n);
    struct placement placement = {.name = name, .objects = {climb.parents}};
    CHECK(finish_placed(&placement));
    if (placement_backend() == WEFT_BACKEND_AUTO)
        return run_on(HOST, name, climb_in, &climb);
    return run_placed(&placement, climb_in, &climb);
}

GrB_Info weft_path_to(GrB_Vector *path, GrB_Vector parents, GrB_Index target)
{
    return ENTER(NULL, path_to(__func__, (struct climb){(struct object *)parents, target, path}));
}
