/* Sort, top-k, argmin and argmax. */
#include "api/operations.h"
#include "weft/ranking.h"

static GrB_Info check_order(const struct op **checked, GrB_BinaryOp given, struct operand a)
{
    CHECK(check_binary(checked, ALGEBRA(BinaryOp, given), ITS_ADD));
    const struct op *op = *checked;
    if (op->z != &built_in_types[TYPE_BOOL] || op->x != op->y || op->positional)
        return fail(GrB_DOMAIN_MISMATCH,
                    "%s is no order: it must take two values of one type and give GrB_BOOL",
                    op_name(op));
    return check_cast(op->x, "the operator's x", operand_type(a), "A");
}

static GrB_Info check_sorted(struct object *output, enum rank rank, const struct type *type,
                             const struct object *a, const char *what)
{
    if (!output)
        return GrB_SUCCESS;
    CHECK(check_object(output, rank, what));
    if (output->stored.type != type)
        return fail(GrB_DOMAIN_MISMATCH, "%s has the type %s, but it must have %s", what,
                    type_name(output->stored.type), type_name(type));
    return check_result_shape(&(struct call){.output = output}, object_height(a), object_width(a));
}

static GrB_Info sort(const char *name, enum rank rank, void *values, void *origins, GrB_BinaryOp op,
                     void *a, GrB_Descriptor desc)
{
    const struct descriptor *flags;
    struct sorting sorting = {.values = values, .origins = origins};
    struct call call = {.name = name, .details = &sorting};
    if (!values && !origins)
        return fail(GrB_NULL_POINTER, "C and P are both NULL");
    CHECK(check_descriptor(&flags, desc));
    CHECK(operation_take(&call.a, a, rank, "A"));
    CHECK(check_order(&call.op, op, call.a));
    CHECK(check_sorted(values, rank, operand_type(call.a), a, "C"));
    CHECK(check_optional_handle(origins, HANDLE_OBJECT, "P"));
    bool is_unsigned = origins && sorting.origins->stored.type == C_TYPE(UINT64);
    CHECK(check_sorted(origins, rank, is_unsigned ? C_TYPE(UINT64) : C_TYPE(INT64), a, "P"));
    if (values == origins)
        return fail(GrB_NOT_IMPLEMENTED, "C and P are the same object");
    call.a.transposed = rank == RANK_VECTOR || flags->transpose_first;
    return run_call(OP_SORT, &call);
}

GrB_Info GxB_Vector_sort(GrB_Vector C, GrB_Vector P, GrB_BinaryOp op, GrB_Vector A,
                         GrB_Descriptor desc)
{
    return ENTER(C ? C : P, sort(__func__, RANK_VECTOR, C, P, op, A, desc));
}

GrB_Info GxB_Matrix_sort(GrB_Matrix C, GrB_Matrix P, GrB_BinaryOp op, GrB_Matrix A,
                         GrB_Descriptor desc)
{
    return ENTER(C ? C : P, sort(__func__, RANK_MATRIX, C, P, op, A, desc));
}

static GrB_Info keep_top(const struct request *request, GrB_BinaryOp op, void *a, GrB_Index k)
{
    struct call call;
    struct top top = {k > INT64_MAX ? INT64_MAX : (int64_t)k, request->rank == RANK_VECTOR};
    CHECK(operation_begin(&call, request));
    CHECK(operation_take(&call.a, a, request->rank, "A"));
    CHECK(check_order(&call.op, op, call.a));
    CHECK(check_result_like_a(&call, operand_type(call.a)));
    call.details = &top;
    return run_call(OP_TOP, &call);
}

GrB_Info weft_matrix_top_k(GB_OUTPUT(Matrix), GrB_BinaryOp op, GrB_Matrix A, GrB_Index k,
                           GrB_Descriptor desc)
{
    return OPERATE(Matrix, keep_top, op, A, k);
}

GrB_Info weft_vector_top_k(GB_OUTPUT(Vector), GrB_BinaryOp op, GrB_Vector A, GrB_Index k,
                           GrB_Descriptor desc)
{
    return OPERATE(Vector, keep_top, op, A, k);
}

/* For a scalar output, A is a vector, and is read as one row. */
static GrB_Info find_extremes(const struct request *request, void *a, bool greatest)
{
    struct call call;
    bool of_vector = request->rank == RANK_SCALAR;
    CHECK(operation_begin(&call, request));
    CHECK(operation_take(&call.a, a, of_vector ? RANK_VECTOR : RANK_MATRIX, "A"));
    call.a = operand_turned(call.a, of_vector);
    if (widened_half(operand_type(call.a))->code > TYPE_FP64)
        return fail(GrB_DOMAIN_MISMATCH, "A has the type %s, which has no built-in order",
                    type_name(operand_type(call.a)));
    CHECK(check_result(&call, &built_in_types[TYPE_INT64], operand_height(call.a), 1));
    call.details = &greatest;
    return run_call(OP_EXTREMES, &call);
}

GrB_Info weft_matrix_argmin(GB_OUTPUT(Vector), GrB_Matrix A, GrB_Descriptor desc)
{
    return OPERATE(Vector, find_extremes, A, false);
}

GrB_Info weft_matrix_argmax(GB_OUTPUT(Vector), GrB_Matrix A, GrB_Descriptor desc)
{
    return OPERATE(Vector, find_extremes, A, true);
}

GrB_Info weft_vector_argmin(GrB_Scalar index, GrB_Vector v)
{
    return ENTER(index, find_extremes(PLAIN_REQUEST(RANK_SCALAR, index), v, false));
}

GrB_Info weft_vector_argmax(GrB_Scalar index, GrB_Vector v)
{
    return ENTER(index, find_extremes(PLAIN_REQUEST(RANK_SCALAR, index), v, true));
}
