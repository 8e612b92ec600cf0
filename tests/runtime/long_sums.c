/* Sums long enough to be compiled with their layouts as constants, where compilers vectorize. */
#include "support/support.h"

WEFT_SUITE(long_sums);

Test(long_sums, of_signed_integers_lose_no_terms)
{
    enum { TERMS = 100000 };
    GrB_Vector u;
    int64_t sum;
    OK(GrB_Vector_new(&u, GrB_INT64, TERMS));
    OK(GrB_Vector_assign_INT64(u, NULL, NULL, 0, GrB_ALL, TERMS, NULL));
    OK(GrB_Vector_apply_IndexOp_INT64(u, NULL, NULL, GrB_ROWINDEX_INT64, u, 1, NULL));
    OK(GrB_Vector_reduce_INT64(&sum, NULL, GrB_PLUS_MONOID_INT64, u, NULL));
    cr_assert_eq(sum, (int64_t)TERMS * (TERMS + 1) / 2);
    GrB_free(&u);
}

/* On the GPU the first takes one launch, and the second two. */
Test(long_sums, have_the_same_bits_in_a_variable_and_in_a_scalar)
{
    enum { TERMS = 100003 };
    GrB_Vector u;
    GrB_Scalar scalar;
    double sums[2];
    OK(GrB_Vector_new(&u, GrB_FP64, TERMS));
    OK(GrB_Scalar_new(&scalar, GrB_FP64));
    OK(GrB_Vector_assign_FP64(u, NULL, NULL, 0, GrB_ALL, TERMS, NULL));
    OK(GrB_Vector_apply_IndexOp_INT64(u, NULL, NULL, GrB_ROWINDEX_INT64, u, 1, NULL));
    OK(GrB_Vector_apply(u, NULL, NULL, GrB_MINV_FP64, u, NULL));
    for (int round = 0; round < 3; round++) {
        OK(GrB_Vector_reduce_FP64(&sums[0], NULL, GrB_PLUS_MONOID_FP64, u, NULL));
        OK(GrB_Vector_reduce_Monoid_Scalar(scalar, NULL, GrB_PLUS_MONOID_FP64, u, NULL));
        OK(GrB_Scalar_extractElement_FP64(&sums[1], scalar));
        cr_assert_eq(sums[0], sums[1]);
        cr_assert_float_eq(sums[0], 12.0901761, 1e-6);
    }
    GrB_free(&scalar);
    GrB_free(&u);
}

/* By turns, 32 slots that are all empty, all filled, and filled here and there. */
static bool is_filled(GrB_Index i)
{
    return i / 32 % 3 == 1 || (i / 32 % 3 == 2 && i % 7 < 3);
}

Test(long_sums, of_bitmaps_take_each_entry_and_no_removed_one)
{
    const GrB_Index sizes[] = {31, 32, 33, 64, 95, 100003};
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        GrB_Vector u;
        OK(GrB_Vector_new(&u, GrB_INT64, sizes[s]));
        OK(GrB_Vector_set_INT32(u, GxB_BITMAP, GxB_SPARSITY_CONTROL));
        OK(GrB_Vector_assign_INT64(u, NULL, NULL, 0, GrB_ALL, sizes[s], NULL));
        OK(GrB_Vector_apply_IndexOp_INT64(u, NULL, NULL, GrB_ROWINDEX_INT64, u, 1, NULL));
        int64_t expected = 0;
        for (GrB_Index i = 0; i < sizes[s]; i++) {
            if (is_filled(i))
                expected += (int64_t)i + 1;
            else
                OK(GrB_Vector_removeElement(u, i));
        }
        GrB_Scalar sum;
        int64_t value = 0;
        OK(GrB_Scalar_new(&sum, GrB_INT64));
        OK(GrB_Vector_reduce_Monoid_Scalar(sum, NULL, GrB_PLUS_MONOID_INT64, u, NULL));
        cr_assert_eq(GrB_Scalar_extractElement_INT64(&value, sum),
                     expected ? GrB_SUCCESS : GrB_NO_VALUE, "size %zu", (size_t)sizes[s]);
        cr_assert_eq(value, expected, "size %zu", (size_t)sizes[s]);
        GrB_free(&sum);
        GrB_free(&u);
    }
}

enum { SIDE = 200 };

/* Entry (i, j) is j + 1 if `rising`, and else 1 in even rows and 2 in odd ones. */
static GrB_Matrix full_matrix(GrB_Type type, GrB_Index height, GrB_Index width, bool rising)
{
    GrB_Matrix A;
    int64_t *values = malloc(height * width * sizeof *values);
    GrB_Index *rows = malloc(height * width * sizeof *rows);
    GrB_Index *columns = malloc(height * width * sizeof *columns);
    for (GrB_Index p = 0; p < height * width; p++) {
        rows[p] = p / width;
        columns[p] = p % width;
        values[p] = (int64_t)(rising ? columns[p] + 1 : rows[p] % 2 + 1);
    }
    OK(GrB_Matrix_new(&A, type, height, width));
    OK(GrB_Matrix_build_INT64(A, rows, columns, values, height * width, NULL));
    free(values);
    free(rows);
    free(columns);
    return A;
}

Test(long_sums, in_products_lose_no_terms)
{
    const struct {
        GrB_Type type;
        GrB_Semiring semiring;
    } cases[] = {{GrB_INT64, GrB_PLUS_TIMES_SEMIRING_INT64},
                 {GrB_INT32, GrB_PLUS_TIMES_SEMIRING_INT32},
                 {GrB_INT16, GrB_PLUS_TIMES_SEMIRING_INT16},
                 {GrB_UINT32, GrB_PLUS_TIMES_SEMIRING_UINT32}};
    const GrB_Index widths[] = {1, 8, 2, 4, 16, 32, 64};
    int64_t expected = 0;
    for (int64_t k = 0; k < SIDE; k++)
        expected += (k + 1) * (k % 2 + 1);
    for (size_t t = 0; t < (long_tests() ? COUNT_OF(cases) : 2); t++) {
        GrB_Matrix A = full_matrix(cases[t].type, SIDE, SIDE, true);
        for (size_t w = 0; w < (long_tests() ? COUNT_OF(widths) : 2); w++) {
            GrB_Matrix B = full_matrix(cases[t].type, SIDE, widths[w], false);
            GrB_Matrix C;
            OK(GrB_Matrix_new(&C, cases[t].type, SIDE, widths[w]));
            OK(GrB_mxm(C, NULL, NULL, cases[t].semiring, A, B, NULL));
            for (GrB_Index j = 0; j < widths[w]; j++) {
                int64_t sum;
                OK(GrB_Matrix_extractElement_INT64(&sum, C, SIDE - 1, j));
                cr_assert_eq(sum, expected, "type %zu, width %zu", t, (size_t)widths[w]);
            }
            GrB_free(&B);
            GrB_free(&C);
        }
        GrB_free(&A);
    }
}
