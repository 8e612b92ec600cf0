/* The older GxB_select, whose operators suit any type. Each stands for an index-unary operator. */
#include "api/operations.h"

struct select_op {
    struct handle handle;
    const char *label; /* of the index-unary operator, up to its type */
    enum { BY_POSITION, WITH_ZERO, WITH_THUNK } kind;
};

#define SELECT_OP(name, label, kind)                        \
    GxB_SelectOp name = (GxB_SelectOp) & (struct select_op) \
    {                                                       \
        {HANDLE_SELECT_OP, true, #name, NULL}, label, kind  \
    }

SELECT_OP(GxB_TRIL, "tril", BY_POSITION);
SELECT_OP(GxB_TRIU, "triu", BY_POSITION);
SELECT_OP(GxB_DIAG, "diag", BY_POSITION);
SELECT_OP(GxB_OFFDIAG, "offdiag", BY_POSITION);
SELECT_OP(GxB_NONZERO, "valuene", WITH_ZERO);
SELECT_OP(GxB_EQ_ZERO, "valueeq", WITH_ZERO);
SELECT_OP(GxB_GT_ZERO, "valuegt", WITH_ZERO);
SELECT_OP(GxB_GE_ZERO, "valuege", WITH_ZERO);
SELECT_OP(GxB_LT_ZERO, "valuelt", WITH_ZERO);
SELECT_OP(GxB_LE_ZERO, "valuele", WITH_ZERO);
SELECT_OP(GxB_NE_THUNK, "valuene", WITH_THUNK);
SELECT_OP(GxB_EQ_THUNK, "valueeq", WITH_THUNK);
SELECT_OP(GxB_GT_THUNK, "valuegt", WITH_THUNK);
SELECT_OP(GxB_GE_THUNK, "valuege", WITH_THUNK);
SELECT_OP(GxB_LT_THUNK, "valuelt", WITH_THUNK);
SELECT_OP(GxB_LE_THUNK, "valuele", WITH_THUNK);

static const struct op *for_type(const struct select_op *op, const struct type *type)
{
    char label[32];
    if (type->code == TYPE_USER)
        return NULL;
    (void)snprintf(label, sizeof label, "%s.%s", op->label,
                   type_name(widened_half(type)) + strlen("GrB_"));
    return built_in_labelled(HANDLE_INDEX_UNARY_OP, label);
}

static GrB_Info select_by(const struct request *request, GxB_SelectOp handle, void *a,
                          GrB_Scalar thunk)
{
    struct call call;
    const struct select_op *given = (const struct select_op *)handle;
    CHECK(operation_begin(&call, request));
    CHECK(check_handle(given, HANDLE_SELECT_OP, "the operator"));
    CHECK(operation_take(&call.a, a, request->rank, "A"));
    const struct type *type =
        given->kind == BY_POSITION ? &built_in_types[TYPE_INT64] : operand_type(call.a);
    const struct op *op = for_type(given, type);
    if (!op)
        return fail(GrB_DOMAIN_MISMATCH, "%s cannot compare values of the type %s",
                    given->handle.name, type_name(type));

    struct binding binding = {0};
    bool is_zero = !thunk || given->kind == WITH_ZERO;
    if (!is_zero)
        CHECK(check_scalar(&binding.scalar, &is_zero, IN_OBJECT(thunk), NULL, "the thunk"));
    const built_in_value zero = 0;
    if (is_zero)
        binding.scalar = (struct scalar){type, &zero, NULL};
    return run_selection(&call, op, &binding);
}

GrB_Info GxB_Vector_select(GB_OUTPUT(Vector), GxB_SelectOp op, GrB_Vector A, GrB_Scalar thunk,
                           GrB_Descriptor desc)
{
    return OPERATE(Vector, select_by, op, A, thunk);
}

GrB_Info GxB_Matrix_select(GB_OUTPUT(Matrix), GxB_SelectOp op, GrB_Matrix A, GrB_Scalar thunk,
                           GrB_Descriptor desc)
{
    return OPERATE(Matrix, select_by, op, A, thunk);
}

static GrB_Info any_type(GrB_Type *type, GxB_SelectOp op)
{
    CHECK(check_pointer(type, "type"));
    CHECK(check_handle(op, HANDLE_SELECT_OP, "the operator"));
    *type = NULL;
    return GrB_SUCCESS;
}

GrB_Info GxB_SelectOp_xtype(GrB_Type *type, GxB_SelectOp op)
{
    return ENTER(NULL, any_type(type, op));
}

GrB_Info GxB_SelectOp_ttype(GrB_Type *type, GxB_SelectOp op)
{
    return ENTER(NULL, any_type(type, op));
}
