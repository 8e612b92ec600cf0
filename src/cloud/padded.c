/* Using padded rows of indices: gathering the features that they name, or combining those. */
#include "cloud/cloud.h"

#include "api/delivery.h"
#include "common/cloud/features.h"

#include <inttypes.h>

struct padded {
    GrB_Matrix *made;
    GrB_Matrix *winners;
    struct object *indices;
    struct object *weights;
    struct object *features;
    GrB_Index clouds;
    double padding;
    weft_combination combination;
};

static int64_t rows_of_cloud(const struct padded *use)
{
    return object_height(use->features) / larger(1, (int64_t)use->clouds);
}

/* Counted from the batch's first row. */
static const int64_t *indices_of(struct job *job, const struct padded *use)
{
    const int64_t *given = full_rows(job, use->indices);
    int64_t places = matrix_area(&use->indices->stored);
    if (use->clouds <= 1)
        return given;
    const struct type *type = use->features->stored.type;
    struct offset_arguments k = {given, job_write(job, job_new(job, places, sizeof(int64_t))),
                                 places / (int64_t)use->clouds, rows_of_cloud(use)};
    struct kernel kernel = reals_kernel(type, places);
    LAUNCH(job, STEP_FOR(type, offset_indices), &kernel, places, k);
    return k.indices;
}

static struct gather_arguments arguments_of(struct job *job, const struct padded *use,
                                            const struct matrix *made, struct buffer *stray)
{
    return (struct gather_arguments){.indices = indices_of(job, use),
                                     .features = full_rows(job, use->features),
                                     .gathered = job_write(job, made->values),
                                     .stray = job_write(job, stray),
                                     .height = object_height(use->features),
                                     .width = made->width,
                                     .padding = use->padding};
}

static void refuse_stray(struct job *job, const struct padded *use, struct buffer *stray)
{
    int64_t place = job_fetch_count(job, stray, 0) - 1;
    if (place >= 0)
        job_fail(job, GrB_INDEX_OUT_OF_BOUNDS,
                 "indices(%" PRId64 ", %" PRId64 ") is neither -1 nor one of the %" PRId64
                 " rows of features",
                 place / object_width(use->indices), place % object_width(use->indices),
                 rows_of_cloud(use));
}

static void gather_in(struct job *job, void *context)
{
    const struct padded *use = context;
    const struct type *type = use->features->stored.type;
    struct matrix gathered =
        new_full(job, type, matrix_area(&use->indices->stored), object_width(use->features));
    struct buffer *stray = job_filled(job, 1, sizeof(int64_t), 0);
    struct gather_arguments k = arguments_of(job, use, &gathered, stray);
    struct kernel kernel = reals_kernel(type, gathered.slots);
    LAUNCH(job, STEP_FOR(type, gather_features), &kernel, gathered.slots, k);
    refuse_stray(job, use, stray);
    deliver_results(job, &(struct result){use->made, &gathered}, 1);
}

static void combine_in(struct job *job, void *context)
{
    static const int signs[] = {[WEFT_COMBINE_MAX] = 1, [WEFT_COMBINE_MIN] = -1};
    const struct padded *use = context;
    const struct type *type = use->features->stored.type;
    int64_t rows = object_height(use->indices);
    int64_t width = object_width(use->features);
    struct matrix combined = new_full(job, type, rows, width);
    struct matrix winners =
        new_full(job, &built_in_types[TYPE_INT64], use->winners ? rows : 0, width);
    struct buffer *stray = job_filled(job, 1, sizeof(int64_t), 0);
    struct combine_arguments k = {.from = arguments_of(job, use, &combined, stray),
                                  .weights = use->weights ? full_rows(job, use->weights) : NULL,
                                  .winners = use->winners ? job_write(job, winners.values) : NULL,
                                  .listed = object_width(use->indices),
                                  .runs = divide_up(width, job->side == HOST ? HOST_POOLED_RUN : 1),
                                  .sign = signs[use->combination]};
    struct kernel kernel = reals_kernel(type, saturating_product(combined.slots, k.listed));
    kernel.slice_length = WARP;
    LAUNCH(job, STEP_FOR(type, combine_features), &kernel, saturating_product(rows, k.runs), k);
    refuse_stray(job, use, stray);
    struct result results[] = {{use->made, &combined}, {use->winners, &winners}};
    deliver_results(job, results, use->winners ? 2 : 1);
}

