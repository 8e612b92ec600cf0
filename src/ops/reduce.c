/* Reductions. The sums of the rows are a product with a vector that has every entry. */
#include "base/text.h"
#include "ops/multiply/multiply.h"
#include "ops/ops.h"
#include "ops/parts.h"

static struct matrix compute_sum(struct computation *computation)
{
    const struct call *call = computation->call;
    return matrix_reduce(computation->job, &call->a.object->stored, call->add);
}

GrB_Info op_reduce_to_scalar(const struct call *call)
{
    return run_call(call, compute_sum, NULL);
}

struct value_reduction {
    const struct call *call;
    void *value;
    const struct type *type;
};

static void reduce_at_once(struct job *job, const struct value_reduction *reduction)
{
    const struct monoid *add = reduction->call->add;
    _Alignas(max_align_t) char sum[add->op->z->size];
    bool exists = matrix_sum_into(job, sum, &reduction->call->a.object->stored, add);
    if (job_ok(job))
        cast_value(reduction->value, reduction->type, exists ? sum : add->identity, add->op->z);
}

static void reduce_through_buffers(struct job *job, const struct value_reduction *reduction)
{
    const struct call *call = reduction->call;
    const struct matrix *a = &call->a.object->stored;
    struct matrix sum = a->entries ? matrix_reduce(job, a, call->add) : (struct matrix){0};
    uint8_t exists = a->entries != 0;
    if (a->entries == UNKNOWN)
        job_fetch(job, &exists, sum.present, 0, 1);
    sum = exists ? matrix_iso_value(&sum)
                 : matrix_of_value(job, call->add->op->z, call->add->identity);
    if (call->accum) {
        struct matrix before = matrix_of_value(job, reduction->type, reduction->value);
        sum = matrix_apply(job, &before, (struct turned_op){.op = call->accum}, &sum);
    }
    /* Once the value is at home, the cast needs no kernel. */
    const void *at_home = job_read_at_home(job, sum.values);
    if (at_home)
        cast_value(reduction->value, reduction->type, at_home, sum.type);
}

/* An accumulator may have only text, so it takes a kernel, and that takes buffers. */
static void reduce_to_value(struct job *job, void *context)
{
    const struct value_reduction *reduction = context;
    const struct call *call = reduction->call;
    if (!call->accum && matrix_sums_at_once(job, &call->a.object->stored))
        reduce_at_once(job, reduction);
    else
        reduce_through_buffers(job, reduction);
}

GrB_Info op_reduce_to_value(const struct call *call, void *value, const struct type *type)
{
    struct object *a = call->a.object;
    CHECK(object_finish(a));
    struct placement placement = {.name = call->name, .objects = {a}, .work = a->stored.slots};
    return run_placed(&placement, reduce_to_value, &(struct value_reduction){call, value, type});
}

/* FIRST for a user's type. A function cannot know the type's size, so that is its y. */
static void copy_sized(void *z, const void *x, const uint64_t *size)
{
    memcpy(z, x, *size);
}

static GrB_Info first_on_users_type(struct op **op, const struct type *type)
{
    struct text text = {0};
    if (type_has_text(type))
        text_printf(&text,
                    "void weft_first(%1$s *z, const %1$s *x, const uint64_t *y) { *z = *x; }",
                    type->source.name);
    struct op model = {.handle.kind = HANDLE_BINARY_OP,
                       .shape = SHAPE_BINARY,
                       .z = type,
                       .x = type,
                       .y = &built_in_types[TYPE_UINT64],
                       .function = (any_function *)copy_sized,
                       .source = {"weft_first", text.chars, 0}};
    GrB_Info info = text.failed ? fail(GrB_OUT_OF_MEMORY, "out of memory") : op_new(op, &model);
    text_free(&text);
    return info;
}

static GrB_Info fill_vector(struct object *vector, uint64_t number)
{
    struct job job;
    job_begin(&job, HOST);
    struct matrix value = matrix_of_value(&job, vector->stored.type, &number);
    struct matrix all = matrix_everywhere(1, vector->stored.width);
    all = all.slots ? matrix_with_value(&all, &value) : matrix_empty(&job, vector->stored);
    object_adopt(&job, vector, &all);
    return job_end(&job);
}

GrB_Info op_reduce_to_vector(const struct call *call)
{
    const struct type *type = call->add->op->z;
    const GrB_BinaryOp firsts[] = OPS_BY_TYPE(FIRST);
    struct object sizes = {
        .stored = matrix_shape(&built_in_types[TYPE_UINT64], 1, operand_width(call->a)),
        .by_column = true};
    struct op *made = NULL;
    GrB_Info info = GrB_SUCCESS;
    if (type->code >= TYPE_USER)
        TRY(first_on_users_type(&made, type));
    TRY(fill_vector(&sizes, type->size));
    struct call product = *call;
    product.op = made ? made : (const struct op *)firsts[type->code];
    product.b = (struct operand){&sizes, false};
    info = op_multiply(&product);
done:
    object_drop_transpose(&sizes);
    matrix_release(&sizes.stored);
    if (made)
        op_free(made);
    return info;
}
