/* Rows of eWiseAdd, eWiseMult, eWiseUnion, apply, select and reduce. */
#include "everyday.h"

static void add(GrB_Matrix C, GrB_Matrix A, GrB_Matrix B, GrB_Descriptor descriptor)
{
    OK(GrB_Matrix_eWiseAdd_BinaryOp(C, NULL, NULL, GrB_PLUS_FP64, A, B, descriptor));
}

static void multiply(GrB_Matrix C, enum operand a, enum operand b)
{
    OK(GrB_Matrix_eWiseMult_BinaryOp(C, NULL, NULL, GrB_TIMES_FP64, input(a), input(b), NULL));
}

static void time_unions(void)
{
    ROW("add/matrices")
        add(square_result(), input(SKEWED), input(UNIFORM), NULL);
    ROW("add/own-transpose")
        add(square_result(), fresh(SKEWED), fresh(SKEWED), GrB_DESC_T1);
    ROW("add/hypersparse")
        add(updated(HYPERSPARSE), input(HYPERSPARSE), input(HYPERSPARSE), GrB_DESC_T1);
    ROW("add/masked")
        OK(GrB_Matrix_eWiseAdd_BinaryOp(square_result(), input(UNIFORM), NULL, GrB_PLUS_FP64,
                                        input(SKEWED), input(UNIFORM), GrB_DESC_RS));
    ROW_OF(5, "add/tiny-in-place")
        add(updated(SKEWED), updated(SKEWED), input(TINY), NULL);
    ROW("add/full-vectors")
        add(updated(FULL_VECTOR), updated(FULL_VECTOR), input(OTHER_FULL_VECTOR), NULL);
    ROW_OF(20, "add/tiny-vector-in-place")
        add(updated(FULL_VECTOR), updated(FULL_VECTOR), input(TINY_VECTOR), NULL);
    ROW("add/union-with-fillers") {
        GrB_Scalar zero;
        OK(GrB_Scalar_new(&zero, GrB_FP64));
        OK(GrB_Scalar_setElement_FP64(zero, 0));
        OK(GxB_Matrix_eWiseUnion(square_result(), NULL, NULL, GrB_MINUS_FP64, input(SKEWED), zero,
                                 input(UNIFORM), zero, NULL));
        OK(GrB_Scalar_free(&zero));
    }
}

static void time_intersections(void)
{
    ROW("multiply/matrices")
        multiply(square_result(), SKEWED, HUB);
    ROW("multiply/same-pattern")
        multiply(square_result(), SKEWED, SKEWED);
    ROW("multiply/by-rows-and-by-columns")
        multiply(square_result(), SKEWED, BY_COLUMNS);
    ROW_OF(10, "multiply/tiny")
        multiply(square_result(), SKEWED, TINY);
    ROW("multiply/full-vectors")
        multiply(result(GrB_FP64, n, 1), FULL_VECTOR, OTHER_FULL_VECTOR);
    ROW("multiply/sparse-and-full-vectors")
        multiply(result(GrB_FP64, n, 1), SPARSE_VECTOR, FULL_VECTOR);
}

static void time_applies(void)
{
    ROW("apply/negate")
        OK(GrB_Matrix_apply(square_result(), NULL, NULL, GrB_AINV_FP64, input(SKEWED), NULL));
    ROW("apply/in-place")
        OK(GrB_Matrix_apply_BinaryOp2nd_FP64(updated(SKEWED), NULL, NULL, GrB_PLUS_FP64,
                                             updated(SKEWED), 1, NULL));
    ROW("apply/with-casts")
        OK(GrB_Matrix_apply_BinaryOp2nd_FP32(result(GrB_INT16, n, n), NULL, NULL, GrB_TIMES_FP32,
                                             input(SKEWED), 3, NULL));
    ROW("apply/row-index")
        OK(GrB_Matrix_apply_IndexOp_INT64(result(GrB_INT64, n, n), NULL, NULL, GrB_ROWINDEX_INT64,
                                          input(SKEWED), 0, NULL));
    ROW("apply/masked")
        OK(GrB_Matrix_apply(square_result(), input(TINY), NULL, GrB_AINV_FP64, input(SKEWED),
                            GrB_DESC_RS));
    ROW("apply/vector-accumulated")
        OK(GrB_Vector_apply_BinaryOp1st_FP64(updated_vector(FULL_VECTOR), NULL, GrB_PLUS_FP64,
                                             GrB_TIMES_FP64, 2, input_vector(OTHER_FULL_VECTOR),
                                             NULL));
}

static void time_selects(void)
{
    ROW("select/by-value")
        OK(GrB_Matrix_select_FP64(square_result(), NULL, NULL, GrB_VALUEGT_FP64, input(SKEWED), 2,
                                  NULL));
    ROW("select/triangle")
        OK(GrB_Matrix_select_INT64(square_result(), NULL, NULL, GrB_TRIL, input(SKEWED), -1, NULL));
    ROW("select/diagonal")
        OK(GrB_Matrix_select_INT64(square_result(), NULL, NULL, GrB_DIAG, input(SKEWED), 0, NULL));
    ROW("select/few-rows")
        OK(GrB_Matrix_select_INT64(square_result(), NULL, NULL, GrB_ROWLE, input(UNIFORM), BLOCK,
                                   NULL));
    ROW("select/full-vector")
        OK(GrB_Vector_select_FP64(vector_result(n), NULL, NULL, GrB_VALUEEQ_FP64,
                                  input_vector(FULL_VECTOR), 1, NULL));
}

static void sum_rows(GrB_Index size, GrB_Matrix A, GrB_Descriptor descriptor)
{
    OK(GrB_Matrix_reduce_Monoid(vector_result(size), NULL, NULL, GrB_PLUS_MONOID_FP64, A,
                                descriptor));
}

static void time_reductions(void)
{
    double sum;
    bool any;
    ROW("reduce/rows")
        sum_rows(n, input(SKEWED), NULL);
    ROW("reduce/columns")
        sum_rows(n, fresh(SKEWED), GrB_DESC_T0);
    ROW("reduce/columns-of-full")
        sum_rows(BLOCK, fresh(TALL), GrB_DESC_T0);
    ROW("reduce/matrix") {
        OK(GrB_Matrix_reduce_FP64(&sum, NULL, GrB_PLUS_MONOID_FP64, input(SKEWED), NULL));
        note(sum);
    }
    ROW("reduce/vector") {
        OK(GrB_Vector_reduce_FP64(&sum, NULL, GrB_MAX_MONOID_FP64, input_vector(FULL_VECTOR),
                                  NULL));
        note(sum);
    }
    ROW_OF(10, "reduce/early-exit") {
        OK(GrB_Matrix_reduce_BOOL(&any, NULL, GrB_LOR_MONOID_BOOL, input(SKEWED), NULL));
        note(any);
    }
}

void time_entrywise(void)
{
    time_unions();
    time_intersections();
    time_applies();
    time_selects();
    time_reductions();
}
