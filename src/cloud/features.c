/* Using neighbourhoods: all but the argmax are products of a sparse matrix with the features. */
#include "cloud/cloud.h"

#include "api/delivery.h"
#include "base/thresholds.h"
#include "common/cloud/features.h"

#include <inttypes.h>
#include <math.h>

/* GraphBLAS's own maximum passes over a NaN, as fmax does. */
#define MAXIMUM_WITH_NAN(name, real)                        \
    static void name(void *z, const void *x, const void *y) \
    {                                                       \
        real a = *(const real *)x;                          \
        real b = *(const real *)y;                          \
        *(real *)z = a > b || a != a ? a : b;               \
    }                                                       \
    static const char name##_text[] =                       \
        "void " #name "(" #real " *z, const " #real " *x, " \
        "const " #real " *y) { *z = *x > *y || *x != *x ? *x : *y; }"

MAXIMUM_WITH_NAN(pool_floats, float);
MAXIMUM_WITH_NAN(pool_doubles, double);

/* A call that makes a matrix from the first of its two operands. */
struct use {
    GrB_Matrix *made;
    GrB_Matrix *argmax;
    struct object *neighbors;
    struct object *features;
    weft_interpolate_options weights;
    weft_argmax_options contest;
};

static GrB_Info run_use(const char *name, job_body *body, struct use *use, int64_t work)
{
    struct placement placement = {
        .name = name, .objects = {use->neighbors, use->features}, .work = work};
    return run_placed(&placement, body, use);
}

static GrB_Info check_use(GrB_Matrix *result, const struct use *use)
{
    CHECK(clear_result(result));
    return check_neighborhoods(use->neighbors, use->features, "the features");
}

static bool has_doubles(const struct use *use)
{
    return use->features->stored.type->code == TYPE_FP64;
}

/* A new matrix of the features' type: A times the features. */
static GrB_Info multiply(GrB_Matrix *C, GrB_Semiring semiring, GrB_Matrix A, const struct use *use)
{
    struct object *made;
    CHECK(object_new(&made, use->features->stored.type, object_height((struct object *)A),
                     object_width(use->features)));
    return deliver_object(
        C, made,
        GrB_mxm((GrB_Matrix)made, NULL, NULL, semiring, A, (GrB_Matrix)use->features, NULL));
}

/* The same, of a matrix that the body makes from N. */
static GrB_Info multiply_made(const char *name, GrB_Matrix *C, GrB_Semiring semiring,
                              job_body *body, struct use use)
{
    GrB_Matrix A = NULL;
    use.made = &A;
    CHECK(run_use(name, body, &use,
                  saturating_product(use.neighbors->stored.slots, object_width(use.features))));
    GrB_Info info = multiply(C, semiring, A, &use);
    GrB_Matrix_free(&A);
    return info;
}

static struct matrix sparse_rows(struct job *job, struct object *object)
{
    struct matrix rows = operand_rows(job, (struct operand){object, false});
    return matrix_as_sparse(job, &rows);
}

/* A row for each entry of N, with one entry in that entry's column. */
static void select_entries(struct job *job, void *context)
{
    const struct use *use = context;
    const struct type *type = use->features->stored.type;
    struct matrix N = sparse_rows(job, use->neighbors);
    struct matrix selection = true_rows(job, N.slots, N.width, N.columns, N.slots);
    selection.wide = N.wide;
    struct counting_arguments k = {job_write(job, selection.starts)};
    struct kernel kernel = reals_kernel(type, N.slots);
    LAUNCH(job, STEP_FOR(type, count_upwards), &kernel, N.slots + 1, k);
    deliver_results(job, &(struct result){use->made, &selection}, 1);
}

static GrB_Info group(const char *name, GrB_Matrix *grouped, struct use use)
{
    CHECK(check_use(grouped, &use));
    GrB_Semiring semiring = has_doubles(&use) ? GxB_ANY_SECOND_FP64 : GxB_ANY_SECOND_FP32;
    return multiply_made(name, grouped, semiring, select_entries, use);
}

/* Divides each row of the sums by the entries in that row of N. */
static GrB_Info divide_by_counts(GrB_Matrix sums, const struct use *use)
{
    GrB_Info info;
    GrB_Type type = (GrB_Type)use->features->stored.type;
    GrB_Index points = (GrB_Index)object_width(use->neighbors);
    GrB_Vector all = NULL;
    GrB_Vector counts = NULL;
    GrB_Matrix diagonal = NULL;
    TRY(GrB_Vector_new(&all, GrB_BOOL, points));
    TRY(GrB_Vector_assign_BOOL(all, NULL, NULL, true, GrB_ALL, points, NULL));
    TRY(GrB_Vector_new(&counts, type, (GrB_Index)object_height(use->neighbors)));
    TRY(GrB_mxv(counts, NULL, NULL, GxB_PLUS_PAIR_INT64, (GrB_Matrix)use->neighbors, all, NULL));
    TRY(GrB_Matrix_diag(&diagonal, counts, 0));
    TRY(GrB_mxm(sums, NULL, NULL, has_doubles(use) ? GxB_ANY_RDIV_FP64 : GxB_ANY_RDIV_FP32,
                diagonal, sums, NULL));
done:
    GrB_Vector_free(&all);
    GrB_Vector_free(&counts);
    GrB_Matrix_free(&diagonal);
    return info;
}

