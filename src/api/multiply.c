/* GrB_mxm, GrB_mxv, GrB_vxm, weft_mxm_reduce and weft_mxm_full. */
#include "api/operations.h"
#include "weft/fused.h"

/* An operand as it was given. A vector is a column. */
struct factor {
    void *object;
    enum rank rank;
    const char *name;
};

static GrB_Info take_factors(struct call *call, GrB_Semiring given, struct factor a,
                             struct factor b)
{
    CHECK(check_handle(given, HANDLE_SEMIRING, "the semiring"));
    CHECK(operation_take(&call->a, a.object, a.rank, a.name));
    CHECK(operation_take(&call->b, b.object, b.rank, b.name));
    const struct semiring *semiring = (const struct semiring *)given;
    call->op = semiring->multiply;
    call->add = semiring->add;
    call->a.transposed |= a.rank == RANK_VECTOR;
    CHECK(check_inputs(call->op, operand_type(call->a), a.name, operand_type(call->b), b.name));
    if (operand_width(call->a) == operand_height(call->b))
        return GrB_SUCCESS;
    return fail(GrB_DIMENSION_MISMATCH,
                "%s%s is %lld x %lld and %s%s is %lld x %lld; the inner sizes must match", a.name,
                call->a.transposed ? "'" : "", (long long)operand_height(call->a),
                (long long)operand_width(call->a), b.name, call->b.transposed ? "'" : "",
                (long long)operand_height(call->b), (long long)operand_width(call->b));
}

static GrB_Info multiply(const struct request *request, GrB_Semiring semiring, struct factor a,
                         struct factor b)
{
    struct call call;
    CHECK(operation_begin(&call, request));
    CHECK(take_factors(&call, semiring, a, b));
    if (a.rank == RANK_VECTOR) {
        CHECK(check_result(&call, call.op->z, operand_width(call.b), 1));
        return run_call(OP_MULTIPLY_TRANSPOSED, &call);
    }
    CHECK(check_result(&call, call.op->z, operand_height(call.a), operand_width(call.b)));
    return run_call(OP_MULTIPLY, &call);
}

#define MATRIX(A) ((struct factor){A, RANK_MATRIX, #A})
#define VECTOR(u) ((struct factor){u, RANK_VECTOR, #u})

GrB_Info GrB_mxm(GB_OUTPUT(Matrix), GrB_Semiring semiring, GrB_Matrix A, GrB_Matrix B,
                 GrB_Descriptor desc)
{
    return OPERATE(Matrix, multiply, semiring, MATRIX(A), MATRIX(B));
}

GrB_Info GrB_mxv(GB_OUTPUT(Vector), GrB_Semiring semiring, GrB_Matrix A, GrB_Vector u,
                 GrB_Descriptor desc)
{
    return OPERATE(Vector, multiply, semiring, MATRIX(A), VECTOR(u));
}

GrB_Info GrB_vxm(GB_OUTPUT(Vector), GrB_Semiring semiring, GrB_Vector u, GrB_Matrix A,
                 GrB_Descriptor desc)
{
    return OPERATE(Vector, multiply, semiring, VECTOR(u), MATRIX(A));
}

static GrB_Info multiply_and_reduce(const struct request *request, const struct monoid *total,
                                    GrB_Semiring semiring, struct factor a, struct factor b)
{
    struct call call;
    CHECK(operation_begin(&call, request));
    CHECK(check_handle(total, HANDLE_MONOID, "the monoid"));
    CHECK(take_factors(&call, semiring, a, b));
    CHECK(check_cast(total->op->z, "the monoid", call.op->z, "the product"));
    CHECK(check_result_type(&call, total->op->z));
    CHECK(check_mask_shape(&call, operand_height(call.a), operand_width(call.b)));
    call.details = total;
    return run_call(OP_SUMMED_PRODUCT, &call);
}

GrB_Info weft_mxm_reduce(GrB_Scalar s, GrB_BinaryOp accum, GrB_Monoid total, GrB_Matrix Mask,
                         GrB_Semiring semiring, GrB_Matrix A, GrB_Matrix B, GrB_Descriptor desc)
{
    struct request request = {__func__, RANK_SCALAR, s, Mask, accum, desc};
    return ENTER(s, multiply_and_reduce(&request, (const struct monoid *)total, semiring, MATRIX(A),
                                        MATRIX(B)));
}

static GrB_Info multiply_and_fill(const struct request *request, GrB_Semiring semiring,
                                  struct factor a, struct factor b)
{
    struct call call;
    CHECK(operation_begin(&call, request));
    CHECK(take_factors(&call, semiring, a, b));
    CHECK(check_result(&call, call.op->z, operand_height(call.a), operand_width(call.b)));
    call.mask_complemented = false;
    return run_call(OP_FULL_PRODUCT, &call);
}

GrB_Info weft_mxm_full(GrB_Matrix C, GrB_Semiring semiring, GrB_Matrix A, GrB_Matrix B,
                       GrB_Descriptor desc)
{
    struct request request = {__func__, RANK_MATRIX, C, NULL, NULL, desc};
    return ENTER(C, multiply_and_fill(&request, semiring, MATRIX(A), MATRIX(B)));
}
