/* Normals from neighbourhoods: their checks, and the launch of common/cloud/normals.c. */
#include "cloud/cloud.h"

#include "api/delivery.h"
#include "base/thresholds.h"
#include "common/cloud/normals.h"

#include <inttypes.h>
#include <math.h>

enum { FITTING_WORK = 64 }; /* the rotations for one normal take a CPU about 200 ns */

struct fitting {
    struct object *neighbors;
    struct cloud cloud;
    struct object *queries; /* NULL without a viewpoint */
    struct normal_arguments k;
    GrB_Matrix *normals;
    struct object *curvature; /* or NULL */
};

static int64_t fitting_work(const struct fitting *call)
{
    return saturating_sum(saturating_product(object_height(call->neighbors), FITTING_WORK),
                          call->neighbors->stored.slots);
}

static void fit_in(struct job *job, void *context)
{
    const struct fitting *call = context;
    const struct type *type = call->cloud.type;
    struct matrix N = operand_rows(job, (struct operand){call->neighbors, false});
    N = matrix_pattern(&N);
    N = matrix_as(job, &N, SPARSE);
    struct matrix normals = new_full(job, type, N.height, call->cloud.dimension);
    struct matrix curvature = new_full(job, type, 1, N.height);
    struct normal_arguments k = call->k;
    k.cloud = cloud_view(job, &call->cloud);
    k.queries = call->queries ? full_rows(job, call->queries) : NULL;
    k.normals = job_write(job, normals.values);
    k.curvatures = job_write(job, curvature.values);
    struct kernel kernel = cloud_kernel(&call->cloud, fitting_work(call));
    kernel.a = &N;
    kernel.slice_length = job->side == HOST ? HOST_QUERY_SLICE : WARP;
    LAUNCH(job, STEP_FOR(type, fit_planes), &kernel, N.height, k);
    if (call->curvature && N.height)
        object_commit(job, call->curvature, &curvature);
    deliver_results(job, &(struct result){call->normals, &normals}, 1);
}

static GrB_Info check_viewpoint(struct fitting *call, const weft_normal_options *options)
{
    const struct cloud *cloud = &call->cloud;
    for (int axis = 0; axis < cloud->dimension; axis++) {
        call->k.viewpoint[axis] = options->viewpoint[axis];
        if (!isfinite(options->viewpoint[axis]))
            return fail(GrB_INVALID_VALUE, "the viewpoint has %g; it must be finite",
                        options->viewpoint[axis]);
    }
    call->queries = options->queries ? (struct object *)options->queries : cloud->object;
    CHECK(check_reals(call->queries, "the queries"));
    if (call->queries->stored.type != cloud->type)
        return fail(GrB_DOMAIN_MISMATCH, "the queries must have the type of the points");
    if (object_height(call->queries) == object_height(call->neighbors) &&
        object_width(call->queries) == cloud->dimension)
        return GrB_SUCCESS;
    return fail(GrB_DIMENSION_MISMATCH,
                "to face a viewpoint, the options need the queries: %" PRId64 " x %" PRId64
                ", for the rows of N",
                object_height(call->neighbors), cloud->dimension);
}

static GrB_Info check_fitting(struct fitting *call, GrB_Matrix points,
                              const weft_normal_options *options)
{
    CHECK(check_neighborhoods(call->neighbors, (struct object *)points, "the coordinates"));
    CHECK(check_cloud(&call->cloud, &(weft_cloud){.points = points}, "the points"));
    if (call->cloud.dimension < 2 || call->cloud.dimension > MOST_NORMAL_AXES)
        return fail(GrB_INVALID_VALUE,
                    "the points have %" PRId64 " coordinates; a normal needs 2 or 3",
                    call->cloud.dimension);
    return options && options->viewpoint ? check_viewpoint(call, options) : GrB_SUCCESS;
}

static GrB_Info find_normals(const char *name, struct fitting call, GrB_Vector *curvature,
                             GrB_Matrix points, const weft_normal_options *options)
{
    if (curvature)
        *curvature = NULL;
    CHECK(clear_result(call.normals));
    CHECK(check_fitting(&call, points, options));
    if (curvature)
        CHECK(GrB_Vector_new(curvature, (GrB_Type)call.cloud.type,
                             (GrB_Index)object_height(call.neighbors)));
    call.curvature = curvature ? (struct object *)*curvature : NULL;
    struct placement placement = {.name = name,
                                  .objects = {call.neighbors, call.cloud.object, call.queries},
                                  .work = fitting_work(&call)};
    GrB_Info info = run_placed(&placement, fit_in, &call);
    if (info != GrB_SUCCESS)
        GrB_Vector_free(curvature);
    return info;
}

GrB_Info weft_cloud_normals(GrB_Matrix *normals, GrB_Vector *curvature, GrB_Matrix N,
                            GrB_Matrix points, const weft_normal_options *options)
{
    struct fitting call = {.neighbors = (struct object *)N, .normals = normals};
    return ENTER(NULL, find_normals(__func__, call, curvature, points, options));
}
