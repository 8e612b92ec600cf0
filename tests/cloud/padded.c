/* Combining the features of padded rows of indices. */
#include "support/support.h"

WEFT_SUITE(cloud_padded);

enum { POINTS = 3, QUERIES = 3, LISTED = 3, WIDTH = 19 };

static GrB_Matrix lend(GrB_Type type, void *values, GrB_Index rows, GrB_Index columns)
{
    GrB_Matrix A;
    weft_dense dense = {
        type, rows, columns, {values, rows * columns * sizeof(double), NULL}, false};
    OK(weft_matrix_from_dense(&A, &dense, WEFT_ON_HOST));
    return A;
}

/* Every column of C is `scales` times its number from 1, or `scales` itself. Frees C. */
static void check_rows(GrB_Matrix *C, const double scales[QUERIES], bool by_column)
{
    for (GrB_Index i = 0; i < QUERIES; i++) {
        for (GrB_Index j = 0; j < WIDTH; j++) {
            double value;
            OK(GrB_Matrix_extractElement(&value, *C, i, j));
            cr_assert_eq(value, scales[i] * (by_column ? (double)j + 1 : 1));
        }
    }
    GrB_free(C);
}

Test(cloud_padded, sums_and_extremes_pass_over_padding)
{
    double features[POINTS][WIDTH];
    for (int k = 0; k < POINTS * WIDTH; k++)
        features[k / WIDTH][k % WIDTH] = (k % WIDTH + 1) * (double[]){-2, 5, -7}[k / WIDTH];
    int64_t indices[QUERIES][LISTED] = {{1, 0, 1}, {-1, -1, -1}, {-1, 2, 0}};
    double weights[QUERIES][LISTED] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
    GrB_Matrix F = lend(GrB_FP64, features, POINTS, WIDTH);
    GrB_Matrix rows = lend(GrB_INT64, indices, QUERIES, LISTED);
    GrB_Matrix W = lend(GrB_FP64, weights, QUERIES, LISTED);
    GrB_Matrix C, winners;

    OK(weft_cloud_combine(&C, NULL, rows, W, F, 1, WEFT_COMBINE_SUM));
    check_ran_on_path();
    check_rows(&C, (double[]){16, 0, -74}, true);
    OK(weft_cloud_combine(&C, &winners, rows, NULL, F, 1, WEFT_COMBINE_MAX));
    check_rows(&C, (double[]){5, 0, -2}, true);
    check_rows(&winners, (double[]){1, -1, 0}, false);
    OK(weft_cloud_combine(&C, &winners, rows, W, F, 1, WEFT_COMBINE_MIN));
    check_rows(&C, (double[]){-4, 0, -56}, true);
    check_rows(&winners, (double[]){0, -1, 2}, false);

    FAILS(GrB_INVALID_VALUE, weft_cloud_combine(&C, &winners, rows, W, F, 1, WEFT_COMBINE_SUM));
    FAILS(GrB_DIMENSION_MISMATCH, weft_cloud_combine(&C, NULL, rows, F, F, 1, WEFT_COMBINE_SUM));
    GrB_free(&rows);
    indices[2][0] = POINTS;
    rows = lend(GrB_INT64, indices, QUERIES, LISTED);
    FAILS_SAYING(GrB_INDEX_OUT_OF_BOUNDS, "indices(2, 0)",
                 weft_cloud_combine(&C, &winners, rows, W, F, 1, WEFT_COMBINE_MAX));
    GrB_free(&rows);
    GrB_free(&W);
    GrB_free(&F);
}

Test(cloud_padded, a_batch_counts_its_indices_from_each_cloud)
{
    double features[2 * QUERIES][WIDTH];
    for (int k = 0; k < 2 * QUERIES * WIDTH; k++)
        features[k / WIDTH][k % WIDTH] = (double[]){1, 2, 3, 4, 5, 6}[k / WIDTH];
    int64_t indices[QUERIES] = {1, -1, 0};
    GrB_Matrix F = lend(GrB_FP64, features, 2L * QUERIES, WIDTH);
    GrB_Matrix rows = lend(GrB_INT64, indices, QUERIES, 1);
    GrB_Matrix C, winners;

    OK(weft_cloud_gather_local(&C, rows, F, QUERIES, 9));
    check_rows(&C, (double[]){2, 9, 5}, false);
    OK(weft_cloud_combine(&C, &winners, rows, NULL, F, QUERIES, WEFT_COMBINE_MAX));
    check_rows(&C, (double[]){2, 0, 5}, false);
    check_rows(&winners, (double[]){1, -1, 4}, false);

    FAILS(GrB_DIMENSION_MISMATCH, weft_cloud_gather_local(&C, rows, F, 2, 0));
    FAILS(GrB_DIMENSION_MISMATCH, weft_cloud_gather_local(&C, rows, F, 0, 0));
    GrB_free(&rows);
    indices[0] = 2;
    rows = lend(GrB_INT64, indices, QUERIES, 1);
    FAILS_SAYING(GrB_INDEX_OUT_OF_BOUNDS, "indices(0, 0) is neither -1 nor one of the 2 rows",
                 weft_cloud_gather_local(&C, rows, F, QUERIES, 0));
    GrB_free(&rows);
    GrB_free(&F);
}
