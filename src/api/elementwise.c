/* eWiseAdd, eWiseMult, eWiseUnion and transpose. */
#include "api/operations.h"

static GrB_Info check_pair(struct call *call, const struct request *request,
                           struct algebra_argument op, enum semiring_part part, void *a, void *b)
{
    CHECK(operation_begin_pair(call, request, op, part, a, b));
    int64_t height = operand_height(call->a);
    int64_t width = operand_width(call->a);
    if (operand_height(call->b) != height || operand_width(call->b) != width)
        return fail(GrB_DIMENSION_MISMATCH,
                    "A is %" PRId64 " x %" PRId64 " and B is %" PRId64 " x %" PRId64
                    "; their shapes must match",
                    height, width, operand_height(call->b), operand_width(call->b));
    return check_result(call, call->op->z, height, width);
}

static GrB_Info add(const struct request *request, struct algebra_argument op, void *a, void *b)
{
    struct call call;
    CHECK(check_pair(&call, request, op, ITS_ADD, a, b));
    CHECK(check_cast(call.op->z, "the operator's z", operand_type(call.a), "A"));
    CHECK(check_cast(call.op->z, "the operator's z", operand_type(call.b), "B"));
    return run_call(OP_ADD, &call);
}

static GrB_Info multiply(const struct request *request, struct algebra_argument op, void *a,
                         void *b)
{
    struct call call;
    CHECK(check_pair(&call, request, op, ITS_MULTIPLY, a, b));
    return run_call(OP_INTERSECT, &call);
}

static GrB_Info unite(const struct request *request, GrB_BinaryOp op, void *a, GrB_Scalar alpha,
                      void *b, GrB_Scalar beta)
{
    struct call call;
    struct scalar fillers[2];
    CHECK(check_pair(&call, request, ALGEBRA(BinaryOp, op), ITS_ADD, a, b));
    CHECK(check_scalar(&fillers[0], NULL, IN_OBJECT(alpha), NULL, "alpha"));
    CHECK(check_scalar(&fillers[1], NULL, IN_OBJECT(beta), NULL, "beta"));
    CHECK(check_inputs(call.op, fillers[0].type, "alpha", fillers[1].type, "beta"));
    call.details = fillers;
    return run_call(OP_UNION, &call);
}

static GrB_Info transpose(const struct request *request, GrB_Matrix a)
{
    struct call call;
    CHECK(operation_begin(&call, request));
    CHECK(operation_take(&call.a, a, RANK_MATRIX, "A"));
    call.a = operand_turned(call.a, true);
    CHECK(check_result_like_a(&call, operand_type(call.a)));
    return run_call(OP_COPY, &call);
}

#define DEFINE_PAIR(Kind, By, name, function)                                                     \
    GrB_Info GrB_##Kind##_##name##_##By(GB_OUTPUT(Kind), GrB_##By op, GrB_##Kind A, GrB_##Kind B, \
                                        GrB_Descriptor desc)                                      \
    {                                                                                             \
        return OPERATE(Kind, function, ALGEBRA(By, op), A, B);                                    \
    }

#define DEFINE_PAIRS(Kind, name, function)      \
    DEFINE_PAIR(Kind, BinaryOp, name, function) \
    DEFINE_PAIR(Kind, Monoid, name, function)   \
    DEFINE_PAIR(Kind, Semiring, name, function)

DEFINE_PAIRS(Vector, eWiseAdd, add)
DEFINE_PAIRS(Matrix, eWiseAdd, add)
DEFINE_PAIRS(Vector, eWiseMult, multiply)
DEFINE_PAIRS(Matrix, eWiseMult, multiply)

GrB_Info GxB_Vector_eWiseUnion(GB_OUTPUT(Vector), GrB_BinaryOp op, GrB_Vector A, GrB_Scalar alpha,
                               GrB_Vector B, GrB_Scalar beta, GrB_Descriptor desc)
{
    return OPERATE(Vector, unite, op, A, alpha, B, beta);
}

GrB_Info GxB_Matrix_eWiseUnion(GB_OUTPUT(Matrix), GrB_BinaryOp op, GrB_Matrix A, GrB_Scalar alpha,
                               GrB_Matrix B, GrB_Scalar beta, GrB_Descriptor desc)
{
    return OPERATE(Matrix, unite, op, A, alpha, B, beta);
}

GrB_Info GrB_transpose(GB_OUTPUT(Matrix), GrB_Matrix A, GrB_Descriptor desc)
{
    return OPERATE(Matrix, transpose, A);
}
