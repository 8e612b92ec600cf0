/* weft_mxm_reduce and weft_mxm_full, against GrB_mxm followed by a reduce or an assign. */
#include "support/allocator.h"

#include <math.h>

COUNTED_SUITE(fused);

static GrB_Matrix random_matrix(GrB_Index height, GrB_Index width, int entries, uint64_t seed)
{
    struct random random = {seed};
    GrB_Matrix A;
    OK(GrB_Matrix_new(&A, GrB_INT64, height, width));
    for (int k = 0; k < entries; k++)
        OK(GrB_Matrix_setElement_INT64(A, random_between(&random, 0, 9),
                                       random_below(&random, height),
                                       random_below(&random, width)));
    return A;
}

static void check_sum(GrB_Matrix M, GrB_Semiring semiring, GrB_Matrix A, GrB_Matrix B,
                      GrB_Descriptor desc)
{
    GrB_Index height, width;
    GrB_Matrix C;
    GrB_Scalar s;
    int64_t expected = 5;
    int64_t actual;
    OK(GrB_Matrix_nrows(&height, A));
    OK(GrB_Matrix_ncols(&width, B));
    OK(GrB_Matrix_new(&C, GrB_INT64, height, width));
    OK(GrB_mxm(C, M, NULL, semiring, A, B, desc));
    OK(GrB_Matrix_reduce_INT64(&expected, GrB_PLUS_INT64, GrB_PLUS_MONOID_INT64, C, NULL));
    OK(GrB_Scalar_new(&s, GrB_INT64));
    OK(GrB_Scalar_setElement_INT64(s, 5));
    OK(weft_mxm_reduce(s, GrB_PLUS_INT64, GrB_PLUS_MONOID_INT64, M, semiring, A, B, desc));
    check_ran_on_path();
    OK(GrB_Scalar_extractElement_INT64(&actual, s));
    cr_assert_eq(actual, expected);
    GrB_free(&C);
    GrB_free(&s);
}

Test(fused, agrees_with_two_calls_under_every_kind_of_mask)
{
    GrB_Matrix A = random_matrix(60, 60, 400, 1);
    GrB_Matrix M = random_matrix(60, 60, 500, 2);
    const GrB_Descriptor descriptors[] = {NULL, GrB_DESC_S, GrB_DESC_CT0, GrB_DESC_SCT1};
    for (size_t k = 0; k < COUNT_OF(descriptors); k++) {
        check_sum(M, GrB_PLUS_TIMES_SEMIRING_INT64, A, A, descriptors[k]);
        check_sum(NULL, GrB_PLUS_TIMES_SEMIRING_INT64, A, A, descriptors[k]);
    }
    GrB_free(&A);
    GrB_free(&M);
}

Test(fused, keeps_positions_across_bands)
{
    if (test_path() == PATH_STAND_IN && !long_tests())
        cr_skip_test("three million products are too many for the stand-in");
    GrB_Matrix A = random_matrix(3000, 8, 3000, 3);
    GrB_Matrix B = random_matrix(8, 3000, 10000, 4);
    GrB_Matrix M = random_matrix(3000, 3000, 5000, 5);
    check_sum(NULL, GxB_MAX_FIRSTI_INT64, A, B, NULL);
    check_sum(M, GxB_MAX_FIRSTI_INT64, A, B, GrB_DESC_C);
    GrB_free(&A);
    GrB_free(&B);
    GrB_free(&M);
}

Test(fused, sums_a_product_that_does_not_fit_in_memory)
{
    enum { N = 3000, LIMIT = 30 << 20 };
    if (test_path() == PATH_STAND_IN && !long_tests())
        cr_skip_test("nine million products are too many for the stand-in");
    GrB_Matrix A;
    GrB_Scalar s;
    int64_t sum;
    OK(GrB_Matrix_new(&A, GrB_INT64, N, N));
    for (GrB_Index i = 0; i < N; i++)
        OK(GrB_Matrix_setElement_INT64(A, (int64_t)i + 1, i, 7));
    OK(GrB_Scalar_new(&s, GrB_INT64));
    host_limit_memory(LIMIT);
    OK(weft_set_device_memory_limit(LIMIT));
    OK(weft_mxm_reduce(s, NULL, GrB_PLUS_MONOID_INT64, NULL, GrB_PLUS_TIMES_SEMIRING_INT64, A, A,
                       GrB_DESC_T1));
    OK(GrB_Scalar_extractElement_INT64(&sum, s));
    int64_t column = (int64_t)N * (N + 1) / 2;
    cr_assert_eq(sum, column * column);
    GrB_free(&A);
    GrB_free(&s);
}

