/* Checking a cloud or a batch, bringing it to a job, and handing results back. */
#include "cloud/cloud.h"

#include "api/delivery.h"
#include "object/arrays.h"
#include "runtime/cpu/threads.h"
#include "weft/device.h"

#include <inttypes.h>

enum { CLOUD_SCRATCH_ENTRIES = 1 << 24 }; /* for all workers together, unless the cloud is large */

static GrB_Info check_real_type(const struct type *type, const char *what)
{
    if (type->code == TYPE_FP32 || type->code == TYPE_FP64)
        return GrB_SUCCESS;
    return fail(GrB_DOMAIN_MISMATCH, "the type of %s must be GrB_FP32 or GrB_FP64", what);
}

GrB_Info check_full(struct object *object, const char *what)
{
    int64_t entries;
    CHECK(object_finish(object));
    CHECK(object_count(object, &entries));
    if (entries == matrix_area(&object->stored))
        return GrB_SUCCESS;
    return fail(GrB_INVALID_VALUE,
                "the matrix of %s is %" PRId64 " x %" PRId64 " but has %" PRId64
                " entries; it must have every one",
                what, object_height(object), object_width(object), entries);
}

GrB_Info check_reals(struct object *object, const char *what)
{
    CHECK(check_object(object, RANK_MATRIX, what));
    CHECK(check_real_type(object->stored.type, what));
    return check_full(object, what);
}

GrB_Info check_neighborhoods(struct object *N, struct object *rows, const char *what)
{
    CHECK(check_object(N, RANK_MATRIX, "N"));
    CHECK(check_reals(rows, what));
    if (object_width(N) != object_height(rows))
        return fail(GrB_DIMENSION_MISMATCH,
                    "N has columns for %" PRId64 " points, but %s for %" PRId64 " are given",
                    object_width(N), what, object_height(rows));
    return object_finish(N);
}

static GrB_Info check_offsets(const struct cloud *cloud, const char *what)
{
    const GrB_Index *offsets = cloud->offsets;
    if (offsets[0] != 0 || offsets[cloud->count] != (GrB_Index)cloud->size)
        return fail(GrB_INVALID_VALUE,
                    "the offsets of %s run from %" PRIu64 " to %" PRIu64
                    "; they must run from 0 to the %" PRId64 " rows",
                    what, offsets[0], offsets[cloud->count], cloud->size);
    for (int64_t c = 0; c < cloud->count; c++)
        if (offsets[c + 1] < offsets[c])
            return fail(GrB_INVALID_VALUE,
                        "the offsets of %s fall from %" PRIu64 " to %" PRIu64 " at cloud %" PRId64,
                        what, offsets[c], offsets[c + 1], c);
    return GrB_SUCCESS;
}

static GrB_Info check_lengths(const struct cloud *cloud, const char *what)
{
    if (cloud->size % cloud->count)
        return fail(GrB_INVALID_VALUE,
                    "the %" PRId64 " rows of %s cannot be %" PRId64 " clouds of one padded length",
                    cloud->size, what, cloud->count);
    for (int64_t c = 0; c < cloud->count; c++)
        if (cloud->lengths[c] > (GrB_Index)(cloud->size / cloud->count))
            return fail(GrB_INVALID_VALUE,
                        "cloud %" PRId64 " of %s has the length %" PRIu64
                        ", but each has only %" PRId64 " rows",
                        c, what, cloud->lengths[c], cloud->size / cloud->count);
    return GrB_SUCCESS;
}

static GrB_Info check_batch(struct cloud *cloud, const weft_cloud *given, const char *what)
{
    if (given->offsets && given->lengths)
        return fail(GrB_INVALID_VALUE, "a batch has offsets or lengths, but %s have both", what);
    if (!given->offsets && !given->lengths && given->count > 1)
        return fail(GrB_NULL_POINTER, "%s are a batch with neither offsets nor lengths", what);
    if (!given->offsets && !given->lengths)
        return GrB_SUCCESS;
    if (given->count == 0 || given->count > INT32_MAX)
        return fail(GrB_INVALID_VALUE,
                    "%s are a batch of %" PRIu64 " clouds; the count must be from 1 to 2^31 - 1",
                    what, given->count);
    cloud->count = (int64_t)given->count;
    return given->offsets ? check_offsets(cloud, what) : check_lengths(cloud, what);
}

