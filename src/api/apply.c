/* Apply and select. */
#include "api/operations.h"

static GrB_Info begin(struct call *call, const struct request *request, const void *op,
                      enum handle_kind kind, void *a)
{
    CHECK(operation_begin(call, request));
    CHECK(check_handle(op, kind, "the operator"));
    call->op = op;
    return operation_take(&call->a, a, request->rank, "A");
}

static GrB_Info check_binding(struct call *call, const struct binding *binding,
                              const struct type *result)
{
    const struct type *a = operand_type(call->a);
    const struct type *scalar = binding->scalar.type;
    CHECK(binding->first ? check_inputs(call->op, scalar, "x", a, "A")
                         : check_inputs(call->op, a, "A", scalar, "y"));
    call->details = binding;
    return check_result_like_a(call, result);
}

static GrB_Info apply_unary(const struct request *request, GrB_UnaryOp op, void *a)
{
    struct call call;
    struct binding nothing = {0};
    CHECK(begin(&call, request, op, HANDLE_UNARY_OP, a));
    CHECK(check_binding(&call, &nothing, call.op->z));
    return run_call(OP_APPLY, &call);
}

/* A is the second input here, so it is the descriptor's second flag that transposes it. */
static GrB_Info apply_first(const struct request *request, GrB_BinaryOp op,
                            struct scalar_argument x, void *a)
{
    struct call call;
    struct binding binding = {.first = true};
    CHECK(begin(&call, request, op, HANDLE_BINARY_OP, a));
    call.a.transposed = call.b.transposed && request->rank == RANK_MATRIX;
    CHECK(check_scalar(&binding.scalar, NULL, x, call.op->x, "x"));
    CHECK(check_binding(&call, &binding, call.op->z));
    return run_call(OP_APPLY, &call);
}

static GrB_Info apply_second(const struct request *request, const void *op, enum handle_kind kind,
                             void *a, struct scalar_argument y)
{
    struct call call;
    struct binding binding = {0};
    CHECK(begin(&call, request, op, kind, a));
    CHECK(check_scalar(&binding.scalar, NULL, y, call.op->y, "y"));
    CHECK(check_binding(&call, &binding, call.op->z));
    return run_call(OP_APPLY, &call);
}

GrB_Info run_selection(struct call *call, const struct op *op, const struct binding *binding)
{
    call->op = op;
    CHECK(check_cast(&built_in_types[TYPE_BOOL], "a verdict", op->z, "the operator's z"));
    CHECK(check_binding(call, binding, operand_type(call->a)));
    return run_call(OP_SELECT, call);
}

static GrB_Info select_by(const struct request *request, GrB_IndexUnaryOp op, void *a,
                          struct scalar_argument y)
{
    struct call call;
    struct binding binding = {0};
    CHECK(begin(&call, request, op, HANDLE_INDEX_UNARY_OP, a));
    CHECK(check_scalar(&binding.scalar, NULL, y, call.op->y, "y"));
    return run_selection(&call, call.op, &binding);
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_BINARY(Kind, T, x_given, y_given, first, second)                               \
    GrB_Info first(GB_OUTPUT(Kind), GrB_BinaryOp op, T x, GrB_##Kind A, GrB_Descriptor desc)  \
    {                                                                                         \
        return OPERATE(Kind, apply_first, op, x_given, A);                                    \
    }                                                                                         \
    GrB_Info second(GB_OUTPUT(Kind), GrB_BinaryOp op, GrB_##Kind A, T y, GrB_Descriptor desc) \
    {                                                                                         \
        return OPERATE(Kind, apply_second, op, HANDLE_BINARY_OP, A, y_given);                 \
    }

#define DEFINE_INDEXED(Kind, T, y_given, apply, select)                                           \
    GrB_Info apply(GB_OUTPUT(Kind), GrB_IndexUnaryOp op, GrB_##Kind A, T y, GrB_Descriptor desc)  \
    {                                                                                             \
        return OPERATE(Kind, apply_second, op, HANDLE_INDEX_UNARY_OP, A, y_given);                \
    }                                                                                             \
    GrB_Info select(GB_OUTPUT(Kind), GrB_IndexUnaryOp op, GrB_##Kind A, T y, GrB_Descriptor desc) \
    {                                                                                             \
        return OPERATE(Kind, select_by, op, A, y_given);                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define DEFINE_TYPED(Kind, NAME, T, x_at, y_at)                                         \
    DEFINE_BINARY(Kind, T, VALUE_AT(NAME, x_at), VALUE_AT(NAME, y_at),                  \
                  GB_TYPED(Kind##_apply_BinaryOp1st, NAME),                             \
                  GB_TYPED(Kind##_apply_BinaryOp2nd, NAME))                             \
    DEFINE_INDEXED(Kind, T, VALUE_AT(NAME, y_at), GB_TYPED(Kind##_apply_IndexOp, NAME), \
                   GB_TYPED(Kind##_select, NAME))

#define DEFINE_BY_VALUE(Kind, NAME, T) DEFINE_TYPED(Kind, NAME, T, &x, &y)

#define DEFINE_ALL(Kind)                                                                        \
    GrB_Info GrB_##Kind##_apply(GB_OUTPUT(Kind), GrB_UnaryOp op, GrB_##Kind A,                  \
                                GrB_Descriptor desc)                                            \
    {                                                                                           \
        return OPERATE(Kind, apply_unary, op, A);                                               \
    }                                                                                           \
    GB_FOR_EACH_TYPE_WITH(DEFINE_BY_VALUE, Kind)                                                \
    DEFINE_TYPED(Kind, UDT, const void *, x, y)                                                 \
    DEFINE_BINARY(Kind, GrB_Scalar, IN_OBJECT(x), IN_OBJECT(y),                                 \
                  GrB_##Kind##_apply_BinaryOp1st_Scalar, GrB_##Kind##_apply_BinaryOp2nd_Scalar) \
    DEFINE_BINARY(Kind, GrB_Scalar, IN_OBJECT(x), IN_OBJECT(y), GxB_##Kind##_apply_BinaryOp1st, \
                  GxB_##Kind##_apply_BinaryOp2nd)                                               \
    DEFINE_INDEXED(Kind, GrB_Scalar, IN_OBJECT(y), GrB_##Kind##_apply_IndexOp_Scalar,           \
                   GrB_##Kind##_select_Scalar)

DEFINE_ALL(Vector)
DEFINE_ALL(Matrix)
