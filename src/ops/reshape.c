/* Giving a matrix other dimensions. */
#include "common/rearrange.h"
#include "ops/ops.h"
#include "ops/parts.h"

struct change {
    struct object *output;
    struct object *input;
    int64_t height; /* of the stored output */
    int64_t width;
    bool by_column;
};

static GrB_Info run_change(const char *name, job_body *body, struct change change)
{
    if (change.output->by_column) {
        int64_t height = change.height;
        change.height = change.width;
        change.width = height;
    }
    CHECK(object_finish(change.input));
    struct placement placement = {
        .name = name, .objects = {change.input}, .work = change.input->stored.slots};
    return run_placed(&placement, body, &change);
}

static void resize_in(struct job *job, void *context)
{
    const struct change *change = context;
    const struct matrix *a = &change->input->stored;
    int64_t height = smaller(a->height, change->height);
    int64_t width = smaller(a->width, change->width);
    struct region kept = {indices_range(0, 1, height, a->height),
                          indices_range(0, 1, width, a->width)};
    struct region corner = {indices_range(0, 1, height, change->height),
                            indices_range(0, 1, width, change->width)};
    struct matrix c = matrix_extract(job, a, &kept);
    if (!region_is_all(&corner))
        c = matrix_spread(job, &c, &corner);
    object_commit(job, change->output, &c);
}

GrB_Info op_resize(const char *name, struct object *object, int64_t height, int64_t width)
{
    return run_change(name, resize_in, (struct change){object, object, height, width, false});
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

static void reshape_in(struct job *job, void *context)
{
    const struct change *change = context;
    struct matrix c = operand_rows(job, (struct operand){change->input, change->by_column});
    if (change->by_column == change->output->by_column) {
        c = reshaped(job, &c, change->height, change->width);
    } else {
        c = reshaped(job, &c, change->width, change->height);
        c = matrix_transpose(job, &c);
    }
    object_commit(job, change->output, &c);
}

GrB_Info op_reshape(const char *name, struct object *output, struct object *input, bool by_column,
                    int64_t height, int64_t width)
{
    return run_change(name, reshape_in, (struct change){output, input, height, width, by_column});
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
