/* Masked products whose rows are so uneven that their means say nothing of the work. */
#include "support/allocator.h"

COUNTED_SUITE(hubs);

static const GrB_Index ITEMS = (GrB_Index)1 << 32;

/* Entry p is at (p / length, column(p)). */
static GrB_Matrix rows_of(GrB_Index height, GrB_Index width, GrB_Index rows, GrB_Index length,
                          GrB_Index (*column)(GrB_Index p))
{
    GrB_Matrix A;
    OK(GrB_Matrix_new(&A, GrB_FP64, height, width));
    for (GrB_Index p = 0; p < rows * length; p++)
        OK(GrB_Matrix_setElement(A, 1.0, p / length, column(p)));
    OK(GrB_wait(A, GrB_MATERIALIZE));
    return A;
}

/* The sum of C<M> = A * B'. It frees the operands. */
static double masked_sum(GrB_Matrix M, GrB_Matrix A, GrB_Matrix B, const char *kernel)
{
    GrB_Matrix C;
    GrB_Index side;
    weft_device_report device = {0};
    double sum = 0;
    OK(GrB_Matrix_nrows(&side, M));
    OK(GrB_Matrix_new(&C, GrB_FP64, side, side));
    host_peak_bytes();
    OK(GrB_mxm(C, M, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, A, B, GrB_DESC_ST1));
    check_ran_on_path();
    cr_expect(kernel_ran(kernel));
    OK(GrB_reduce(&sum, NULL, GrB_PLUS_MONOID_FP64, C, NULL));
    if (on_device())
        OK(weft_device(&device));
    cr_expect_lt(host_peak_bytes() + (int64_t)device.peak_bytes, 200 << 20);
    GrB_Matrix made[] = {M, C, A, B == A ? NULL : B};
    for (size_t k = 0; k < COUNT_OF(made); k++)
        OK(GrB_free(&made[k]));
    return sum;
}

static GrB_Index one_shared_of_five(GrB_Index p)
{
    return p % 5 ? p * 50021 : 0;
}

static GrB_Index next(GrB_Index p)
{
    return p + 1;
}

/* There are 225 million products, and the mean row promises one. */
Test(hubs, a_small_mask_bounds_a_product_with_a_shared_column)
{
    enum { USERS = 15000, WANTED = 1000 };
    GrB_Matrix A = rows_of(USERS, ITEMS, USERS, 5, one_shared_of_five);
    cr_expect_eq(masked_sum(rows_of(USERS, USERS, WANTED, 1, next), A, A, "dot_search"), WANTED);
}

enum { LONG_ROWS = 1000, LONG_ROW = 800 };

static GrB_Index each_long_row(GrB_Index p)
{
    return p % LONG_ROWS;
}

/* The mask wants every pair of long rows, which meet only themselves. Most rows are empty, so the
 * mean pair is short. */
Test(hubs, long_rows_that_seldom_meet_are_not_compared_in_pairs)
{
    enum { SIDE = 1 << 20 };
    if (test_path() == PATH_STAND_IN || few_tests())
        cr_skip_test("too large for this path");
    GrB_Matrix A = rows_of(SIDE, SIDE, LONG_ROWS, LONG_ROW, next);
    GrB_Matrix M = rows_of(SIDE, SIDE, LONG_ROWS, LONG_ROWS, each_long_row);
    cr_expect_eq(masked_sum(M, A, A, "push_masked"), LONG_ROWS * LONG_ROW);
}
