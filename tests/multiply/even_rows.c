/* Products of a vector and a matrix so large and even that the GPU fits its loads to the rows. */
#include "support/support.h"

#include <stdlib.h>

WEFT_SUITE(even_rows);

enum { ENTRIES = 1200000, WIDTH = 1000 };

/* A few rows are shorter, or empty. */
static int64_t row_length(int64_t i, int64_t longest)
{
    return i % 101 == 7 ? 0 : longest - i % 3;
}

static int64_t column_of(int64_t i, int64_t n)
{
    return i % 50 + 3 * n;
}

static GrB_Matrix even_matrix(int64_t height, int64_t longest)
{
    GrB_Index *rows = malloc(ENTRIES * sizeof *rows);
    GrB_Index *columns = malloc(ENTRIES * sizeof *columns);
    int64_t *values = malloc(ENTRIES * sizeof *values);
    GrB_Index count = 0;
    for (int64_t i = 0; i < height; i++) {
        for (int64_t n = 0; n < row_length(i, longest); n++, count++) {
            rows[count] = (GrB_Index)i;
            columns[count] = (GrB_Index)column_of(i, n);
            values[count] = n + 1;
        }
    }
    GrB_Matrix A;
    OK(GrB_Matrix_new(&A, GrB_INT64, (GrB_Index)height, WIDTH));
    OK(GrB_Matrix_build_INT64(A, rows, columns, values, count, NULL));
    OK(GrB_Matrix_set_INT32(A, GxB_SPARSE, GxB_SPARSITY_CONTROL));
    free(rows);
    free(columns);
    free(values);
    return A;
}

static void check_product(int64_t longest)
{
    int64_t height = ENTRIES / longest;
    GrB_Matrix A = even_matrix(height, longest);
    GrB_Vector u, w;
    OK(GrB_Vector_new(&u, GrB_INT64, WIDTH));
    OK(GrB_Vector_new(&w, GrB_INT64, (GrB_Index)height));
    for (int64_t k = 0; k < WIDTH; k++)
        OK(GrB_Vector_setElement_INT64(u, k * k, (GrB_Index)k));
    OK(GrB_mxv(w, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT64, A, u, NULL));
    check_ran_on_path();
    cr_assert(kernel_ran("pull_rows"));
    for (int64_t i = 0; i < height; i++) {
        int64_t expected = row_length(i, longest) ? 0 : -1;
        int64_t found = -1;
        for (int64_t n = 0; n < row_length(i, longest); n++)
            expected += (n + 1) * column_of(i, n) * column_of(i, n);
        GrB_Vector_extractElement_INT64(&found, w, (GrB_Index)i);
        if (found != expected)
            cr_assert_fail("row %d of length %d is wrong", (int)i, (int)row_length(i, longest));
    }
    OK(GrB_free(&A));
    OK(GrB_free(&u));
    OK(GrB_free(&w));
}

Test(even_rows, take_one_batch_or_several)
{
    check_product(27);
    check_product(300);
}
