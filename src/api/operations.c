/* Checks that the operations share. */
#include "api/operations.h"

#include "ops/distributed/team.h"

GrB_Info operation_begin(struct call *call, const struct request *request)
{
    const struct descriptor *flags;
    if (is_distributed(request->output) || is_distributed(request->mask))
        team_expect_call();
    CHECK(check_any_object(request->output, request->rank, "the output"));
    if (request->mask)
        CHECK(check_any_handle(request->mask, HANDLE_OBJECT, "the mask"));
    CHECK(check_optional_handle(request->accum, HANDLE_BINARY_OP, "the accumulator"));
    CHECK(check_descriptor(&flags, request->descriptor));
    *call = (struct call){.name = request->name,
                          .output = request->output,
                          .mask.object = request->mask,
                          .mask_structural = flags->mask_structural,
                          .mask_complemented = flags->mask_complemented,
                          .replace = flags->replace,
                          .accum = (const struct op *)request->accum,
                          .a.transposed = flags->transpose_first,
                          .b.transposed = flags->transpose_second};
    if (request->mask && !flags->mask_structural)
        return check_cast(&built_in_types[TYPE_BOOL], "a mask's values",
                          call->mask.object->stored.type, "the mask");
    return GrB_SUCCESS;
}

GrB_Info operation_take(struct operand *operand, void *object, enum rank rank, const char *what)
{
    operand->object = object;
    operand->transposed &= rank == RANK_MATRIX;
    if (is_distributed(object))
        team_expect_call();
    return check_any_object(object, rank, what);
}

GrB_Info check_write(const struct type *stored, const struct op *accum, const struct type *type)
{
    CHECK(check_cast(stored, "the output", type, "the result"));
    if (!accum)
        return GrB_SUCCESS;
    CHECK(check_cast(accum->x, "the accumulator's x", stored, "the output"));
    CHECK(check_cast(accum->y, "the accumulator's y", type, "the result"));
    return check_cast(stored, "the output", accum->z, "the accumulator's z");
}

GrB_Info check_result_type(const struct call *call, const struct type *type)
{
    return check_write(call->output->stored.type, call->accum, type);
}

static GrB_Info check_shape(struct operand operand, const char *what, int64_t height, int64_t width)
{
    if (operand_height(operand) == height && operand_width(operand) == width)
        return GrB_SUCCESS;
    return fail(GrB_DIMENSION_MISMATCH, "%s is %lld x %lld, but the result is %lld x %lld", what,
                (long long)operand_height(operand), (long long)operand_width(operand),
                (long long)height, (long long)width);
}

GrB_Info check_result_shape(const struct call *call, int64_t height, int64_t width)
{
    CHECK(check_shape((struct operand){call->output, false}, "the output", height, width));
    return check_mask_shape(call, height, width);
}

GrB_Info check_mask_shape(const struct call *call, int64_t height, int64_t width)
{
    return call->mask.object ? check_shape(call->mask, "the mask", height, width) : GrB_SUCCESS;
}

GrB_Info check_result(const struct call *call, const struct type *type, int64_t height,
                      int64_t width)
{
    CHECK(check_result_type(call, type));
    return check_result_shape(call, height, width);
}

GrB_Info check_result_like_a(const struct call *call, const struct type *type)
{
    return check_result(call, type, operand_height(call->a), operand_width(call->a));
}

GrB_Info check_inputs(const struct op *op, const struct type *x, const char *x_what,
                      const struct type *y, const char *y_what)
{
    CHECK(check_cast(op->reads_x ? op->x : NULL, "the operator's x", x, x_what));
    return check_cast(op->reads_y ? op->y : NULL, "the operator's y", y, y_what);
}

GrB_Info check_binary(const struct op **op, struct algebra_argument given, enum semiring_part part)
{
    CHECK(check_handle(given.handle, given.kind, "the operator"));
    const struct semiring *semiring = given.handle;
    const struct monoid *monoid = given.handle;
    if (given.kind == HANDLE_SEMIRING)
        *op = part == ITS_ADD ? semiring->add->op : semiring->multiply;
    else
        *op = given.kind == HANDLE_MONOID ? monoid->op : given.handle;
    return GrB_SUCCESS;
}

GrB_Info operation_begin_pair(struct call *call, const struct request *request,
                              struct algebra_argument op, enum semiring_part part, void *a, void *b)
{
    CHECK(operation_begin(call, request));
    CHECK(check_binary(&call->op, op, part));
    CHECK(operation_take(&call->a, a, request->rank, "A"));
    CHECK(operation_take(&call->b, b, request->rank, "B"));
    return check_inputs(call->op, operand_type(call->a), "A", operand_type(call->b), "B");
}

GrB_Info check_scalar(struct scalar *scalar, bool *is_empty, struct scalar_argument given,
                      const struct type *expected, const char *what)
{
    if (!given.is_object) {
        *scalar = (struct scalar){given.type, given.value, NULL};
        CHECK(check_pointer(given.value, what));
        return given.type ? GrB_SUCCESS : check_c_type(&scalar->type, expected, what);
    }
    struct object *object = (struct object *)given.object;
    int64_t entries;
    CHECK(check_object(object, RANK_SCALAR, what));
    CHECK(object_count(object, &entries));
    *scalar = (struct scalar){object->stored.type, NULL, object};
    if (is_empty)
        *is_empty = entries == 0;
    return entries || is_empty ? GrB_SUCCESS : fail(GrB_EMPTY_OBJECT, "%s is empty", what);
}
