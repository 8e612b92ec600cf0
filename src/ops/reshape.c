/* Giving a matrix other dimensions. */
#include "base/thresholds.h"
#include "common/structure/rearrange.h"
#include "object/delta.h"
#include "ops/parts.h"
#include "ops/table.h"

/* The new shape, as the output stores it. */
static struct new_shape stored_shape(const struct call *call)
{
    const struct new_shape *given = call->details;
    if (call->output->by_column)
        return (struct new_shape){given->width, given->height, given->by_column};
    return *given;
}

/* Leaves some room to spare, so that a matrix that keeps growing seldom moves. */
static GrB_Info add_empty_rows(struct matrix *a, int64_t height)
{
    size_t needed = bytes_for(height + 1, sizeof(int64_t));
    if (needed > a->starts->bytes)
        CHECK(buffer_grow(a->starts, needed + needed / 16));
    buffer_change(a->starts, HOST);
    int64_t *starts = a->starts->copies[HOST];
    while (a->row_count < height)
        starts[++a->row_count] = a->slots;
    return GrB_SUCCESS;
}

/* A large sparse object that grows a little keeps its arrays, its format and its delta. */
GrB_Info resize_shortcut(const struct call *call)
{
    struct new_shape wanted = stored_shape(call);
    struct matrix *a = &call->output->stored;
    if (!delta_suits(call->output) || wanted.height < a->height || wanted.width < a->width ||
        needs_wide_columns(wanted.width) != needs_wide_columns(a->width))
        return GrB_NO_VALUE;
    if (a->format == SPARSE && wanted.height > a->height) {
        bool is_own =
            a->starts->references == 1 && a->starts->copies[HOST] && !buffer_is_lent(a->starts);
        if (!is_own || wanted.height > smaller(2 * a->height, SPARSE_ROWS_PER_ENTRY * a->slots))
            return GrB_NO_VALUE;
        CHECK(add_empty_rows(a, wanted.height));
    }
    a->height = wanted.height;
    a->width = wanted.width;
    object_drop_transpose(call->output);
    return GrB_SUCCESS;
}

void perform_resize(struct job *job, const struct call *call)
{
    struct new_shape wanted = stored_shape(call);
    const struct matrix *a = &call->a.object->stored;
    int64_t height = smaller(a->height, wanted.height);
    int64_t width = smaller(a->width, wanted.width);
    struct region kept = {indices_range(0, 1, height, a->height),
                          indices_range(0, 1, width, a->width)};
    struct region corner = {indices_range(0, 1, height, wanted.height),
                            indices_range(0, 1, width, wanted.width)};
    struct matrix c = matrix_extract(job, a, &kept);
    if (!region_is_all(&corner))
        c = matrix_spread(job, &c, &corner);
    object_commit(job, call->output, &c);
}

/* Row by row. The entries keep their order, so the build has nothing to sort. */
static struct matrix reshaped(struct job *job, const struct matrix *a, int64_t height,
                              int64_t width)
{
    struct matrix shape = matrix_shape(a->type, height, width);
    if (matrix_is_dense(a)) {
        struct matrix c = *a;
        c.row_count = c.height = height;
        c.width = width;
        c.wide = shape.wide;
        return c;
    }
    struct tuples tuples = {job_new(job, a->slots, sizeof(int64_t)),
                            job_new(job, a->slots, sizeof(int64_t)), true, matrix_value_list(a)};
    struct matrix pattern = matrix_pattern(a);
    struct reshape_arguments k = {job_write(job, tuples.rows), job_write(job, tuples.columns),
                                  (uint64_t)width};
    LAUNCH(job, list_reshaped, &(struct kernel){.a = &pattern}, a->slots, k);
    return matrix_build(job, shape, &tuples, NULL);
}

void perform_reshape(struct job *job, const struct call *call)
{
    struct new_shape wanted = stored_shape(call);
    struct matrix c = operand_rows(job, (struct operand){call->a.object, wanted.by_column});
    if (wanted.by_column == call->output->by_column) {
        c = reshaped(job, &c, wanted.height, wanted.width);
    } else {
        c = reshaped(job, &c, wanted.width, wanted.height);
        c = matrix_transpose(job, &c);
    }
    object_commit(job, call->output, &c);
}

GrB_Info object_new_like(struct object **object, const struct object *model, int64_t height,
                         int64_t width)
{
    bool flips = height != 1 && width != 1 && model->by_column != object_defaults.by_column;
    CHECK(object_new(object, model->stored.type, flips ? width : height, flips ? height : width));
    (*object)->by_column ^= flips;
    (*object)->policy.allowed = model->policy.allowed;
    (*object)->policy.hyper_switch = model->policy.hyper_switch;
    return GrB_SUCCESS;
}
