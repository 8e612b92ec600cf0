/* SpMV, SpMM, SDDMM and the solves. The workspace that a program allocates is always cuSPARSE's own
 * size, so any call can be passed on at the last moment. */
#include "cusparse/descriptors.h"

static const char too_small[] = "Weft is no faster at this size";
static const char mismatched[] = "the shapes do not agree";

/* Measured on an H200 against cuSPARSE 12.6. Measuring the rows and planning take 0.09 ms, which
 * fewer entries do not repay. With many columns both libraries are bound by reading B: on an H100,
 * kron:18 x 128 lost 6%. Operands that are stored by columns must be turned, which only long rows
 * repay. */
static bool repays_spmm(const struct guest_csr *a, const struct guest_dense *b,
                        const struct guest_dense *c)
{
    int64_t mean = a->entries / (a->rows > a->columns ? a->rows : a->columns);
    if (b->by_column || c->by_column)
        return mean >= 16 && b->columns >= 8 && a->entries >= ((int64_t)1 << 26) / b->columns;
    return mean >= 4 && b->columns >= 2 && a->entries >= 1 << 22 &&
           b->columns <= (a->entries >= 1 << 24 ? 256 : 64);
}

/* A wait for scalars on the GPU, and the turning of an operand, must be repaid too. */
static bool repays_sddmm(const struct guest_call *call, const struct guest_dense *a,
                         const struct guest_dense *b, const struct guest_csr *c)
{
    int64_t turned_rows = (a->by_column ? a->rows : 0) + (b->by_column ? 0 : b->columns);
    int64_t least_work = call->scalars_on_device || turned_rows ? 1 << 25 : 1 << 16;
    return c->entries >= least_work / a->columns && c->entries >= 8 * turned_rows;
}

static const char *try_spmm(SPMM_PARAMETERS)
{
    struct guest_call call = {"cusparseSpMM", .alpha = alpha, .beta = beta};
    struct guest_csr sparse;
    struct guest_dense in;
    struct guest_dense out;
    const struct guest_layer *weft;
    if (algorithm != CUSPARSE_SPMM_ALG_DEFAULT && algorithm != CUSPARSE_SPMM_CSR_ALG1 &&
        algorithm != CUSPARSE_SPMM_CSR_ALG2)
        return "the program asks for another algorithm";
    OR_PASS_ON(read_call(&call, handle, type));
    OR_PASS_ON(read_csr(&sparse, a, op_a, type));
    OR_PASS_ON(read_dense(&in, b, op_b, type));
    OR_PASS_ON(read_dense(&out, c, CUSPARSE_OPERATION_NON_TRANSPOSE, type));
    if (sparse.columns != in.rows || sparse.rows != out.rows || in.columns != out.columns)
        return mismatched;
    if (!call.insists && !repays_spmm(&sparse, &in, &out))
        return too_small;
    OR_PASS_ON(find_weft(&weft));
    return weft->multiply_dense(&call, &sparse, &in, &out);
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
    if (!call.insists && !repays_sddmm(&call, &left, &right, &sparse))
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

/* These three are here for the trace alone. */
static const char needs_plan[] = "Weft is faster only with a plan that it keeps";

cusparseStatus_t cusparseSpMV(SPMV_PARAMETERS, void *buffer)
{
    return PASS_ON(SpMV, needs_plan, handle, op_a, alpha, a, x, beta, y, type, algorithm, buffer);
}

cusparseStatus_t cusparseSpSV_solve(SPSV_PARAMETERS)
{
    return PASS_ON(SpSV_solve, needs_plan, handle, op_a, alpha, a, x, y, type, algorithm, plan);
}

cusparseStatus_t cusparseSpSM_solve(SPSM_PARAMETERS)
{
    return PASS_ON(SpSM_solve, needs_plan, handle, op_a, op_b, alpha, a, b, c, type, algorithm,
                   plan);
}