GrB_Info check_cloud(struct cloud *cloud, const weft_cloud *given, const char *what)
{
    CHECK(check_pointer(given, "the cloud"));
    struct object *object = (struct object *)given->points;
    CHECK(check_reals(object, what));
    *cloud = (struct cloud){.object = object,
                            .type = object->stored.type,
                            .size = object_height(object),
                            .dimension = object_width(object),
                            .count = 1,
                            .offsets = given->offsets,
                            .lengths = given->lengths};
    if (cloud->size >= NO_INDEX || cloud->dimension == 0 || cloud->dimension > INT32_MAX)
        return fail(GrB_INVALID_VALUE,
                    "%s are %" PRId64 " x %" PRId64
                    "; each side must be below 2^31, and a point needs a coordinate",
                    what, cloud->size, cloud->dimension);
    CHECK(check_batch(cloud, given, what));
    for (int64_t c = 0; c < cloud->count; c++)
        cloud->longest = larger(cloud->longest, cloud_length(cloud, c));
    return GrB_SUCCESS;
}

int64_t cloud_start(const struct cloud *cloud, int64_t which)
{
    return cloud->offsets ? (int64_t)cloud->offsets[which] : cloud->size / cloud->count * which;
}

int64_t cloud_length(const struct cloud *cloud, int64_t which)
{
    if (cloud->lengths)
        return (int64_t)cloud->lengths[which];
    return cloud_start(cloud, which + 1) - cloud_start(cloud, which);
}

const void *full_rows(struct job *job, struct object *object)
{
    if (matrix_area(&object->stored) == 0)
        return NULL;
    struct matrix rows = operand_rows(job, (struct operand){object, false});
    rows = matrix_as(job, &rows, FULL);
    rows = matrix_expand_iso(job, &rows);
    return job_read(job, rows.values);
}

struct batch_view cloud_view(struct job *job, const struct cloud *cloud)
{
    size_t bytes = bytes_for(cloud->size * cloud->dimension, cloud->type->size);
    struct batch_view view = {cloud->object
                                  ? full_rows(job, cloud->object)
                                  : job_read(job, job_borrow(job, cloud->host_rows, bytes)),
                              NULL, cloud->count, cloud->size, cloud->dimension};
    bool is_whole = cloud->count == 1 && cloud->longest == cloud->size;
    struct buffer *buffer = is_whole ? NULL : host_buffer(job, 2 * cloud->count, sizeof(int64_t));
    if (!buffer)
        return view;
    int64_t *spans = buffer->copies[HOST];
    for (int64_t c = 0; c < cloud->count; c++) {
        spans[2 * c] = cloud_start(cloud, c);
        spans[2 * c + 1] = spans[2 * c] + cloud_length(cloud, c);
    }
    view.spans = job_read(job, buffer);
    return view;
}

struct kernel reals_kernel(const struct type *type, int64_t work)
{
    return (struct kernel){.constants = {[CLOUD_FLAGS] = type->code == TYPE_FP64 ? CLOUD_FP64 : 0},
                           .work = work};
}

struct kernel cloud_kernel(const struct cloud *cloud, int64_t work)
{
    struct kernel kernel = reals_kernel(cloud->type, work);
    kernel.constants[CLOUD_BOXED_AXES] = cloud_has_boxes(cloud) ? (int)cloud->dimension : 0;
    return kernel;
}

