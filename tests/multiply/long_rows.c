/* Products with a dense operand, where rows span so many shares that the GPU sums their carries in
 * groups. */
#include "support/support.h"

WEFT_SUITE(long_rows);

enum { INNER = 120000, GAPPED_FIRST = 60000, GAPPED_STRIDE = 9001 };

static const int64_t lengths[] = {0, 3, INNER, 0, 70, 33000, 1};

static bool b_has_row(int64_t k, bool has_gaps)
{
    return !has_gaps || (k >= GAPPED_FIRST && k % GAPPED_STRIDE == 0) || k == 2;
}

static GrB_Matrix left_operand(void)
{
    GrB_Matrix A;
    OK(GrB_Matrix_new(&A, GrB_INT64, COUNT_OF(lengths), INNER));
    OK(GrB_Matrix_set_INT32(A, GxB_SPARSE, GxB_SPARSITY_CONTROL));
    for (GrB_Index i = 0; i < COUNT_OF(lengths); i++)
        for (int64_t k = 0; k < lengths[i]; k++)
            OK(GrB_Matrix_setElement_INT64(A, k % 5 + 1, i, (GrB_Index)k));
    return A;
}

static GrB_Matrix right_operand(int64_t width, bool has_gaps)
{
    GrB_Matrix B;
    OK(GrB_Matrix_new(&B, GrB_INT64, INNER, (GrB_Index)width));
    for (int64_t k = 0; k < INNER; k++)
        for (int64_t j = 0; j < width && b_has_row(k, has_gaps); j++)
            OK(GrB_Matrix_setElement_INT64(B, k + j, (GrB_Index)k, (GrB_Index)j));
    OK(GrB_Matrix_set_INT32(B, has_gaps ? GxB_BITMAP : GxB_FULL, GxB_SPARSITY_CONTROL));
    return B;
}

static void check_product(weft_strategy strategy, int64_t width, bool has_gaps, const char *joining)
{
    GrB_Matrix A = left_operand();
    GrB_Matrix B = right_operand(width, has_gaps);
    GrB_Matrix C;
    OK(GrB_Matrix_new(&C, GrB_INT64, COUNT_OF(lengths), (GrB_Index)width));
    OK(weft_set_strategy(strategy));
    OK(GrB_mxm(C, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT64, A, B, NULL));
    check_ran_on_path();
    cr_assert_eq(kernel_ran(joining), on_device());
    for (GrB_Index i = 0; i < COUNT_OF(lengths); i++) {
        for (int64_t j = 0; j < width; j++) {
            int64_t expected = -1;
            int64_t found = -1;
            for (int64_t k = 0; k < lengths[i]; k++)
                if (b_has_row(k, has_gaps))
                    expected = (expected < 0 ? 0 : expected) + (k % 5 + 1) * (k + j);
            GrB_Matrix_extractElement_INT64(&found, C, i, (GrB_Index)j);
            cr_assert_eq(found, expected, "at (%d, %d)", (int)i, (int)j);
        }
    }
    OK(GrB_free(&A));
    OK(GrB_free(&B));
    OK(GrB_free(&C));
}

Test(long_rows, times_a_vector)
{
    check_product(WEFT_STRATEGY_PULL_TILES, 1, false, "join_pulled_carries");
    check_product(WEFT_STRATEGY_PULL_TILES, 1, true, "join_pulled_carries");
}

Test(long_rows, times_a_dense_matrix)
{
    check_product(WEFT_STRATEGY_SPARSE_DENSE, 3, false, "join_dense_carries");
    check_product(WEFT_STRATEGY_SPARSE_DENSE, 3, true, "join_dense_carries");
}
