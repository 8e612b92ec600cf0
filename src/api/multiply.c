/* GrB_mxm, GrB_mxv and GrB_vxm. */
#include "ops/multiply/multiply.h"

#include "GraphBLAS.h"
#include "api/entry.h"

/* The arguments of all three. A vector is a column. */
struct multiplication {
    void *output;
    void *mask;
    GrB_BinaryOp accum;
    GrB_Semiring semiring;
    void *a;
    void *b;
    GrB_Descriptor descriptor;
};

static GrB_Info begin(struct call *call, const char *name, struct multiplication given,
                      const char *a_name, const char *b_name)
{
    CHECK(call_begin(call, name, given.output, given.mask, given.accum, given.descriptor));
    CHECK(check_handle(given.semiring, HANDLE_SEMIRING, "the semiring"));
    CHECK(call_take_operand(&call->a, given.a, a_name));
    CHECK(call_take_operand(&call->b, given.b, b_name));
    const struct semiring *semiring = (const struct semiring *)given.semiring;
    const struct op *op = call->op = semiring->multiply;
    call->add = semiring->add;
    if (op->reads_x)
        CHECK(check_cast(op->x, "the multiply's x", call->a.object->stored.type, a_name));
    if (op->reads_y)
        CHECK(check_cast(op->y, "the multiply's y", call->b.object->stored.type, b_name));
    return check_result_type(call, op->z);
}

static GrB_Info check_inner_sizes(const struct call *call, const char *a_name, const char *b_name)
{
    if (operand_width(call->a) == operand_height(call->b))
        return GrB_SUCCESS;
    return fail(GrB_DIMENSION_MISMATCH,
                "%s%s is %lld x %lld and %s%s is %lld x %lld; the inner sizes must match", a_name,
                call->a.transposed ? "'" : "", (long long)operand_height(call->a),
                (long long)operand_width(call->a), b_name, call->b.transposed ? "'" : "",
                (long long)operand_height(call->b), (long long)operand_width(call->b));
}

static GrB_Info mxm(struct multiplication given)
{
    struct call call;
    CHECK(begin(&call, "GrB_mxm", given, "A", "B"));
    CHECK(check_inner_sizes(&call, "A", "B"));
    CHECK(check_result_shape(&call, operand_height(call.a), operand_width(call.b)));
    return op_multiply(&call);
}

static GrB_Info mxv(struct multiplication given)
{
    struct call call;
    CHECK(begin(&call, "GrB_mxv", given, "A", "u"));
    call.b.transposed = false;
    CHECK(check_inner_sizes(&call, "A", "u"));
    CHECK(check_result_shape(&call, operand_height(call.a), operand_width(call.b)));
    return op_multiply(&call);
}

static GrB_Info vxm(struct multiplication given)
{
    struct call call;
    CHECK(begin(&call, "GrB_vxm", given, "u", "A"));
    call.a.transposed = true;
    CHECK(check_inner_sizes(&call, "u", "A"));
    CHECK(check_result_shape(&call, operand_width(call.b), operand_height(call.a)));
    return op_multiply_into_transpose(&call);
}

GrB_Info GrB_mxm(GrB_Matrix C, GrB_Matrix Mask, GrB_BinaryOp accum, GrB_Semiring semiring,
                 GrB_Matrix A, GrB_Matrix B, GrB_Descriptor desc)
{
    return ENTER(C, mxm((struct multiplication){C, Mask, accum, semiring, A, B, desc}));
}

GrB_Info GrB_mxv(GrB_Vector w, GrB_Vector mask, GrB_BinaryOp accum, GrB_Semiring semiring,
                 GrB_Matrix A, GrB_Vector u, GrB_Descriptor desc)
{
    return ENTER(w, mxv((struct multiplication){w, mask, accum, semiring, A, u, desc}));
}

GrB_Info GrB_vxm(GrB_Vector w, GrB_Vector mask, GrB_BinaryOp accum, GrB_Semiring semiring,
                 GrB_Vector u, GrB_Matrix A, GrB_Descriptor desc)
{
    return ENTER(w, vxm((struct multiplication){w, mask, accum, semiring, u, A, desc}));
}