static GrB_Info pool_maxima(GrB_Matrix *pooled, const struct use *use)
{
    GrB_Info info;
    GrB_Type type = (GrB_Type)use->features->stored.type;
    bool doubles = has_doubles(use);
    GrB_BinaryOp maximum = NULL;
    GrB_Monoid monoid = NULL;
    GrB_Semiring semiring = NULL;
    TRY(GxB_BinaryOp_new(&maximum, doubles ? pool_doubles : pool_floats, type, type, type,
                         doubles ? "pool_doubles" : "pool_floats",
                         doubles ? pool_doubles_text : pool_floats_text));
    TRY(doubles ? GrB_Monoid_new_FP64(&monoid, maximum, -INFINITY)
                : GrB_Monoid_new_FP32(&monoid, maximum, -INFINITY));
    TRY(GrB_Semiring_new(&semiring, monoid, doubles ? GrB_SECOND_FP64 : GrB_SECOND_FP32));
    TRY(multiply(pooled, semiring, (GrB_Matrix)use->neighbors, use));
done:
    GrB_Semiring_free(&semiring);
    GrB_Monoid_free(&monoid);
    GrB_BinaryOp_free(&maximum);
    return info;
}

static GrB_Info pool(GrB_Matrix *pooled, struct use use, weft_pooling pooling)
{
    GrB_Matrix N = (GrB_Matrix)use.neighbors;
    GrB_Matrix sums;
    CHECK(check_use(pooled, &use));
    if (pooling == WEFT_POOL_MAX)
        return pool_maxima(pooled, &use);
    if (pooling != WEFT_POOL_MEAN)
        return fail(GrB_INVALID_VALUE, "%d is not a kind of pooling", (int)pooling);
    CHECK(
        multiply(&sums, has_doubles(&use) ? GxB_PLUS_SECOND_FP64 : GxB_PLUS_SECOND_FP32, N, &use));
    return deliver_object(pooled, (struct object *)sums, divide_by_counts(sums, &use));
}

/* Moves a row for each stored row of N to where that row is. */
static struct matrix on_rows_of(struct job *job, const struct matrix *rows, const struct matrix *N)
{
    if (N->row_count == N->height)
        return *rows;
    struct matrix placed = matrix_as(job, rows, SPARSE);
    placed.format = HYPERSPARSE;
    placed.height = N->height;
    placed.rows = N->rows;
    return placed;
}

static void launch_pooling(struct job *job, const struct type *type, const struct matrix *N,
                           struct argmax_arguments k)
{
    int64_t blocks = N->slots / POOLED_BLOCK;
    k.runs = divide_up(k.width, job->side == HOST ? HOST_POOLED_RUN : 1);
    k.block_maxima = job_write(job, job_new(job, saturating_product(blocks, k.width), type->size));
    k.block_places = job_write(job, job_new(job, saturating_product(blocks, k.width), 1));
    struct kernel kernel = reals_kernel(type, saturating_product(N->slots, k.runs));
    kernel.a = N;
    kernel.slice_length = job->side == HOST ? HOST_SLICE / POOLED_BLOCK : WARP;
    LAUNCH(job, STEP_FOR(type, pool_blocks), &kernel, blocks * k.runs, k);
    if (job->side == HOST)
        kernel.slice_length = divide_up(HOST_SLICE, N->slots / larger(1, N->row_count) + 1);
    LAUNCH(job, STEP_FOR(type, find_maxima), &kernel, N->row_count * k.runs, k);
}