static bool is_divided_by(struct object *object, GrB_Index clouds)
{
    GrB_Index rows = (GrB_Index)object_height(object);
    return clouds ? rows % clouds == 0 : rows == 0;
}

static GrB_Info check_padded(const struct padded *use)
{
    CHECK(clear_result(use->made));
    CHECK(check_object(use->indices, RANK_MATRIX, "indices"));
    if (use->indices->stored.type->code != TYPE_INT64)
        return fail(GrB_DOMAIN_MISMATCH, "the type of the indices must be GrB_INT64");
    CHECK(check_full(use->indices, "the indices"));
    CHECK(check_reals(use->features, "the features"));
    if (object_width(use->features) > INT32_MAX)
        return fail(GrB_INVALID_VALUE, "there are %" PRId64 " features; the most is 2^31 - 1",
                    object_width(use->features));
    if (use->clouds > GrB_INDEX_MAX || !is_divided_by(use->indices, use->clouds) ||
        !is_divided_by(use->features, use->clouds))
        return fail(GrB_DIMENSION_MISMATCH,
                    "%" PRIu64 " clouds cannot have equal shares of %" PRId64
                    " rows of indices and %" PRId64 " of features",
                    use->clouds, object_height(use->indices), object_height(use->features));
    return GrB_SUCCESS;
}

static GrB_Info run_padded(const char *name, job_body *body, struct padded *use)
{
    struct placement placement = {
        .name = name,
        .objects = {use->indices, use->features, use->weights},
        .work = saturating_product(use->indices->stored.slots, object_width(use->features))};
    return run_placed(&placement, body, use);
}

static GrB_Info gather(const char *name, GrB_Matrix *gathered, GrB_Matrix indices,
                       GrB_Matrix features, GrB_Index clouds, double padding)
{
    struct padded use = {.made = gathered,
                         .indices = (struct object *)indices,
                         .features = (struct object *)features,
                         .clouds = clouds,
                         .padding = padding};
    CHECK(check_padded(&use));
    return run_padded(name, gather_in, &use);
}

static GrB_Info check_weights(const struct padded *use)
{
    CHECK(check_reals(use->weights, "the weights"));
    if (use->weights->stored.type != use->features->stored.type)
        return fail(GrB_DOMAIN_MISMATCH, "the weights must have the type of the features");
    if (object_height(use->weights) != object_height(use->indices) ||
        object_width(use->weights) != object_width(use->indices))
        return fail(GrB_DIMENSION_MISMATCH, "the weights must have the shape of the indices");
    return GrB_SUCCESS;
}

static GrB_Info combine(const char *name, struct padded use)
{
    if (use.winners)
        *use.winners = NULL;
    CHECK(check_padded(&use));
    if (use.weights)
        CHECK(check_weights(&use));
    if ((unsigned)use.combination > WEFT_COMBINE_MIN)
        return fail(GrB_INVALID_VALUE, "%d is not a weft_combination", (int)use.combination);
    if (use.winners && use.combination == WEFT_COMBINE_SUM)
        return fail(GrB_INVALID_VALUE, "a sum has no winners; pass NULL for them");
    if (use.winners && object_height(use.features) > INT32_MAX)
        return fail(GrB_INVALID_VALUE, "winners are found among at most 2^31 - 1 rows of features");
    return run_padded(name, combine_in, &use);
}

GrB_Info weft_cloud_gather(GrB_Matrix *gathered, GrB_Matrix indices, GrB_Matrix features,
                           double padding)
{
    return ENTER(NULL, gather(__func__, gathered, indices, features, 1, padding));
}

GrB_Info weft_cloud_gather_local(GrB_Matrix *gathered, GrB_Matrix indices, GrB_Matrix features,
                                 GrB_Index clouds, double padding)
{
    return ENTER(NULL, gather(__func__, gathered, indices, features, clouds, padding));
}

GrB_Info weft_cloud_combine(GrB_Matrix *combined, GrB_Matrix *winners, GrB_Matrix indices,
                            GrB_Matrix weights, GrB_Matrix features, GrB_Index clouds,
                            weft_combination combination)
{
    struct padded use = {.made = combined,
                         .winners = winners,
                         .indices = (struct object *)indices,
                         .weights = (struct object *)weights,
                         .features = (struct object *)features,
                         .clouds = clouds,
                         .combination = combination};
    return ENTER(NULL, combine(__func__, use));
}
