/* Placing a call. The two back ends round differently, and a layout magnifies that. So the side
 * does not follow the usual estimate, which moves with the threads and with earlier calls. */
#include "embed/request.h"

#include "object/trial.h"

/* Times are for 70,000 points of 50 coordinates on one CPU thread. */
enum {
    EMBED_DEVICE_POINTS = 50000
}; /* an estimate: 16 cores embed fewer before a GPU has started */

struct run {
    const struct request *request;
    struct matrix matrix;
    struct object *result;
};

static void deliver(struct job *job, void *context)
{
    struct run *run = context;
    run->result = object_of(job, &run->matrix);
}

/* A call ran on the GPU if any of its stages did. */
static void run_in(struct job *job, void *context)
{
    struct run *run = context;
    uint64_t gpu_calls = trace_report()->gpu_calls;
    run->matrix = run->request->body(job, run->request);
    if (job->side == HOST || !trace_report()->fallback[0]) {
        deliver(job, run);
        return;
    }
    do_at_home(job, deliver, run);
    if (job->report.kernel_count == 0 && trace_report()->gpu_calls == gpu_calls)
        job->report.side = HOST;
}

GrB_Info run_request(GrB_Matrix *result, const struct request *request)
{
    struct run run = {.request = request};
    if (placement_backend() == WEFT_BACKEND_AUTO && request->points < EMBED_DEVICE_POINTS)
        CHECK(run_on(HOST, request->name, run_in, &run));
    else
        CHECK(run_placed(&(struct placement){.name = request->name, .work = INT64_MAX}, run_in,
                         &run));
    *result = (GrB_Matrix)run.result;
    return GrB_SUCCESS;
}
