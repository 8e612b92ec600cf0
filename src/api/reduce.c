/* Reductions. */
#include "api/interface.h"
#include "api/operations.h"

/* `made` holds the monoid if there is none but a user's binary operator. */
static GrB_Info check_sum(struct call *call, struct monoid *made, struct algebra_argument given)
{
    const struct op *op;
    CHECK(check_binary(&op, given, ITS_ADD));
    if (!op_can_fold(op))
        return fail(GrB_DOMAIN_MISMATCH,
                    "%s cannot sum: it must take and give one type, and ignore positions",
                    op_name(op));
    if (given.kind != HANDLE_MONOID && !op->handle.built_in && interface->has_quirks)
        return fail(GrB_NOT_IMPLEMENTED, "version 9 cannot sum by %s; make a monoid of it",
                    op_name(op));
    if (given.kind != HANDLE_MONOID)
        *made = monoid_for_folding(op);
    call->add = given.kind == HANDLE_MONOID ? given.handle
                : op->handle.built_in       ? built_in_monoid_of(op)
                                            : made;
    if (!call->add)
        return fail(GrB_NOT_IMPLEMENTED, "%s is not the operator of any monoid", op_name(op));
    return check_cast(op->z, "the monoid", operand_type(call->a), "A");
}

static GrB_Info to_vector(const struct request *request, struct algebra_argument op, GrB_Matrix a)
{
    struct call call;
    struct monoid made;
    CHECK(operation_begin(&call, request));
    CHECK(operation_take(&call.a, a, RANK_MATRIX, "A"));
    CHECK(check_sum(&call, &made, op));
    CHECK(check_result(&call, call.add->op->z, operand_height(call.a), 1));
    return run_call(OP_ROW_SUMS, &call);
}

GrB_Info GrB_Matrix_reduce_Monoid(GB_OUTPUT(Vector), GrB_Monoid op, GrB_Matrix A,
                                  GrB_Descriptor desc)
{
    return OPERATE(Vector, to_vector, ALGEBRA(Monoid, op), A);
}

GrB_Info GrB_Matrix_reduce_BinaryOp(GB_OUTPUT(Vector), GrB_BinaryOp op, GrB_Matrix A,
                                    GrB_Descriptor desc)
{
    return OPERATE(Vector, to_vector, ALGEBRA(BinaryOp, op), A);
}

/* No field of a descriptor bears on a sum of all the entries. */
static GrB_Info to_scalar(const char *name, GrB_Scalar c, GrB_BinaryOp accum,
                          struct algebra_argument op, void *a, enum rank rank, GrB_Descriptor desc)
{
    struct call call;
    struct monoid made;
    CHECK(operation_begin(&call, &(struct request){name, RANK_SCALAR, c, NULL, accum, desc}));
    call.mask_complemented = false;
    CHECK(operation_take(&call.a, a, rank, "A"));
    CHECK(check_sum(&call, &made, op));
    CHECK(check_result_type(&call, call.add->op->z));
    return run_call(OP_SUM, &call);
}

static GrB_Info to_value(const char *name, void *c, const struct type *type, GrB_BinaryOp accum,
                         GrB_Monoid op, void *a, enum rank rank, GrB_Descriptor desc)
{
    struct call call = {.name = name, .accum = (const struct op *)accum};
    struct monoid made;
    CHECK(check_pointer(c, "c"));
    CHECK(check_optional_handle(accum, HANDLE_BINARY_OP, "the accumulator"));
    CHECK(check_optional_handle(desc, HANDLE_DESCRIPTOR, "the descriptor"));
    CHECK(operation_take(&call.a, a, rank, "A"));
    CHECK(check_sum(&call, &made, ALGEBRA(Monoid, op)));
    CHECK(check_c_type(&type, call.add->op->z, "the monoid"));
    CHECK(check_write(type, call.accum, call.add->op->z));
    call.details = &(struct value_place){c, type};
    return run_call(OP_SUM_TO_VALUE, &call);
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_TO_VALUE(Kind, NAME, T)                                                             \
    GrB_Info GB_TYPED(Kind##_reduce, NAME)(T * c, GrB_BinaryOp accum, GrB_Monoid op, GrB_##Kind A, \
                                           GrB_Descriptor desc)                                    \
    {                                                                                              \
        return ENTER(NULL, to_value(__func__, c, C_TYPE(NAME), accum, op, A, RANK_##Kind, desc));  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define DEFINE_TO_SCALAR(Kind, By)                                                             \
    GrB_Info GrB_##Kind##_reduce_##By##_Scalar(GrB_Scalar c, GrB_BinaryOp accum, GrB_##By op,  \
                                               GrB_##Kind A, GrB_Descriptor desc)              \
    {                                                                                          \
        return ENTER(c, to_scalar(__func__, c, accum, ALGEBRA(By, op), A, RANK_##Kind, desc)); \
    }

GB_FOR_EACH_TYPE_WITH(DEFINE_TO_VALUE, Vector)
GB_FOR_EACH_TYPE_WITH(DEFINE_TO_VALUE, Matrix)
DEFINE_TO_VALUE(Vector, UDT, void)
DEFINE_TO_VALUE(Matrix, UDT, void)
DEFINE_TO_SCALAR(Vector, Monoid)
DEFINE_TO_SCALAR(Matrix, Monoid)
DEFINE_TO_SCALAR(Vector, BinaryOp)
DEFINE_TO_SCALAR(Matrix, BinaryOp)
