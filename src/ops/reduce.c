/* Reductions. The sums of the rows are a product with a vector that has every entry. */
#include "base/text.h"
#include "object/trial.h"
#include "ops/streaming/streaming.h"
#include "ops/table.h"

static struct matrix terms_of(struct job *job, const struct call *call)
{
    const struct matrix *a = &call->a.object->stored;
    return job->streams ? sum_streamed(job, a, call->add) : *a;
}

struct matrix compute_sum(struct computation *computation)
{
    struct matrix terms = terms_of(computation->job, computation->call);
    return matrix_reduce(computation->job, &terms, computation->call->add);
}

/* An accumulator may have only text, so it takes a kernel. */
struct accumulation {
    const struct call *call;
    const void *sum;
};

static void accumulate_value(struct job *job, void *context)
{
    const struct accumulation *accumulation = context;
    const struct call *call = accumulation->call;
    const struct value_place *place = call->details;
    struct matrix before = matrix_of_value(job, place->type, place->value);
    struct matrix term = matrix_of_value(job, call->add->op->z, accumulation->sum);
    struct matrix after = matrix_apply(job, &before, (struct turned_op){.op = call->accum}, &term);
    const void *at_home = job_read_at_home(job, after.values);
    if (at_home)
        cast_value(place->value, place->type, at_home, after.type);
}

void perform_sum_to_value(struct job *job, const struct call *call)
{
    const struct value_place *place = call->details;
    const struct type *type = call->add->op->z;
    built_in_value small;
    void *room = type->size <= sizeof small ? &small : host_array(job, 1, type->size);
    struct matrix terms = terms_of(job, call);
    const void *sum = matrix_sum_into(job, room, &terms, call->add) ? room : call->add->identity;
    /* Both values are on the host, so the GPU is spared three copies and a launch. */
    if (call->accum && call->accum->function)
        do_at_home(job, accumulate_value, &(struct accumulation){call, sum});
    else if (call->accum)
        accumulate_value(job, &(struct accumulation){call, sum});
    else if (job_ok(job))
        cast_value(place->value, place->type, sum, type);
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

/* The call as a product with `sizes`, which becomes a vector with every entry but no value yet. */
static struct call as_product(const struct call *call, struct object *sizes)
{
    *sizes =
        (struct object){.stored = matrix_everywhere(1, operand_width(call->a)), .by_column = true};
    struct call product = *call;
    product.b = (struct operand){sizes, false};
    return product;
}

int64_t row_sums_work(const struct call *call)
{
    struct object sizes;
    struct call product = as_product(call, &sizes);
    return multiply_work(&product);
}

struct matrix compute_row_sums(struct computation *computation)
{
    struct job *job = computation->job;
    const struct call *call = computation->call;
    const struct type *type = call->add->op->z;
    const GrB_BinaryOp firsts[] = OPS_BY_TYPE(FIRST);
    struct object sizes;
    struct call product = as_product(call, &sizes);
    struct matrix size =
        matrix_of_value(job, &built_in_types[TYPE_UINT64], &(uint64_t){type->size});
    struct op *made = NULL;
    if (!job_ok(job) ||
        (type->code >= TYPE_USER && !job_check(job, first_on_users_type(&made, type))))
        return matrix_shape(type, 0, 0);
    sizes.stored = matrix_with_value(&sizes.stored, &size);
    product.op = made ? made : (const struct op *)firsts[type->code];
    computation->call = &product;
    struct matrix t = compute_product(computation);
    computation->call = call;
    object_drop_transpose(&sizes);
    if (made)
        op_free(made);
    return t;
}
