/* Placing a call. The two back ends round differently, and a layout magnifies that. So the side
 * does not follow the usual estimate, which moves with the threads and with earlier calls. */
#include "embed/request.h"

/* Times are for 70,000 points of 50 coordinates on one CPU thread. */
enum {
    EMBED_DEVICE_POINTS = 50000
}; /* an estimate: 16 cores embed fewer before a GPU has started */

struct run {
    const struct request *request;
    struct object *result;
};

static void run_in(struct job *job, void *context)
{
    struct run *run = context;
    struct matrix result = run->request->body(job, run->request);
    run->result = object_of(job, &result);
}

GrB_Info run_request(GrB_Matrix *result, const struct request *request)
{
    struct run run = {request, NULL};
    if (placement_backend() == WEFT_BACKEND_AUTO && request->points < EMBED_DEVICE_POINTS)
        CHECK(run_on(HOST, request->name, run_in, &run));
    else
        CHECK(run_placed(&(struct placement){.name = request->name, .work = INT64_MAX}, run_in,
                         &run));
    *result = (GrB_Matrix)run.result;
    return GrB_SUCCESS;
}
