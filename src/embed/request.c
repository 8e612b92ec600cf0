/* Placing a call. The two back ends round differently, and a layout magnifies that. So the side
 * does not follow the usual estimate, which moves with the threads and with earlier calls. */
#include "embed/request.h"

#include "base/thresholds.h"

/* 16 cores sum about this many terms of a sparse search while a GPU starts. */
#define DEVICE_PRODUCTS ((int64_t)1 << 37)

int64_t search_products(const struct object *table, const weft_umap_options *options)
{
    bool by_products = table->stored.format != FULL || counts_columns(options->metric);
    return by_products ? saturating_product(object_height(table), table->stored.slots) : 0;
}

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
    if (placement_backend() == WEFT_BACKEND_AUTO && request->points < EMBED_DEVICE_POINTS &&
        request->products < DEVICE_PRODUCTS)
        CHECK(run_on(HOST, request->name, run_in, &run));
    else
        CHECK(run_placed(&(struct placement){.name = request->name, .work = INT64_MAX}, run_in,
                         &run));
    *result = (GrB_Matrix)run.result;
    return GrB_SUCCESS;
}
