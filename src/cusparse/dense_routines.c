/* SpMV, SpMM, SDDMM and the solves. The workspace that a program allocates is always cuSPARSE's own
 * size, so any call can be passed on at the last moment. */
#include "cusparse/descriptors.h"

static const char too_small[] = "it is too small for Weft to be faster";
static const char mismatched[] = "the shapes do not agree";

static bool repays_spmm(const struct guest_csr *a, const struct guest_dense *b)
{
    return b->columns >= 8 && a->entries * b->columns >= (int64_t)1 << 28;
}

static bool repays_sddmm(const struct guest_csr *c, const struct guest_dense *a)
{
    return c->entries * a->columns >= 1 << 22;
}

static const char *multiply(const struct guest_call *call, const struct guest_csr *a,
                            const struct guest_dense *b, const struct guest_dense *c)
{
    const struct guest_layer *weft;
    if (a->columns != b->rows || a->rows != c->rows || b->columns != c->columns)
        return mismatched;
    if (!call->insists && !repays_spmm(a, b))
        return too_small;
    OR_PASS_ON(find_weft(&weft));
    return weft->multiply_dense(call, a, b, c);
}

static const char *try_spmv(SPMV_PARAMETERS)
{
    struct guest_call call = {"cusparseSpMV", .alpha = alpha, .beta = beta};
    struct guest_csr sparse;
    struct guest_dense in;
    struct guest_dense out;
    if (algorithm != CUSPARSE_SPMV_ALG_DEFAULT && algorithm != CUSPARSE_SPMV_CSR_ALG1)
        return "the program asks for another algorithm";
    OR_PASS_ON(read_call(&call, handle, type));
    OR_PASS_ON(read_csr(&sparse, a, op_a, type));
    OR_PASS_ON(read_vector(&in, x, type));
    OR_PASS_ON(read_vector(&out, y, type));
    return multiply(&call, &sparse, &in, &out);
}

cusparseStatus_t cusparseSpMV(SPMV_PARAMETERS, void *buffer)
{
    const char *reason = try_spmv(handle, op_a, alpha, a, x, beta, y, type, algorithm);
    return reason
               ? PASS_ON(SpMV, reason, handle, op_a, alpha, a, x, beta, y, type, algorithm, buffer)
               : CUSPARSE_STATUS_SUCCESS;
}

static const char *try_spmm(SPMM_PARAMETERS)
{
    struct guest_call call = {"cusparseSpMM", .alpha = alpha, .beta = beta};
    struct guest_csr sparse;
    struct guest_dense in;
    struct guest_dense out;
    if (algorithm != CUSPARSE_SPMM_ALG_DEFAULT && algorithm != CUSPARSE_SPMM_CSR_ALG1 &&
        algorithm != CUSPARSE_SPMM_CSR_ALG2)
        return "the program asks for another algorithm";
    OR_PASS_ON(read_call(&call, handle, type));
    OR_PASS_ON(read_csr(&sparse, a, op_a, type));
    OR_PASS_ON(read_dense(&in, b, op_b, type));
    OR_PASS_ON(read_dense(&out, c, CUSPARSE_OPERATION_NON_TRANSPOSE, type));
    return multiply(&call, &sparse, &in, &out);
}

cusparseStatus_t cusparseSpMM(SPMM_PARAMETERS, void *buffer)
{
    const char *reason = try_spmm(PRODUCT_ARGUMENTS);
    return reason ? PASS_ON(SpMM, reason, PRODUCT_ARGUMENTS, buffer) : CUSPARSE_STATUS_SUCCESS;
}

static const char *try_sddmm(SDDMM_PARAMETERS, bool only_asks)
{
    struct guest_call call = {"cusparseSDDMM", .alpha = alpha, .beta = beta};
    struct guest_dense left;
    struct guest_dense right;
    struct guest_csr sparse;
    const struct guest_layer *weft;
    if (algorithm != CUSPARSE_SDDMM_ALG_DEFAULT)
        return "the program asks for another algorithm";
    OR_PASS_ON(read_call(&call, handle, type));
    OR_PASS_ON(read_csr(&sparse, c, CUSPARSE_OPERATION_NON_TRANSPOSE, type));
    OR_PASS_ON(read_dense(&left, a, op_a, type));
    OR_PASS_ON(read_dense(&right, b, op_b, type));
    if (left.columns != right.rows || left.rows != sparse.rows || right.columns != sparse.columns)
        return mismatched;
    if (!call.insists && !repays_sddmm(&sparse, &left))
        return too_small;
    OR_PASS_ON(find_weft(&weft));
    return only_asks ? NULL : weft->sample(&call, &left, &right, &sparse);
}

/* cuSPARSE can do without this step, should it get the product after all. */
cusparseStatus_t cusparseSDDMM_preprocess(SDDMM_PARAMETERS, void *buffer)
{
    return try_sddmm(PRODUCT_ARGUMENTS, true)
               ? PASS_ON(SDDMM_preprocess, NULL, PRODUCT_ARGUMENTS, buffer)
               : CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSDDMM(SDDMM_PARAMETERS, void *buffer)
{
    const char *reason = try_sddmm(PRODUCT_ARGUMENTS, false);
    return reason ? PASS_ON(SDDMM, reason, PRODUCT_ARGUMENTS, buffer) : CUSPARSE_STATUS_SUCCESS;
}

static const char needs_plan[] = "Weft's solve needs a plan that is made on the host";

cusparseStatus_t cusparseSpSV_solve(SPSV_PARAMETERS)
{
    return PASS_ON(SpSV_solve, needs_plan, handle, op_a, alpha, a, x, y, type, algorithm, plan);
}

cusparseStatus_t cusparseSpSM_solve(SPSM_PARAMETERS)
{
    return PASS_ON(SpSM_solve, needs_plan, handle, op_a, op_b, alpha, a, b, c, type, algorithm,
                   plan);
}