int64_t share_scratch(const struct job *job, struct kernel *kernel, int64_t count, int64_t length,
                      const struct cloud *cloud)
{
    int64_t budget = larger(CLOUD_SCRATCH_ENTRIES, 4 * cloud->size);
    int64_t workers = larger(1, budget / larger(1, length));
    if (job->side == HOST) {
        kernel->workers = (int)smaller(workers, threads_for(kernel->work));
        return kernel->workers;
    }
    kernel->slice_length = larger(kernel->slice_length, divide_up(count, workers));
    return divide_up(count, kernel->slice_length);
}

struct matrix new_full(struct job *job, const struct type *type, int64_t height, int64_t width)
{
    return matrix_new_dense(job, matrix_shape(type, height, width), FULL);
}

void allocate_rows(struct job *job, struct matrix *rows, int64_t entries)
{
    rows->format = SPARSE;
    rows->row_count = rows->height;
    rows->wide = false;
    matrix_allocate_entries(job, rows, entries);
}

struct matrix true_rows(struct job *job, int64_t height, int64_t width, struct buffer *columns,
                        int64_t entries)
{
    struct matrix rows = matrix_shape(NULL, height, width);
    struct matrix truth = matrix_of_value(job, &built_in_types[TYPE_BOOL], &(bool){true});
    rows.format = SPARSE;
    rows.row_count = height;
    rows.wide = false;
    rows.slots = rows.entries = entries;
    rows.starts = job_new(job, height + 1, sizeof(int64_t));
    rows.columns = columns;
    return matrix_with_value(&rows, &truth);
}

static struct object *object_of(struct job *job, const struct matrix *a)
{
    struct object *made = NULL;
    struct matrix stored = matrix_with_columns(job, a, needs_wide_columns(a->width));
    if (!job_ok(job) || !job_check(job, object_new(&made, a->type, a->height, a->width)))
        return NULL;
    if (a->slots > 0) {
        made->by_column = false;
        object_adopt(job, made, &stored);
    }
    return made;
}

void deliver_results(struct job *job, const struct result *results, size_t count)
{
    for (size_t k = 0; k < count; k++)
        *results[k].place = (GrB_Matrix)object_of(job, results[k].matrix);
    for (size_t k = 0; k < count && !job_ok(job); k++)
        GrB_Matrix_free(results[k].place);
}

static GrB_Info wrap(const char *name, GrB_Matrix *points, const struct type *type,
                     const void *array, GrB_Index n, GrB_Index d)
{
    struct object *made;
    CHECK(check_new_object(points, type));
    CHECK(check_real_type(type, "the points"));
    if (n && d)
        CHECK(check_pointer(array, "the array"));
    struct arrays arrays = {
        .type = type,
        .format = FULL,
        .side = HOST,
        .height = n,
        .width = d,
        .parts[PART_VALUES] = {
            .memory = (void *)array,
            .bytes = bytes_for(saturating_product((int64_t)n, (int64_t)d), type->size),
            .lent = true}};
    CHECK(object_for_arrays(&made, &arrays));
    return deliver_object(points, made, object_take_arrays(name, made, &arrays));
}

static GrB_Info wrap_device(GrB_Matrix *points, GrB_Type given, const void *array, GrB_Index n,
                            GrB_Index d, void *stream)
{
    const struct type *type = (const struct type *)given;
    CHECK(check_new_object(points, type));
    CHECK(check_real_type(type, "the points"));
    size_t bytes = bytes_for(saturating_product((int64_t)n, (int64_t)d), type->size);
    weft_dense dense = {given, n, d, {(void *)array, bytes, NULL}, false};
    return weft_matrix_from_dense(points, &dense, stream);
}

GrB_Info weft_cloud_wrap(GrB_Matrix *points, GrB_Type type, const void *array, GrB_Index n,
                         GrB_Index d)
{
    return ENTER(NULL, wrap(__func__, points, (const struct type *)type, array, n, d));
}

GrB_Info weft_cloud_wrap_device(GrB_Matrix *points, GrB_Type type, const void *array, GrB_Index n,
                                GrB_Index d, void *stream)
{
    return ENTER(NULL, wrap_device(points, type, array, n, d, stream));
}
