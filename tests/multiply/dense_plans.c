/* What the GPU keeps about the left operand of sparse x dense: its shares and its empty rows. */
#include "support/support.h"

WEFT_SUITE(dense_plans);

enum { HEIGHT = 40, INNER = 1500, ABSENT = -1 };

/* Rows that are empty at each end and in a run, and rows on either side of a share's length. */
static const int64_t first_lengths[HEIGHT] = {[2] = 1, 700,          64,  65, [7] = 122, 128, 129,
                                              8,       [20] = INNER, 250, 9,  [36] = 300};

static int64_t value_of(int64_t k, int64_t j)
{
    return k % 7 + j;
}

static void set_row(GrB_Matrix A, int64_t i, int64_t length)
{
    for (int64_t k = 0; k < INNER; k++)
        OK(k < length ? GrB_Matrix_setElement_INT64(A, i + 1, (GrB_Index)i, (GrB_Index)k)
                      : GrB_Matrix_removeElement(A, (GrB_Index)i, (GrB_Index)k));
}

static GrB_Matrix left_operand(const int64_t *lengths)
{
    GrB_Matrix A;
    OK(GrB_Matrix_new(&A, GrB_INT64, HEIGHT, INNER));
    OK(GrB_Matrix_set_INT32(A, GxB_SPARSE, GxB_SPARSITY_CONTROL));
    for (int64_t i = 0; i < HEIGHT; i++)
        if (lengths[i])
            set_row(A, i, lengths[i]);
    return A;
}

static GrB_Matrix right_operand(int64_t width)
{
    GrB_Matrix B;
    OK(GrB_Matrix_new(&B, GrB_INT64, INNER, (GrB_Index)width));
    for (int64_t k = 0; k < INNER; k++)
        for (int64_t j = 0; j < width; j++)
            OK(GrB_Matrix_setElement_INT64(B, value_of(k, j), (GrB_Index)k, (GrB_Index)j));
    OK(GrB_Matrix_set_INT32(B, GxB_FULL, GxB_SPARSITY_CONTROL));
    return B;
}

static void check_product(GrB_Matrix A, const int64_t *lengths, int64_t width, bool plans)
{
    GrB_Matrix B = right_operand(width);
    GrB_Matrix C;
    OK(GrB_Matrix_new(&C, GrB_INT64, HEIGHT, (GrB_Index)width));
    OK(weft_set_strategy(WEFT_STRATEGY_SPARSE_DENSE));
    OK(GrB_mxm(C, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT64, A, B, NULL));
    check_ran_on_path();
    cr_assert_eq(kernel_ran("plan_dense"), plans && on_device());
    for (int64_t i = 0; i < HEIGHT; i++) {
        for (int64_t j = 0; j < width; j++) {
            int64_t expected = lengths[i] ? 0 : ABSENT;
            int64_t found = ABSENT;
            for (int64_t k = 0; k < lengths[i]; k++)
                expected += (i + 1) * value_of(k, j);
            GrB_Matrix_extractElement_INT64(&found, C, (GrB_Index)i, (GrB_Index)j);
            cr_assert_eq(found, expected, "at (%d, %d) of width %d", (int)i, (int)j, (int)width);
        }
    }
    OK(GrB_free(&B));
    OK(GrB_free(&C));
}

Test(dense_plans, one_serves_later_products)
{
    static const int64_t widths[] = {6, 2, 5, 70};
    GrB_Matrix A = left_operand(first_lengths);
    for (size_t n = 0; n < COUNT_OF(widths); n++)
        check_product(A, first_lengths, widths[n], n == 0);
    OK(GrB_free(&A));
}

Test(dense_plans, it_goes_when_the_rows_change)
{
    static const int64_t changes[][2] = {{0, 200}, {3, 0}, {HEIGHT - 1, 1}};
    int64_t lengths[HEIGHT];
    memcpy(lengths, first_lengths, sizeof lengths);
    GrB_Matrix A = left_operand(lengths);
    check_product(A, lengths, 6, true);
    for (size_t n = 0; n < COUNT_OF(changes); n++) {
        lengths[changes[n][0]] = changes[n][1];
        set_row(A, changes[n][0], changes[n][1]);
        check_product(A, lengths, 6, true);
    }
    OK(GrB_free(&A));
}

Test(dense_plans, a_width_that_needs_longer_shares_makes_its_own)
{
    int64_t lengths[HEIGHT];
    for (int64_t i = 0; i < HEIGHT; i++)
        lengths[i] = i % 9 ? INNER - i : 0;
    GrB_Matrix A = left_operand(lengths);
    check_product(A, lengths, 2, true);
    check_product(A, lengths, 330, true);
    check_product(A, lengths, 2, false);
    OK(GrB_free(&A));
}

Test(dense_plans, short_rows_of_like_length_need_none)
{
    static const int64_t widths[] = {2, 5, 6, 16, 70};
    static const int64_t longest[] = {1, 9, 128};
    for (size_t m = 0; m < COUNT_OF(longest); m++) {
        int64_t lengths[HEIGHT];
        for (int64_t i = 0; i < HEIGHT; i++)
            lengths[i] = i % 17 ? longest[m] - i % 3 * (longest[m] / 3) : 0;
        GrB_Matrix A = left_operand(lengths);
        for (size_t n = 0; n < COUNT_OF(widths); n++)
            check_product(A, lengths, widths[n], false);
        set_row(A, 4, lengths[4] = 129);
        check_product(A, lengths, 6, true);
        OK(GrB_free(&A));
    }
}

Test(dense_plans, no_columns_need_none)
{
    GrB_Matrix A = left_operand(first_lengths);
    check_product(A, first_lengths, 0, false);
    OK(GrB_free(&A));
}
