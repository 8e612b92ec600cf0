/* weft_frontier_loop. */
#include "weft/frontier.h"

#include "api/operations.h"
#include "ops/frontier/frontier.h"

static GrB_Info check_type(const struct object *object, const struct type *type, const char *what)
{
    if (object->stored.type == type)
        return GrB_SUCCESS;
    return fail(GrB_DOMAIN_MISMATCH, "%s has the type %s, but it must have %s", what,
                type_name(object->stored.type), type_name(type));
}

static GrB_Info check_vector(struct object *vector, int64_t size, const char *what)
{
    CHECK(check_object(vector, RANK_VECTOR, what));
    if (!vector->by_column)
        return fail(GrB_INVALID_OBJECT, "%s is a matrix that is stored by row", what);
    if (object_height(vector) == size)
        return GrB_SUCCESS;
    return fail(GrB_DIMENSION_MISMATCH, "%s has the size %" PRId64 ", but A has %" PRId64 " rows",
                what, object_height(vector), size);
}

static GrB_Info check_vectors(const struct frontier_loop *loop)
{
    int64_t size = operand_height(loop->a);
    CHECK(check_vector(loop->values, size, "values"));
    CHECK(check_type(loop->values, loop->add->op->z, "values"));
    CHECK(check_vector(loop->frontier, size, "the frontier"));
    CHECK(check_cast(loop->frontier->stored.type, "the frontier", C_TYPE(BOOL), "true"));
    if (loop->steps) {
        CHECK(check_vector(loop->steps, size, "steps"));
        CHECK(check_type(loop->steps, C_TYPE(INT64), "steps"));
    }
    if (loop->values == loop->frontier || loop->steps == loop->values ||
        loop->steps == loop->frontier)
        return fail(GrB_INVALID_VALUE, "values, steps and the frontier must be different vectors");
    return GrB_SUCCESS;
}

static GrB_Info check_bound(const struct frontier_loop *loop, struct object *bound,
                            const char *what)
{
    struct scalar scalar;
    if (!bound)
        return GrB_SUCCESS;
    if (!loop->accumulates)
        return fail(GrB_INVALID_VALUE, "%s is only for a loop that accumulates", what);
    CHECK(check_scalar(&scalar, NULL, IN_OBJECT((GrB_Scalar)bound), NULL, what));
    return check_type(bound, loop->add->op->z, what);
}

static GrB_Info take_options(struct frontier_loop *loop, const weft_frontier_options *options)
{
    if (options->most_steps < 0)
        return fail(GrB_INVALID_VALUE, "most_steps is %" PRId64 "; 0 stands for no limit",
                    options->most_steps);
    loop->accumulates = options->accumulates;
    loop->first_step = options->first_step;
    loop->most_steps = options->most_steps ? options->most_steps : INT64_MAX;
    loop->limit = (struct object *)options->limit;
    loop->stride = (struct object *)options->stride;
    CHECK(check_bound(loop, loop->limit, "the limit"));
    CHECK(check_bound(loop, loop->stride, "the stride"));
    if (loop->stride && !op_can_fold(loop->multiply))
        return fail(GrB_DOMAIN_MISMATCH,
                    "%s cannot take strides: it must take and give one type, and ignore positions",
                    op_name(loop->multiply));
    return GrB_SUCCESS;
}

static GrB_Info run(struct frontier_loop loop, const struct semiring *semiring, GrB_Matrix a,
                    const weft_frontier_options *options, GrB_Descriptor descriptor)
{
    const struct descriptor *flags;
    CHECK(check_descriptor(&flags, descriptor));
    CHECK(check_handle(semiring, HANDLE_SEMIRING, "the semiring"));
    loop.multiply = semiring->multiply;
    loop.add = semiring->add;
    loop.a.transposed = flags->transpose_second;
    CHECK(operation_take(&loop.a, a, RANK_MATRIX, "A"));
    if (operand_height(loop.a) != operand_width(loop.a))
        return fail(GrB_DIMENSION_MISMATCH, "A is %" PRId64 " x %" PRId64 "; it must be square",
                    object_height(loop.a.object), object_width(loop.a.object));
    CHECK(check_vectors(&loop));
    CHECK(check_inputs(loop.multiply, loop.add->op->z, "values", operand_type(loop.a), "A"));
    CHECK(take_options(&loop, options ? options : &(weft_frontier_options){0}));
    return run_frontier_loop(&loop);
}

GrB_Info weft_frontier_loop(GrB_Vector values, GrB_Vector steps, GrB_Vector frontier,
                            GrB_Semiring semiring, GrB_Matrix A,
                            const weft_frontier_options *options, GrB_Descriptor desc)
{
    struct frontier_loop loop = {__func__, (struct object *)values, (struct object *)steps,
                                 .frontier = (struct object *)frontier};
    return ENTER(values, run(loop, (const struct semiring *)semiring, A, options, desc));
}
