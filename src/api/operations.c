/* Checks that the operations share. */
#include "api/operations.h"

GrB_Info operation_begin(struct call *call, const struct request *request)
{
    CHECK(check_object(request->output, request->rank, "the output"));
    return call_begin(call, request->name, request->output, request->mask, request->accum,
                      request->descriptor);
}

GrB_Info operation_take(struct operand *operand, void *object, enum rank rank, const char *what)
{
    operand->object = object;
    operand->transposed &= rank == RANK_MATRIX;
    return check_object(object, rank, what);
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
