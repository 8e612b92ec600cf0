/* Choosing how to run a frontier loop, and giving its results. */
#include "ops/frontier/frontier.h"

#include "ops/distributed/distributed.h"
#include "ops/multiply/methods.h"
#include "runtime/cpu/threads.h"

enum { THIN_ROW = 8 };

void commit_frontier_loop(struct job *job, const struct frontier_loop *loop,
                          const struct matrix results[3])
{
    struct object *outputs[] = {loop->values, loop->steps, loop->frontier};
    struct matrix fitted[LENGTH(outputs)];
    for (size_t k = 0; k < LENGTH(outputs); k++) {
        if (outputs[k]) {
            fitted[k] = matrix_cast(job, &results[k], outputs[k]->stored.type);
            fitted[k] = object_fitted(job, outputs[k], &fitted[k]);
        }
    }
    for (size_t k = 0; k < LENGTH(outputs); k++)
        if (outputs[k])
            object_adopt(job, outputs[k], &fitted[k]);
}

struct attempt {
    const struct frontier_loop *loop;
    bool is_on_device;
};

static void try_kernel(struct job *job, void *context)
{
    struct attempt *attempt = context;
    attempt->is_on_device = job->side == DEVICE;
    if (attempt->is_on_device)
        run_frontier_kernel(job, attempt->loop);
}

/* The loop is taken to read the whole matrix, as a search of a connected graph does. A graph with
 * short rows has many small levels, in which a CPU can neither pull nor use its threads. */
static int64_t loop_work(const struct frontier_loop *loop)
{
    const struct matrix *a = &loop->a.object->stored;
    if (mean_row_length(a) < THIN_ROW)
        return saturating_product(a->slots, threads_for(a->slots));
    return a->slots / (monoid_stops_early(loop->add) ? EARLY_EXIT_GAIN : 1);
}

GrB_Info run_frontier_loop(const struct frontier_loop *loop)
{
    struct attempt attempt = {loop, false};
    struct placement placement = {
        .name = loop->name, .objects = {loop->a.object, loop->values, loop->steps, loop->frontier}};
    if (is_distributed(loop->a.object))
        return run_distributed_loop(loop);
    CHECK(finish_placed(&placement));
    placement.work = loop_work(loop);
    if (frontier_kernel_suits(loop))
        CHECK(run_placed(&placement, try_kernel, &attempt));
    return attempt.is_on_device ? GrB_SUCCESS : run_frontier_calls(loop);
}