Test(fused, refuses_a_mask_of_another_shape)
{
    GrB_Matrix A = random_matrix(4, 4, 5, 6);
    GrB_Matrix M = random_matrix(4, 5, 5, 7);
    GrB_Scalar s;
    OK(GrB_Scalar_new(&s, GrB_INT64));
    FAILS_SAYING(GrB_DIMENSION_MISMATCH, "the mask is 4 x 5",
                 weft_mxm_reduce(s, NULL, GrB_PLUS_MONOID_INT64, M, GrB_PLUS_TIMES_SEMIRING_INT64,
                                 A, A, NULL));
    GrB_free(&A);
    GrB_free(&M);
    GrB_free(&s);
}

static void check_full(GrB_Type type, GrB_Semiring semiring, double identity, GrB_Matrix A,
                       GrB_Matrix B)
{
    GrB_Index height, width, equal;
    GrB_Matrix C, expected;
    OK(GrB_Matrix_nrows(&height, A));
    OK(GrB_Matrix_ncols(&width, B));
    OK(GrB_Matrix_new(&C, type, height, width));
    OK(GrB_Matrix_new(&expected, type, height, width));
    OK(GrB_mxm(expected, NULL, NULL, semiring, A, B, NULL));
    OK(GrB_Matrix_assign_FP64(expected, expected, NULL, identity, GrB_ALL, 0, GrB_ALL, 0,
                              GrB_DESC_SC));
    OK(weft_mxm_full(C, semiring, A, B, NULL));
    check_ran_on_path();
    OK(GrB_Matrix_eWiseMult_BinaryOp(C, NULL, NULL, GrB_EQ_FP64, C, expected, NULL));
    OK(GrB_Matrix_reduce_UINT64(&equal, NULL, GrB_PLUS_MONOID_UINT64, C, NULL));
    cr_assert_eq(equal, height * width);
    GrB_free(&C);
    GrB_free(&expected);
}

Test(fused, a_full_product_has_the_identity_in_its_gaps)
{
    GrB_Matrix B;
    GrB_Matrix sparse = random_matrix(60, 12, 30, 1);
    OK(GrB_Matrix_new(&B, GrB_FP32, 60, 12));
    OK(GrB_Matrix_assign_FP32(B, NULL, NULL, 2, GrB_ALL, 0, GrB_ALL, 0, NULL));
    OK(GrB_Matrix_assign(B, NULL, GrB_PLUS_FP32, sparse, GrB_ALL, 0, GrB_ALL, 0, NULL));
    const int entries[] = {0, 2, 70};
    for (size_t k = 0; k < COUNT_OF(entries); k++) {
        GrB_Matrix A = random_matrix(90, 60, entries[k], 2);
        check_full(GrB_FP32, GrB_PLUS_TIMES_SEMIRING_FP32, 0, A, B);
        if (entries[k] > 2) {
            check_full(WEFT_FP16, GrB_PLUS_TIMES_SEMIRING_FP32, 0, A, B);
            check_full(GrB_FP32, GrB_MIN_PLUS_SEMIRING_FP32, INFINITY, A, B);
            check_full(GrB_FP32, GrB_PLUS_TIMES_SEMIRING_FP32, 0, A, sparse);
        }
        GrB_free(&A);
    }
    GrB_free(&B);
    GrB_free(&sparse);
}

/* From its fourth product, the CPU multiplies a banded matrix by a plan. */
Test(fused, a_full_product_zeroes_the_empty_rows_of_a_banded_matrix)
{
    enum { N = 20000 };
    if (on_device())
        cr_skip_test("the GPU's plan is for matrices with no empty row");
    GrB_Matrix A, B;
    OK(GrB_Matrix_new(&A, GrB_FP32, N, N + 4));
    OK(GrB_Matrix_new(&B, GrB_FP32, N + 4, 4));
    for (GrB_Index i = 0; i < N; i++)
        for (GrB_Index j = 0; j < 4; j++) {
            OK(GrB_Matrix_setElement_FP32(B, (float)(i % 5 + j), i, j));
            if (i % 1000)
                OK(GrB_Matrix_setElement_FP32(A, (float)j + 1, i, i + j));
        }
    OK(GrB_Matrix_assign_FP32(B, B, NULL, 1, GrB_ALL, 0, GrB_ALL, 0, GrB_DESC_SC));
    for (int product = 0; product < 4; product++)
        check_full(GrB_FP32, GrB_PLUS_TIMES_SEMIRING_FP32, 0, A, B);
    GrB_free(&A);
    GrB_free(&B);
}