static void pool_with_winners(struct job *job, void *context)
{
    const struct use *use = context;
    const struct type *type = use->features->stored.type;
    int64_t width = object_width(use->features);
    struct matrix N = operand_rows(job, (struct operand){use->neighbors, false});
    N = use->contest.weighted ? matrix_cast(job, &N, type) : matrix_pattern(&N);
    N = matrix_as(job, &N, use->contest.by_place ? SPARSE : HYPERSPARSE);
    struct buffer *weights = use->contest.weighted ? matrix_expand_iso(job, &N).values : NULL;
    N = matrix_pattern(&N);
    struct matrix maxima = new_full(job, type, N.row_count, width);
    struct matrix winners = new_full(job, &built_in_types[TYPE_INT64], N.row_count, width);
    launch_pooling(job, type, &N,
                   (struct argmax_arguments){.features = full_rows(job, use->features),
                                             .weights = job_read(job, weights),
                                             .width = width,
                                             .sign = use->contest.minimum ? -1 : 1,
                                             .by_place = use->contest.by_place,
                                             .maxima = job_write(job, maxima.values),
                                             .winners = job_write(job, winners.values)});
    maxima = on_rows_of(job, &maxima, &N);
    winners = on_rows_of(job, &winners, &N);
    struct result results[] = {{use->made, &maxima}, {use->argmax, &winners}};
    deliver_results(job, results, LENGTH(results));
}

static GrB_Info pool_argmax(const char *name, struct use use)
{
    CHECK(clear_result(use.argmax));
    CHECK(check_use(use.made, &use));
    if (use.contest.weighted)
        CHECK(check_cast(use.features->stored.type, "a weight", use.neighbors->stored.type, "N"));
    if (object_height(use.features) > INT32_MAX)
        return fail(GrB_INVALID_VALUE, "there are %" PRId64 " points; the most is 2^31 - 1",
                    object_height(use.features));
    return run_use(name, pool_with_winners, &use,
                   saturating_product(use.neighbors->stored.slots, object_width(use.features)));
}

static void weigh(struct job *job, void *context)
{
    const struct use *use = context;
    const struct type *type = use->features->stored.type;
    struct matrix N = sparse_rows(job, use->neighbors);
    N = matrix_cast(job, &N, &built_in_types[TYPE_FP64]);
    N = matrix_expand_iso(job, &N);
    struct matrix weights = matrix_with_new_values(job, &N, type);
    struct weight_arguments k = {job_read(job, N.starts), job_read(job, N.values),
                                 job_write(job, weights.values), use->weights.power,
                                 use->weights.epsilon};
    struct kernel kernel = reals_kernel(type, 4 * N.slots);
    LAUNCH(job, STEP_FOR(type, weigh_neighbors), &kernel, N.row_count, k);
    deliver_results(job, &(struct result){use->made, &weights}, 1);
}

static GrB_Info interpolate(const char *name, GrB_Matrix *interpolated, struct use use,
                            const weft_interpolate_options *options)
{
    CHECK(check_use(interpolated, &use));
    CHECK(check_cast(&built_in_types[TYPE_FP64], "a distance", use.neighbors->stored.type, "N"));
    use.weights = options ? *options : (weft_interpolate_options)WEFT_INTERPOLATE_DEFAULTS;
    if (use.weights.power == 0 && !use.weights.from_defaults)
        return fail(GrB_INVALID_VALUE, "the power is 0 or was left out; start the options from "
                                       "WEFT_INTERPOLATE_DEFAULTS, and then 0 means 0");
    if (!(use.weights.power >= 0 && use.weights.epsilon >= 0))
        return fail(GrB_INVALID_VALUE, "the power is %g and epsilon %g; both must be 0 or more",
                    use.weights.power, use.weights.epsilon);
    GrB_Semiring semiring =
        has_doubles(&use) ? GrB_PLUS_TIMES_SEMIRING_FP64 : GrB_PLUS_TIMES_SEMIRING_FP32;
    return multiply_made(name, interpolated, semiring, weigh, use);
}

static struct use use_of(GrB_Matrix neighbors, GrB_Matrix features)
{
    return (struct use){.neighbors = (struct object *)neighbors,
                        .features = (struct object *)features};
}

GrB_Info weft_cloud_group(GrB_Matrix *grouped, GrB_Matrix N, GrB_Matrix features)
{
    return ENTER(NULL, group(__func__, grouped, use_of(N, features)));
}

GrB_Info weft_cloud_pool(GrB_Matrix *pooled, GrB_Matrix N, GrB_Matrix features,
                         weft_pooling pooling)
{
    return ENTER(NULL, pool(pooled, use_of(N, features), pooling));
}

GrB_Info weft_cloud_pool_argmax(GrB_Matrix *pooled, GrB_Matrix *argmax, GrB_Matrix N,
                                GrB_Matrix features, const weft_argmax_options *options)
{
    struct use use = use_of(N, features);
    use.contest = options ? *options : (weft_argmax_options){0};
    use.made = pooled;
    use.argmax = argmax;
    return ENTER(NULL, pool_argmax(__func__, use));
}

GrB_Info weft_cloud_interpolate(GrB_Matrix *interpolated, GrB_Matrix N, GrB_Matrix features,
                                const weft_interpolate_options *options)
{
    return ENTER(NULL, interpolate(__func__, interpolated, use_of(N, features), options));
}
